#include <stdio.h>
#define INF 1000000000000000000

long long from[60], to[60], length[60], distance[31];

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < m; i++) scanf("%lld %lld %lld", from + i, to + i, length + i);
    for (int city = 2; city <= n; city++) distance[city] = INF;
    for (int round = 0; round < n; round++)
        for (int i = 0; i < m; i++)
            if (distance[from[i]] + length[i] < distance[to[i]]) distance[to[i]] = distance[from[i]] + length[i];
    for (int city = 1; city <= n; city++) printf("%lld ", distance[city] == INF ? -1 : distance[city]);
    puts("");
}
