// Sends back each number, down to 0.
#include <iostream>

int main() {
    for (int number = 1; number != 0 && std::cin >> number;) std::cout << number << std::endl;
}
