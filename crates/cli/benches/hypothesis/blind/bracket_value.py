# Baekjoon 2504: () is 2 and [] is 3, nesting multiplies and neighbours add. A bad string is 0.
import random

n = random.randint(1, 30)
text = "".join(random.choice("()[]") for _ in range(n))
print(text)
opened, sums = "", [0]
for letter in text:
    if letter in "([":
        opened += letter
        sums.append(0)
    elif opened[-1:] + letter in ("()", "[]"):
        opened = opened[:-1]
        inner = sums.pop() or 1
        sums[-1] += inner * (2 if letter == ")" else 3)
    else:
        opened = "bad"
        break
assert int(input()) == (0 if opened else sums[0])
