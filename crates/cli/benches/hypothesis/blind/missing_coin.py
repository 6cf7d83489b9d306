# CSES Missing Coin Sum: the smallest sum that no subset of the coins makes.
import random

n = random.randint(1, 100)
coins = [random.randint(1, 10**9) for _ in range(n)]
print(n)
print(*coins)
reach = 0
for coin in sorted(coins):
    if coin <= reach + 1:
        reach += coin
assert int(input()) == reach + 1
