#include <stdio.h>
#include <stdlib.h>
#define ROOM 100000

char grid[17][18];
int steps[17][18], ys[ROOM], xs[ROOM], dy[] = {1, 0, 0, -1}, dx[] = {0, 1, -1, 0};

int main(void) {
    int n, m, tail = 1;
    scanf("%d %d", &n, &m);
    for (int y = 1; y <= n; y++) scanf("%s", grid[y] + 1);
    ys[0] = xs[0] = steps[1][1] = 1;
    for (int head = 0; head < tail; head++) {
        int y = ys[head], x = xs[head];
        grid[y][x] = '0';
        for (int way = 0; way < 4; way++) {
            int v = y + dy[way], u = x + dx[way];
            if (grid[v][u] != '1' || steps[v][u]) continue;
            if (tail == ROOM) abort();
            steps[v][u] = steps[y][x] + 1;
            ys[tail] = v, xs[tail++] = u;
        }
    }
    printf("%d\n", steps[n][m]);
}
