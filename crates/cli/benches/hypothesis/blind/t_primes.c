#include <math.h>
#include <stdio.h>

int is_prime(long long n) {
    if (n < 4) return n > 1;
    if (n % 2 == 0 || n % 3 == 0) return 0;
    for (long long d = 5; d * d <= n; d += 6)
        if (n % d == 0 || n % (d + 2) == 0) return 0;
    return 1;
}

int main(void) {
    long long x;
    scanf("%lld", &x);
    long long root = sqrt(x);
    puts(root * root == x && is_prime(root) ? "YES" : "NO");
}
