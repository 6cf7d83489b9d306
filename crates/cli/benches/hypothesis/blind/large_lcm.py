# AtCoder Typical 90, 038: the least common multiple, or `Large` if it is above 10^18.
import math
import random

a = random.randint(1, 10**18)
b = random.randint(1, 10**18)
print(a, b)
multiple = math.lcm(a, b)
assert input() == ("Large" if multiple > 10**18 else str(multiple))
