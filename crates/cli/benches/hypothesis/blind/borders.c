#include <stdio.h>
#include <string.h>
typedef unsigned long long hash;

hash reduce(unsigned __int128 x) { return x % ((1ULL << 61) - 1); }

int main(void) {
    static char text[2501];
    scanf("%s", text);
    int n = strlen(text), count = 0;
    unsigned __int128 base = 911382323;
    hash front = 0, back = 0, power = 1;
    for (int k = 1; k < n; k++) {
        front = reduce(front * base + text[k - 1]);
        back = reduce(back + (unsigned __int128)power * text[n - k]);
        power = reduce(power * base);
        count += front == back;
    }
    printf("%d\n", count);
}
