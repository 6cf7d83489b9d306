# Codeforces 1103B: find a hidden modulus in 60 queries of whether x or y leaves the larger remainder.
import random

a = random.randint(1, 10**9)
print("start")
queries = 0
while True:
    kind, *words = input().split()
    if kind == "!":
        break
    x, y = map(int, words)
    queries += 1
    assert queries <= 60
    assert 0 <= min(x, y) <= max(x, y) <= 2 * 10**9
    print("x" if x % a >= y % a else "y")
assert int(words[0]) == a
