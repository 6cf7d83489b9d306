# CSES Shortest Routes I: the distance from city 1 to each, here -1 if there is no route.
import random

import orak  # type: ignore[import-not-found]

n = random.randint(2, 30)
m = random.randint(1, 60)
flights = [(random.randint(1, n), random.randint(1, n), random.randint(1, 10**9)) for _ in range(m)]
print(n, m)
for flight in flights:
    print(*flight)
distance = {1: 0}
before = None
while distance != before:
    before = dict(distance)
    for a, b, length in flights:
        if a in distance and distance[a] + length < distance.get(b, 10**18):
            distance[b] = distance[a] + length
assert input().split() == [str(distance.get(city, -1)) for city in range(1, n + 1)]
orak.target(max(distance.values()))
