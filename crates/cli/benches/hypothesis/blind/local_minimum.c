#include <stdio.h>

int n, known[502];

int at(int place) {
    if (place < 1 || place > n) return n + 1;
    if (!known[place]) {
        printf("? %d\n", place);
        fflush(stdout);
        scanf("%d", known + place);
    }
    return known[place];
}

int main(void) {
    scanf("%d", &n);
    int low = 1, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (at(middle) < at(middle + 1)) high = middle;
        else low = middle + 1;
    }
    printf("! %d\n", low);
}
