#include <stdio.h>
#include <string.h>
#define BASE 1000000000

int parse(int *limbs) {
    char text[128];
    scanf("%s", text);
    int length = strlen(text);
    for (int i = 0; i < length; i++) {
        int *limb = limbs + (length - 1 - i) / 9;
        *limb = *limb * 10 + text[i] - '0';
    }
    return (length + 8) / 9;
}

int a[16], b[16];

int main(void) {
    int n = parse(a), m = parse(b), top = 15;
    for (int i = 0; i < n || i < m; i++) {
        a[i] += b[i];
        if (a[i] >= BASE) a[i] -= BASE, a[i + 1]++;
    }
    while (top && !a[top]) top--;
    printf("%d", a[top]);
    while (top--) printf("%09d", a[top]);
    puts("");
}
