# CSES Increasing Subsequence: the length of the longest.
import random
from bisect import bisect_left

n = random.randint(1, 200)
items = [random.randint(1, 10**9) for _ in range(n)]
print(n)
print(*items)
ends: list[int] = []
for item in items:
    place = bisect_left(ends, item)
    ends[place : place + 1] = [item]
assert int(input()) == len(ends)
