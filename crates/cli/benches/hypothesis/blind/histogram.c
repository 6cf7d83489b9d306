#include <stdio.h>

long long h[102], best;
int left[102], right[102];

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) scanf("%lld", h + i);
    h[0] = h[n + 1] = -1;
    for (int i = 1; i <= n; i++)
        for (left[i] = i - 1; h[left[i]] >= h[i];) left[i] = left[left[i]];
    for (int i = n; i >= 1; i--)
        for (right[i] = i + 1; h[right[i]] > h[i];) right[i] = right[right[i]];
    for (int i = 1; i <= n; i++) {
        long long area = h[i] * (right[i] - left[i] - 1);
        if (area > best) best = area;
    }
    printf("%lld\n", best);
}
