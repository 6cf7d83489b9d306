# Baekjoon 6549: the largest rectangle in a histogram.
import random

n = random.randint(1, 100)
heights = [random.randint(0, 10**9) for _ in range(n)]
print(n, *heights)
best = 0
rising: list[tuple[int, int]] = []
for place, height in enumerate([*heights, 0]):
    start = place
    while rising and rising[-1][1] >= height:
        start, top = rising.pop()
        best = max(best, top * (place - start))
    rising.append((start, height))
assert int(input()) == best
