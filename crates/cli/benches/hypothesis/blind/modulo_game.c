#include <stdio.h>

char word[16];

int wraps(int x, int y) {
    printf("? %d %d\n", x, y);
    fflush(stdout);
    scanf("%s", word);
    return word[0] == 'x';
}

int main(void) {
    scanf("%s", word);
    if (wraps(0, 1)) return puts("! 1") < 0;
    int x = 1;
    while (!wraps(x, 2 * x)) x *= 2;
    int low = x + 1, high = 2 * x;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (wraps(x, middle)) high = middle;
        else low = middle + 1;
    }
    printf("! %d\n", low);
}
