# After IOI 2000's Median Strength: name the median of n hidden weights, here in 400 comparisons of two.
import random

import orak  # type: ignore[import-not-found]

n = random.randrange(1, 52, 2)
weights = random.sample(range(n), n)
print(n)
queries = 0
while (words := input().split())[0] == "?":
    queries += 1
    assert queries <= 400
    print("<" if weights[int(words[1])] < weights[int(words[2])] else ">")
assert weights[int(words[1])] == n // 2
orak.target(queries)
