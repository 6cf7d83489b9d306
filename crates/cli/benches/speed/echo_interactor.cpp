// A package's own interactor: it sends as many numbers as the input says, and wants each back.
#include <fstream>
#include <iostream>

int main(int, char **argv) {
    int rounds, answer;
    std::ifstream(argv[1]) >> rounds;
    while (rounds--) {
        std::cout << rounds << std::endl;
        if (!(std::cin >> answer) || answer != rounds) return 43;
    }
    return std::cin >> answer ? 43 : 42;
}
