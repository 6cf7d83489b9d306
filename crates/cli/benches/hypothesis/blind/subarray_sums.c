#include <stdio.h>
#define SLOTS 1024
#define EMPTY (1LL << 62)
typedef long long key;

long long keys[SLOTS];
int counts[SLOTS];

int slot_of(key wanted) {
    int slot = wanted & (SLOTS - 1);
    while (keys[slot] != EMPTY && keys[slot] != wanted) slot = (slot + 1) % SLOTS;
    return slot;
}

int main(void) {
    long long n, x, item, total = 0, count = 0;
    scanf("%lld %lld", &n, &x);
    for (int slot = 0; slot < SLOTS; slot++) keys[slot] = EMPTY;
    while (n--) {
        int slot = slot_of(total);
        keys[slot] = (key)total, counts[slot]++;
        scanf("%lld", &item);
        total += item;
        count += counts[slot_of(total - x)];
    }
    printf("%lld\n", count);
}
