#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int x1, y1, r1, x2, y2, r2;
    scanf("%d %d %d %d %d %d", &x1, &y1, &r1, &x2, &y2, &r2);
    double d = sqrt((x1 - x2) * (x1 - x2) + (y1 - y2) * (y1 - y2));
    if (d == 0 && r1 == r2) puts("-1");
    else if (d == r1 + r2 || d == abs(r1 - r2)) puts("1");
    else puts(abs(r1 - r2) < d && d < r1 + r2 ? "2" : "0");
}
