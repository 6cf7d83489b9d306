# Codeforces 1490C: is x the sum of two positive cubes?
import random

x = random.randint(1, 10**9)
print(x)
cubes = {a**3 for a in range(1, 1001)}
assert input() == ("YES" if any(x - cube in cubes for cube in cubes) else "NO")
