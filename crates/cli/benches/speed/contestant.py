"""A right contestant for 28697, written as people write them."""


def main() -> None:
    n = int(input())
    print("late", flush=True)
    if n % 2:
        print("orakGo", flush=True)
        return
    full, place, at = [False] * n, list(range(n)), list(range(n))

    def put(basket: int) -> bool:
        before, after = place[basket] - 1, (place[basket] + 1) % n
        left, right = at[before], at[after]
        full[basket] = True
        at[before], at[after] = right, left
        place[left], place[right] = place[right], place[left]
        return basket % 2 == 0 or (full[left] and full[right])

    put(0)
    mine = 0
    for placed in range(2, n + 1, 2):
        while full[mine]:
            mine = 1 if mine + 2 == n else mine + 2
        put(mine)
        print(mine + 1, flush=True)
        if placed == n or (hers := input()) == "orakGo":
            return
        if not put(int(hers) - 1):
            print("orakGo", flush=True)
            return


main()
