# Baekjoon 1629: a to the power b, modulo c.
import random

a = random.randint(1, 2**31 - 1)
b = random.randint(1, 2**31 - 1)
c = random.randint(1, 2**31 - 1)
print(a, b, c)
assert int(input()) == pow(a, b, c)
