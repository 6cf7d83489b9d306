// The judge. What it prints goes to the solution, and orak::read takes the reply word by word.
// A failed check rejects, and so does a word that cannot be parsed. To end normally is to accept.
// `orak header > orak.h` lets an editor find the header.
#include "orak.h"

int main() {
    // Draw the size first. orak steers these draws to find a game that a solution loses.
    long long n = orak::randint(1, 1000);
    long long secret = orak::randint(1, n);
    std::cout << n << '\n';

    for (int questions = 1;; questions++) {
        std::string kind = orak::read<std::string>();
        orak::check(kind == "?" || kind == "!", "a line must start with ? or !, not ", kind);
        long long x = orak::read<long long>();
        // Check each number before you use it.
        orak::check(1 <= x && x <= n, x, " is not from 1 to ", n);
        if (kind == "!") {
            orak::check(x == secret, "it was ", secret);
            return 0;
        }
        orak::check(questions <= 10, "too many questions");
        std::cout << (secret <= x ? "yes" : "no") << '\n';
    }
}
