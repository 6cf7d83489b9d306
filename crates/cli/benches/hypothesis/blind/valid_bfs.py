# Codeforces 1037D: can a breadth-first search of a tree from vertex 1 visit it in the given order?
import random

n = random.randint(1, 500)
names = random.sample(range(1, n + 1), n)
print(n)
near: list[set[int]] = [set() for _ in range(n + 1)]
for i in range(1, n):
    a, b = names[random.randint(0, i - 1)], names[i]
    print(a, b)
    near[a].add(b)
    near[b].add(a)
order = random.sample(range(1, n + 1), n)
print(*order)
place = {vertex: i for i, vertex in enumerate(order)}
queue = [1]
for a in queue:
    for b in sorted(near[a], key=lambda vertex: place[vertex]):
        near[b].remove(a)
        queue.append(b)
assert input() == ("Yes" if queue == order else "No")
