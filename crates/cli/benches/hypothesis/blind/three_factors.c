#include <stdio.h>

int primes[32], count;

int main(void) {
    int n;
    scanf("%d", &n);
    int rest = n;
    for (int p = 2; p * p <= rest; p++)
        while (rest % p == 0) primes[count++] = p, rest /= p;
    if (rest > 1) primes[count++] = rest;
    if (count < 3) return puts("NO") < 0;
    int a = primes[0], b = primes[1];
    if (a == b) b *= primes[2];
    int c = n / a / b;
    if (c == 1 || c == a || c == b) puts("NO");
    else printf("YES\n%d %d %d\n", a, b, c);
}
