# CSES Sum of Two Values: name two places whose items add up to x.
import random

n = random.randint(1, 100)
x = random.randint(1, 10**9)
items = [random.randint(1, 10**9) for _ in range(n)]
print(n, x)
print(*items)
answer = input()
if answer == "IMPOSSIBLE":
    assert not any(x - item in items[:place] for place, item in enumerate(items))
else:
    i, j = map(int, answer.split())
    assert 1 <= min(i, j) < max(i, j) <= n
    assert items[i - 1] + items[j - 1] == x
