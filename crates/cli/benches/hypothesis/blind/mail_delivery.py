# CSES Mail Delivery: a route from crossing 1 and back that takes every street exactly once.
import random
from itertools import combinations, pairwise

n = random.randint(2, 100)
pairs = list(combinations(range(1, n + 1), 2))
m = random.randint(1, min(200, len(pairs)))
streets = random.sample(pairs, m)
print(n, m)
near: list[list[int]] = [[] for _ in range(n + 1)]
for a, b in streets:
    print(a, b)
    near[a].append(b)
    near[b].append(a)
seen = [1]
for a in seen:
    seen.extend(b for b in near[a] if b not in seen)
answer = input()
if answer == "IMPOSSIBLE":
    assert any(len(others) % 2 for others in near) or any(a not in seen for a, _ in streets)
else:
    route = list(map(int, answer.split()))
    assert route[0] == route[-1] == 1
    assert sorted((min(step), max(step)) for step in pairwise(route)) == sorted(streets)
