# Baekjoon 10757: add two long numbers.
import random

n = random.randint(1, 100)
m = random.randint(1, 100)
a = int("".join(random.choices("0123456789", k=n)))
b = int("".join(random.choices("0123456789", k=m)))
print(a, b)
assert input() == str(a + b)
