# Codeforces 230B: has x exactly three divisors?
import random
from math import isqrt

x = random.randint(1, 10**12)
print(x)
root = isqrt(x)
has_three = root > 1 and root * root == x and all(root % d for d in range(2, isqrt(root) + 1))
assert input() == ("YES" if has_three else "NO")
