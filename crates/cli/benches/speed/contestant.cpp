// A right contestant for 28697, written as people write them.
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::cout << "late" << std::endl;
    if (n % 2) return std::cout << "orakGo" << std::endl, 0;
    std::vector<int> full(n), place(n), at(n);
    std::iota(place.begin(), place.end(), 0);
    at = place;
    auto put = [&](int basket) {
        int &left = at[(place[basket] + n - 1) % n], &right = at[(place[basket] + 1) % n];
        full[basket] = 1;
        std::swap(place[left], place[right]);
        std::swap(left, right);
        return basket % 2 == 0 || (full[left] && full[right]);
    };
    put(0);
    std::string hers;
    for (int next = 0, placed = 2;; placed += 2) {
        while (full[next]) next = next + 2 == n ? 1 : next + 2;
        put(next);
        std::cout << next + 1 << std::endl;
        if (placed == n || !(std::cin >> hers) || hers == "orakGo") return 0;
        if (!put(std::stoi(hers) - 1)) return std::cout << "orakGo" << std::endl, 0;
    }
}
