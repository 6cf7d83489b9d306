#include <stdio.h>

int main(void) {
    long long n, t, times[100], low = 0, high = 1e18;
    scanf("%lld %lld", &n, &t);
    for (int i = 0; i < n; i++) scanf("%lld", times + i);
    while (high - low > 1) {
        long long middle = (low + high) / 2, made = 0;
        for (int i = 0; i < n && made < t; i++) made += middle / times[i];
        if (made >= t) high = middle;
        else low = middle;
    }
    printf("%lld\n", high);
}
