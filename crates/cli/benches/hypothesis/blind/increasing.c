#include <stdio.h>
#define INF 2000000000

int ends[201];

int main(void) {
    int n, x, length = 0;
    scanf("%d", &n);
    for (int i = 0; i <= n; i++) ends[i] = INF;
    for (int i = 0; i < n; i++) {
        scanf("%d", &x);
        int low = 0, high = n;
        while (low < high) {
            int middle = (low + high) / 2;
            if (ends[middle] < x) low = middle + 1;
            else high = middle;
        }
        ends[low] = x;
    }
    while (ends[length] < INF) length++;
    printf("%d\n", length);
}
