# Baekjoon 2178: the cells on a shortest path from corner to corner, here 0 if there is none.
import random

import orak  # type: ignore[import-not-found]

n = random.randint(2, 15)
m = random.randint(2, 15)
grid = [random.choices("01", k=m) for _ in range(n)]
grid[0][0] = grid[-1][-1] = "1"
print(n, m)
for row in grid:
    print("".join(row))
steps, queue = {(0, 0): 1}, [(0, 0)]
for y, x in queue:
    for v, u in (y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1):
        if 0 <= v < n and 0 <= u < m and grid[v][u] == "1" and (v, u) not in steps:
            steps[v, u] = steps[y, x] + 1
            queue.append((v, u))
length = steps.get((n - 1, m - 1), 0)
assert int(input()) == length
orak.target(length)
