#include <stdio.h>

int up[9][301], depth[301];

int main(void) {
    int n, q, a, b;
    scanf("%d %d", &n, &q);
    for (int i = 2; i <= n; i++) {
        scanf("%d", &up[0][i]);
        depth[i] = depth[up[0][i]] + 1;
        for (int k = 1; k < 9; k++) up[k][i] = up[k - 1][up[k - 1][i]];
    }
    while (q--) {
        scanf("%d %d", &a, &b);
        if (depth[a] < depth[b]) a ^= b, b ^= a, a ^= b;
        int gap = depth[a] - depth[b];
        for (int k = 0; k <= 8; k++)
            if (gap >> k & 1) a = up[k][a];
        for (int k = 8; k >= 0; k--)
            if (up[k][a] != up[k][b]) a = up[k][a], b = up[k][b];
        printf("%d\n", a == b ? a : up[0][a]);
    }
}
