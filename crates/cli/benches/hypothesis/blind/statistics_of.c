#include <math.h>
#include <stdio.h>

int counts[8001];

int main(void) {
    int n, x, sum = 0, most = 0, first = -1, second = -1;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &x);
        sum += x;
        if (++counts[x + 4000] > most) most++;
    }
    for (int i = 0; i <= 8000 && second < 0; i++) {
        if (counts[i] < most) continue;
        if (first >= 0) second = i;
        else first = i;
    }
    printf("%ld\n", lround((double)sum / n));
    printf("%d\n", (second < 0 ? first : second) - 4000);
}
