# Codeforces 1294C: write n as a product of three distinct integers, each at least 2.
import random
from itertools import combinations
from math import isqrt

n = random.randint(2, 10**9)
print(n)
answer = input()
if answer == "NO":
    small = [d for d in range(2, isqrt(n) + 1) if n % d == 0]
    assert not any(n % (a * b) == 0 and n // (a * b) > b for a, b in combinations(small, 2))
else:
    assert answer == "YES"
    a, b, c = sorted(map(int, input().split()))
    assert 2 <= a < b < c
    assert a * b * c == n
