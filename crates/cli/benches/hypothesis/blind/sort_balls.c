#include <stdio.h>
#include <string.h>

int balls[26], merged[26];

int less(int a, int b) {
    char reply;
    printf("? %d %d\n", balls[a], balls[b]);
    fflush(stdout);
    scanf(" %c", &reply);
    return reply == '<';
}

void sort(int low, int high) {
    if (high - low < 2) return;
    int middle = (low + high) / 2;
    sort(low, middle), sort(middle, high);
    for (int i = low, j = middle, k = low; k < high; k++)
        merged[k] = j == high || (i < middle && less(i, j)) ? balls[i++] : balls[j++];
    memcpy(balls + low, merged + low, (high - low) * sizeof *balls);
}

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) balls[i] = i;
    sort(0, n);
    printf("!");
    for (int i = 0; i < n; i++) printf(" %d", balls[i]);
    puts("");
}
