#include <stdio.h>
#include <stdlib.h>

char text[102];
int ab[100], ba[100], ab_count, ba_count;

int main(void) {
    scanf("%s", text);
    for (int i = 0; text[i]; i++) {
        if (text[i] == 'A' && text[i + 1] == 'B') ab[ab_count++] = i;
        else if (text[i] == 'B' && text[i + 1] == 'A') ba[ba_count++] = i;
    }
    int found = ab_count && ba_count && (ba[ba_count - 1] - ab[0] > 1 || ab[ab_count - 1] - ba[0] > 1);
    puts(found ? "YES" : "NO");
}
