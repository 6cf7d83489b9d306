# Nine questions are enough only up to n = 512.
low, high = 1, int(input())
for _ in range(9):
    middle = (low + high) // 2
    print("?", middle, flush=True)
    if input() == "yes":
        high = middle
    else:
        low = middle + 1
print("!", low)
