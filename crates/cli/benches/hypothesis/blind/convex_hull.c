#include <stdio.h>
#include <stdlib.h>

typedef struct { long long x, y; } Point;
Point points[100], hull[201];

int compare(const void *first, const void *second) {
    const Point *a = first, *b = second;
    if (a->x != b->x) return a->x < b->x ? -1 : 1;
    return (a->y > b->y) - (a->y < b->y);
}

long long cross(Point a, Point b, Point c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

int main(void) {
    int n, size = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lld %lld", &points[i].x, &points[i].y);
    qsort(points, n, sizeof *points, compare);
    for (int pass = 0; pass < 2; pass++) {
        int start = size;
        for (int i = 0; i < n; i++) {
            Point point = points[pass ? n - 1 - i : i];
            while (size - start > 1 && cross(hull[size - 2], hull[size - 1], point) < 0) size--;
            hull[size++] = point;
        }
        size--;
    }
    printf("%d\n", size);
    for (int i = 0; i < size; i++) printf("%lld %lld\n", hull[i].x, hull[i].y);
}
