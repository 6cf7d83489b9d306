#include <stdio.h>
typedef unsigned __int128 wide;

long long bases[] = {2, 325, 9375, 28178, 450775, 9780504, 1795265022, 0};

int passes(long long n, wide base) {
    if (base % n == 0) return 1;
    long long odd = n - 1;
    while (odd % 2 == 0) odd /= 2;
    wide x = 1;
    for (long long rest = odd; rest; rest /= 2, base = base * base % n)
        if (rest % 2) x = x * base % n;
    if (x == 1) return 1;
    for (; odd < n - 1; odd *= 2, x = x * x % n)
        if (x == n - 1) return 1;
    return 0;
}

int is_prime(long long n) {
    for (int d = 2; d < 64; d++)
        if (n % d == 0) return n == d;
    for (long long *base = bases; *base; base++)
        if (!passes(n, *base)) return 0;
    return 1;
}

int main(void) {
    long long n;
    scanf("%lld", &n);
    puts(is_prime(n) ? "YES" : "NO");
}
