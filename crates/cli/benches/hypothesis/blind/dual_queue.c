#include <stdio.h>

typedef struct { long long key; int id; } Item;
typedef struct { Item items[202]; int size; } Heap;
Heap low, high;
int values[200], gone[200];

void push(Heap *heap, long long key, int id) {
    int i = ++heap->size;
    for (; i > 1 && heap->items[i / 2].key > key; i /= 2) heap->items[i] = heap->items[i / 2];
    heap->items[i] = (Item){key, id};
}

void pop(Heap *heap) {
    Item *items = heap->items, last = items[heap->size--];
    int i = 1;
    for (int child; (child = 2 * i) <= heap->size; i = child) {
        if (child < heap->size && items[child + 1].key < items[child].key) child++;
        if (items[child].key >= last.key) break;
        items[i] = items[child];
    }
    items[i] = last;
}

int top(Heap *heap) {
    while (heap->size && gone[heap->items[1].id]) pop(heap);
    return heap->size ? heap->items[1].id : -1;
}

int main(void) {
    int k;
    scanf("%d", &k);
    for (int i = 0; i < k; i++) {
        char kind;
        scanf(" %c %d", &kind, values + i);
        if (kind == 'I') {
            push(&low, values[i], i);
            push(&high, -(long long)values[i], i);
        } else {
            int id = top(values[i] == 1 ? &high : &low);
            if (id >= 0) gone[id] = 1;
        }
    }
    if (top(&low) < 0) puts("EMPTY");
    else printf("%d %d\n", values[top(&high)], values[top(&low)]);
}
