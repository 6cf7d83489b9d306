#include <stdio.h>
#include <stdlib.h>

int items[51];

int less(int a, int b) {
    char reply;
    if (a == b) return 0;
    printf("? %d %d\n", a, b);
    fflush(stdout);
    scanf(" %c", &reply);
    return reply == '<';
}

int compare(const void *a, const void *b) { return less(*(int *)a, *(int *)b) ? -1 : 1; }

void swap(int i, int j) {
    int kept = items[i];
    items[i] = items[j], items[j] = kept;
}

int median_of_three(int a, int b, int c) {
    int rises = less(items[a], items[b]);
    if (rises == less(items[b], items[c])) return b;
    return rises == less(items[a], items[c]) ? c : a;
}

int partition(int low, int high, int pivot) {
    swap(pivot, high);
    for (int i = low; i < high; i++)
        if (less(items[i], items[high])) swap(i, low++);
    swap(low, high);
    return low;
}

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) items[i] = i;
    int low = 0, high = n - 1;
    // After a few rounds, what is left is sorted.
    for (int round = 0; low < high && round < 2; round++) {
        int place = partition(low, high, median_of_three(low, (low + high) / 2, high));
        if (place <= n / 2) low = place + 1;
        if (place >= n / 2) high = place - 1;
    }
    if (low < high) qsort(items + low, high - low + 1, sizeof *items, compare);
    printf("! %d\n", items[n / 2]);
}
