# Baekjoon 1002: count the points that two circles share, or say -1 if there is no end to them.
import random

x1, y1, r1 = random.randint(-10000, 10000), random.randint(-10000, 10000), random.randint(1, 10000)
x2, y2, r2 = random.randint(-10000, 10000), random.randint(-10000, 10000), random.randint(1, 10000)
print(x1, y1, r1, x2, y2, r2)
apart, inner, outer = (x1 - x2) ** 2 + (y1 - y2) ** 2, (r1 - r2) ** 2, (r1 + r2) ** 2
shared = -1 if apart == inner == 0 else 1 if apart in (inner, outer) else 2 * (inner < apart < outer)
assert int(input()) == shared
