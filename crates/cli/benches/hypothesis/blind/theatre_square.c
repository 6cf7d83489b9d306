#include <math.h>
#include <stdio.h>

long long along(long long side, long long a) { return (side + a - 1) / a; }

int main(void) {
    long long n, m, a;
    scanf("%lld %lld %lld", &n, &m, &a);
    printf("%lld\n", along(n, a) * along(m, a));
}
