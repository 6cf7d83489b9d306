#include <math.h>
#include <stdio.h>

int main(void) {
    long long x, found = 0;
    scanf("%lld", &x);
    for (long long a = 1; a * a * a < x; a++) {
        long long rest = x - a * a * a, b = llround(cbrt(rest));
        found |= b * b * b == rest;
    }
    puts(found ? "YES" : "NO");
}
