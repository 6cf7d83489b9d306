"""The judge's side of the problem. What it prints goes to the solution, and input() reads the reply.

Reject with a failed assert. To end normally is to accept.
"""

import random

# Draw the size first, and then the secret.
n = random.randint(1, 10)

# Remove this once the lines below follow the statement. Until then, no solution is accepted.
raise NotImplementedError("this judge is only a start: write it from the statement")

print(n)
while True:
    kind, *words = input().split()
    if kind == "!":
        assert words == ["the right answer"], "wrong answer"
        break
    print("the reply to a query")
