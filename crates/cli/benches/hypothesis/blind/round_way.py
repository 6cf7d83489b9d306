# Codeforces 2B: the path right and down through a matrix whose product ends in the fewest zeros.
import random


def times(value: int, prime: int) -> int:
    count = 0
    while value % prime == 0:
        value //= prime
        count += 1
    return count


def fewest(prime: int) -> int:
    best = [0] + [10**6] * n
    for row in grid:
        for j, value in enumerate(row):
            best[j] = min(best[j], best[j - 1]) + times(value or 10, prime)
    return best[n - 1]


n = random.randint(2, 15)
grid = [[random.randint(0, 10**9) for _ in range(n)] for _ in range(n)]
print(n)
for line in grid:
    print(*line)
expected = min(fewest(2), fewest(5))
if any(0 in line for line in grid):
    expected = min(expected, 1)
assert int(input()) == expected
path = input().strip()
assert sorted(path) == ["D"] * (n - 1) + ["R"] * (n - 1)
y = x = 0
product = grid[0][0]
for step in path:
    y += step == "D"
    x += step == "R"
    product *= grid[y][x]
assert times(product or 10, 10) == expected
