#include <stdio.h>

int main(void) {
    char text[201], pattern[21];
    int border[21] = {0}, count = 0;
    scanf("%s %s", text, pattern);
    for (int i = 1, k = 0; pattern[i]; i++) {
        while (k && pattern[i] != pattern[k]) k = border[k - 1];
        border[i] = k += pattern[i] == pattern[k];
    }
    for (int i = 0, k = 0; text[i]; i++) {
        while (k && text[i] != pattern[k]) k = border[k - 1];
        k += text[i] == pattern[k];
        if (!pattern[k]) count++, k = border[k - 1];
    }
    printf("%d\n", count);
}
