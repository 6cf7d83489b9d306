# Codeforces 550A: does a string hold an "AB" and a "BA" that do not overlap?
import random
import string

n = random.randint(1, 100)
text = "".join(random.choice(string.ascii_uppercase) for _ in range(n))
print(text)
ab = [i for i in range(n) if text[i : i + 2] == "AB"]
ba = [i for i in range(n) if text[i : i + 2] == "BA"]
assert input() == ("YES" if any(abs(i - j) > 1 for i in ab for j in ba) else "NO")
