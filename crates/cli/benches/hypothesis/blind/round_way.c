#include <stdio.h>

int best[2][15][15];

int from_above(int k, int i, int j) { return !j || (i && best[k][i - 1][j] < best[k][i][j - 1]); }

void trace(int k, int i, int j) {
    if (!i && !j) return;
    if (from_above(k, i, j)) trace(k, i - 1, j), putchar('D');
    else trace(k, i, j - 1), putchar('R');
}

int main(void) {
    int n, zero_row = -1;
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            int value;
            scanf("%d", &value);
            if (!value) zero_row = i, value = 10;
            for (int k = 0; k < 2; k++) {
                for (int prime = k ? 5 : 2; value % prime == 0; value /= prime) best[k][i][j]++;
                if (i || j) best[k][i][j] += from_above(k, i, j) ? best[k][i - 1][j] : best[k][i][j - 1];
            }
        }
    int k = best[1][n - 1][n - 1] < best[0][n - 1][n - 1], zeros = best[k][n - 1][n - 1];
    if (zero_row >= 0 && zeros > 1) {
        puts("1");
        for (int i = 0; i < zero_row; i++) putchar('D');
        for (int j = 1; j < n; j++) putchar('R');
        for (int i = zero_row + 1; i < n; i++) putchar('D');
    } else {
        printf("%d\n", zeros);
        trace(k, n - 1, n - 1);
    }
    puts("");
}
