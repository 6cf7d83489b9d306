# Baekjoon 2108: the rounded mean, and the mode. Of several modes, it is the second smallest.
import random
from collections import Counter

n = random.randrange(1, 200, 2)
items = [random.randint(-4000, 4000) for _ in range(n)]
print(n)
print(*items)
counts = Counter(items)
most = max(counts.values())
modes = sorted(item for item in counts if counts[item] == most)
assert input() == str(round(sum(items) / n))
assert int(input()) == modes[:2][-1]
