# CSES String Matching: count the places where the pattern occurs.
import random

n = random.randint(1, 200)
m = random.randint(1, 20)
text = "".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=n))
pattern = "".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=m))
print(text)
print(pattern)
assert int(input()) == sum(text.startswith(pattern, place) for place in range(n))
