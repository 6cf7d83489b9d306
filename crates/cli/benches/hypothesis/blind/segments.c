#include <stdio.h>

long long x[4], y[4];

int turn(int p, int q, int r) {
    long long left = x[q] - x[p], right = y[q] - y[p];
    left *= y[r] - y[p], right *= x[r] - x[p];
    return (left > right) - (left < right);
}

int is_before(long long *a, long long *b) { return a[0] < b[0] && a[0] < b[1] && a[1] < b[0] && a[1] < b[1]; }

int are_apart(long long *v) { return is_before(v, v + 2) || is_before(v + 2, v); }

int main(void) {
    for (int i = 0; i < 4; i++) scanf("%lld %lld", x + i, y + i);
    int straddle = turn(0, 1, 2) * turn(0, 1, 3) <= 0 && turn(2, 3, 0) * turn(2, 3, 1) <= 0;
    puts(straddle && !are_apart(x) && !are_apart(y) ? "YES" : "NO");
}
