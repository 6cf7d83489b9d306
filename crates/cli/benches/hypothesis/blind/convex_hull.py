# CSES Convex Hull: list, in any order, all the points that lie on the hull.
import random

Point = tuple[int, int]


def cross(a: Point, b: Point, c: Point) -> int:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def half(ordered: list[Point]) -> list[Point]:
    chain: list[Point] = []
    for point in ordered:
        while len(chain) > 1 and cross(chain[-2], chain[-1], point) < 0:
            chain.pop()
        chain.append(point)
    return chain[:-1]


while True:  # The points are distinct, and the hull's area is positive.
    n = random.randint(3, 100)
    points = [(random.randint(-(10**9), 10**9), random.randint(-(10**9), 10**9)) for _ in range(n)]
    if len(set(points)) == n and any(cross(points[0], points[1], point) for point in points):
        break
print(n)
for x, y in points:
    print(x, y)
points.sort()
hull = half(points) + half(points[::-1])
assert int(input()) == len(hull)
answer = [tuple(map(int, input().split())) for _ in hull]
assert sorted(answer) == sorted(hull)
