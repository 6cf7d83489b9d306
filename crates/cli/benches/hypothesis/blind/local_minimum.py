# Codeforces 1479A: find a local minimum of a hidden permutation, here in 20 queries.
import random

import orak  # type: ignore[import-not-found]

n = random.randint(1, 500)
items = [n + 1, *random.sample(range(1, n + 1), n), n + 1]
print(n)
queries = 0
while True:
    kind, word = input().split()
    place = int(word)
    assert 1 <= place <= n
    if kind == "!":
        break
    queries += 1
    assert queries <= 20
    print(items[place])
assert items[place - 1] > items[place] < items[place + 1]
orak.target(queries)
