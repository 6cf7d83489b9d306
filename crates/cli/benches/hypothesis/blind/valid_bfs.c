#include <stdio.h>

int head[501], next[1002], to[1002], edges, parent[501], depth[501], order[500], place[501];

void add(int a, int b) { to[++edges] = b, next[edges] = head[a], head[a] = edges; }

void visit(int a) {
    for (int e = head[a]; e; e = next[e])
        if (to[e] != parent[a]) parent[to[e]] = a, depth[to[e]] = depth[a] + 1, visit(to[e]);
}

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 1, a, b; i < n; i++) scanf("%d %d", &a, &b), add(a, b), add(b, a);
    for (int i = 0; i < n; i++) scanf("%d", order + i), place[order[i]] = i + 1;
    visit(1);
    int valid = order[0] == 1;
    for (int i = 1; i < n; i++) {
        int a = order[i - 1], b = order[i];
        if (place[parent[b]] > place[b]) valid = 0;
        if (place[parent[a]] > place[parent[b]]) valid = 0;
    }
    puts(valid ? "Yes" : "No");
}
