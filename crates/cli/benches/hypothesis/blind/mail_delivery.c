#include <stdio.h>

int n, m, street[101][101], degree[101], seen[101], route[201], length;

void walk(int a) {
    seen[a] = 1;
    for (int b = 1; b <= n; b++)
        if (street[a][b]) street[a][b] = street[b][a] = 0, walk(b);
    route[length++] = a;
}

int main(void) {
    scanf("%d %d", &n, &m);
    for (int i = 0, a, b; i < m; i++) {
        scanf("%d %d", &a, &b);
        street[a][b] = street[b][a] = 1;
        degree[a]++, degree[b]++;
    }
    walk(1);
    for (int a = 1; a <= n; a++)
        if (degree[a] % 2 || (degree[a] && !seen[a])) return puts("IMPOSSIBLE") < 0;
    for (int i = 0; i < length; i++) printf("%d%c", route[i], i + 1 < length ? ' ' : '\n');
}
