# Baekjoon 3190: the second at which a snake that eats apples and turns on cue hits a wall or itself.
import random
from collections import deque

n = random.randint(2, 100)
k = random.randint(0, min(100, n * n - 1))
apples = [divmod(cell, n) for cell in random.sample(range(1, n * n), k)]
count = random.randint(1, 100)
turns = {second: random.choice("LD") for second in sorted(random.sample(range(1, 10001), count))}
print(n)
print(k)
for y, x in apples:
    print(y + 1, x + 1)
print(count)
for second, side in turns.items():
    print(second, side)
body = deque([(0, 0)])
y, x, dy, dx, now = 0, 0, 0, 1, 0
while True:
    now += 1
    y, x = y + dy, x + dx
    if not (0 <= y < n and 0 <= x < n) or (y, x) in body:
        break
    body.append((y, x))
    if (y, x) in apples:
        apples.remove((y, x))
    else:
        body.popleft()
    if now in turns:
        dy, dx = (dx, -dy) if turns[now] == "D" else (-dx, dy)
assert int(input()) == now
