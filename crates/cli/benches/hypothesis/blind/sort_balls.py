# AtCoder's practice contest, B: sort 26 balls in 100 comparisons.
import random

import orak  # type: ignore[import-not-found]

weights = random.sample(range(26), 26)
print(26)
queries = 0
while (words := input().split())[0] == "?":
    queries += 1
    assert queries <= 100
    print("<" if weights[int(words[1])] < weights[int(words[2])] else ">")
assert [weights[int(word)] for word in words[1:]] == list(range(26))
orak.target(queries)
