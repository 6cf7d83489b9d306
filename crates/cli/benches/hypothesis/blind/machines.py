# CSES Factory Machines: the least time in which the machines make t products.
import random

n = random.randint(1, 100)
t = random.randint(1, 10**9)
times = [random.randint(1, 10**9) for _ in range(n)]
print(n, t)
print(*times)
answer = int(input())
assert sum((answer - 1) // each for each in times) < t <= sum(answer // each for each in times)
