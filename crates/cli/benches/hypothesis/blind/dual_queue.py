# Baekjoon 7662: a queue of 32-bit integers that drops its largest or smallest; print both at the end.
import random

k = random.randint(1, 200)
print(k)
queue: list[int] = []
for _ in range(k):
    if random.choice("ID") == "I":
        value = random.randint(-(2**31), 2**31 - 1)
        print("I", value)
        queue.append(value)
    else:
        side = random.choice([1, -1])
        print("D", side)
        if queue:
            queue.remove(max(queue) if side == 1 else min(queue))
assert input() == (f"{max(queue)} {min(queue)}" if queue else "EMPTY")
