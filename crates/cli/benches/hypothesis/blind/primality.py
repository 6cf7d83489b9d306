# SPOJ PON: is it prime?
import random

n = random.randint(2, 10**18)
print(n)
twos = ((n - 1) & (1 - n)).bit_length() - 1
is_prime = all(
    base % n == 0
    or pow(base, (n - 1) >> twos, n) == 1
    or any(pow(base, (n - 1) >> shift, n) == n - 1 for shift in range(1, twos + 1))
    for base in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
)
assert input() == ("YES" if is_prime else "NO")
