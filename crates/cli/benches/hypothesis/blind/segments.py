# CSES Line Segment Intersection: do two segments share a point?
import random

Point = tuple[int, int]


def turn(p: Point, q: Point, r: Point) -> int:
    return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])


a, b, c, d = [(random.randint(-(10**9), 10**9), random.randint(-(10**9), 10**9)) for _ in range(4)]
print(*a, *b, *c, *d)
straddle = turn(a, b, c) * turn(a, b, d) <= 0 and turn(c, d, a) * turn(c, d, b) <= 0
overlap = all(max(min(a[i], b[i]), min(c[i], d[i])) <= min(max(a[i], b[i]), max(c[i], d[i])) for i in (0, 1))
assert input() == ("YES" if straddle and overlap else "NO")
