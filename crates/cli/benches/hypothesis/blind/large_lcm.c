#include <stdio.h>
#define LIMIT 1000000000000000000

long long gcd(long long a, long long b) { return b ? gcd(b, a % b) : a; }

int main(void) {
    long long a, b;
    scanf("%lld %lld", &a, &b);
    a /= gcd(a, b);
    if (a > LIMIT / b) puts("Large");
    else printf("%lld\n", a * b);
}
