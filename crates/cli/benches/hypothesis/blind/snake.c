#include <stdio.h>

int apple[102][102], body[102][102], ys[10200], xs[10200];
int dy[] = {0, 1, 0, -1}, dx[] = {1, 0, -1, 0};
char turn[10200];

int main(void) {
    int n, k, count;
    scanf("%d %d", &n, &k);
    for (int y, x; k--;) scanf("%d %d", &y, &x), apple[y][x] = 1;
    scanf("%d", &count);
    for (int second; count--;) scanf("%d", &second), scanf(" %c", turn + second);
    int y = 1, x = 1, way = 0, tail = 0, now = 0;
    ys[0] = xs[0] = body[1][1] = 1;
    for (;;) {
        now++, y += dy[way], x += dx[way];
        if (y < 1 || y > n || x < 1 || x > n) break;
        if (body[y][x]) break;
        if (apple[y][x]) apple[y][x] = 0;
        else body[ys[tail]][xs[tail]] = 0, tail++;
        body[y][x] = 1, ys[now] = y, xs[now] = x;
        if (turn[now]) way = (way + (turn[now] == 'D' ? 1 : 3)) % 4;
    }
    printf("%d\n", now);
}
