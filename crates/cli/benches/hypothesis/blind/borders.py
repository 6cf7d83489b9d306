# CSES Finding Borders: count the proper prefixes that are also suffixes.
import random

n = random.randint(1, 2500)
text = "".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=n))
print(text)
assert int(input()) == sum(text.endswith(text[:k]) for k in range(1, n) if text[k - 1] == text[-1])
