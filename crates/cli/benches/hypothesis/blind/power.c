#include <stdio.h>

long long power(long long a, int b, int c) {
    if (b == 1) return a % c;
    long long half = power(a, b / 2, c);
    half = half * half % c;
    return b % 2 ? half * a % c : half;
}

int main(void) {
    int a, b, c;
    scanf("%d %d %d", &a, &b, &c);
    printf("%lld\n", power(a, b, c));
}
