# Codeforces 1A: how many flagstones of side a cover n by m?
import random

n = random.randint(1, 10**9)
m = random.randint(1, 10**9)
a = random.randint(1, 10**9)
print(n, m, a)
assert int(input()) == -(-n // a) * -(-m // a)
