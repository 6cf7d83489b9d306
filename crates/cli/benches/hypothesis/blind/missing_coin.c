#include <stdio.h>
#include <stdlib.h>

int coins[100];

int compare(const void *a, const void *b) { return *(int *)a - *(int *)b; }

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", coins + i);
    qsort(coins, n, sizeof *coins, compare);
    long long sum = 0;
    for (int i = 0; i < n; i++) {
        if (coins[i] > sum + 1) break;
        sum += coins[i];
    }
    printf("%lld\n", sum + 1LL);
}
