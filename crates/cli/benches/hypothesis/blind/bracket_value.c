#include <stdio.h>
enum { ROUND = -1, SQUARE = -2 };

int stack[32], size;

int is_open(int item) { return item == ROUND || item == SQUARE; }

int sum_of_top(void) {
    int sum = 0;
    while (size && !is_open(stack[size - 1])) sum += stack[--size];
    return sum;
}

int main(void) {
    char text[32];
    scanf("%s", text);
    for (char *at = text; *at; at++) {
        if (*at == '(' || *at == '[') {
            stack[size++] = *at == '(' ? ROUND : SQUARE;
            continue;
        }
        int inner = sum_of_top(), wanted = *at == ')' ? ROUND : SQUARE;
        if (!size || stack[size - 1] != wanted) return puts("0") < 0;
        stack[size - 1] = (inner ? inner : 1) * (*at == ')' ? 2 : 3);
    }
    int sum = sum_of_top();
    printf("%d\n", size ? 0 : sum);
}
