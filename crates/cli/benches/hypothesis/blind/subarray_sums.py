# CSES Subarray Sums II: count the subarrays whose sum is x.
import random
from collections import Counter
from itertools import accumulate

n = random.randint(1, 100)
x = random.randint(-(10**9), 10**9)
items = [random.randint(-(10**9), 10**9) for _ in range(n)]
print(n, x)
print(*items)
seen, count = Counter([0]), 0
for total in accumulate(items):
    count += seen[total - x]
    seen[total] += 1
assert int(input()) == count
