# CSES Company Queries II: the lowest common ancestors in a tree.
import random

n = random.randint(2, 300)
boss = [0, 0] + [random.randint(1, i) for i in range(1, n)]
pairs = [(random.randint(1, n), random.randint(1, n)) for _ in range(5)]
print(n, len(pairs))
print(*boss[2:])
for a, b in pairs:
    print(a, b)
for a, b in pairs:
    while a != b:
        a, b = min(a, b), boss[max(a, b)]
    assert int(input()) == a
