#include <stdio.h>
#include <stdlib.h>

int items[101], order[100];

int compare(const void *a, const void *b) { return items[*(int *)a] - items[*(int *)b]; }

int main(void) {
    int n, x;
    scanf("%d %d", &n, &x);
    for (int i = 0; i < n; i++) scanf("%d", items + i + 1), order[i] = i + 1;
    qsort(order, n, sizeof *order, compare);
    for (int low = 0, high = n - 1; low < high;) {
        int sum = items[order[low]] + items[order[high]];
        if (sum == x) return printf("%d %d\n", order[low], order[high]) < 0;
        if (sum < x) low++;
        else high--;
    }
    puts("IMPOSSIBLE");
}
