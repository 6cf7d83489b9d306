"""The judge. What it prints goes to the solution, and input() reads the reply.

A failed assert rejects, and so does a line that cannot be parsed. To end normally is to accept.
"""

import random

# Draw the size first. orak steers these draws to find a game that a solution loses.
n = random.randint(1, 1000)
secret = random.randint(1, n)
print(n)

questions = 0
while True:
    kind, word = input().split()
    x = int(word)
    # Check each number before you use it.
    assert 1 <= x <= n, f"{x} is not from 1 to {n}"
    if kind == "!":
        assert x == secret, f"it was {secret}"
        break
    assert kind == "?", f"a line must start with ? or !, not {kind}"
    questions += 1
    assert questions <= 10, "too many questions"
    print("yes" if secret <= x else "no")
