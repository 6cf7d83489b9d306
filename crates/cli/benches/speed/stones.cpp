// 31541 with plain buffered input and output.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    std::vector<long long> changes;
    for (long long start = 4, length = 4; start <= 1000000000000000000LL; length = 2 * length + 2) {
        changes.insert(changes.end(), {start, start + length});
        start = 2 * (start + 2 * length);
    }
    long long count, n;
    for (std::cin >> count; count-- && std::cin >> n;)
        std::cout << ((std::upper_bound(changes.begin(), changes.end(), n) - changes.begin()) % 2 ? "eoaud0108\n" : "kidw0124\n");
}
