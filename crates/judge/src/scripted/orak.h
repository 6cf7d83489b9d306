// Lets orak make the draws of a C++ judge or generator. It needs C++11.
//
//     int n = orak::randint(1, 1000), secret = orak::randint(1, n);
//     std::cout << n << '\n';
//     orak::check(orak::read<int>() == secret, "it was ", secret);
//
// docs/judges.md lists the functions, and docs/judge-channel.md describes the files that they use.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

namespace orak {
namespace detail {

// Wide enough for the distance between any two `long long`s.
__extension__ typedef __int128 Wide;

struct Rule {
    std::string name;
    Wide amount;
};

struct Stretch {
    long long times;
    std::vector<Rule> rules;
};

// A line of the judge that draws.
struct Site {
    std::deque<Wide> given;
    std::deque<Stretch> tape;
    std::size_t step = 0;
    std::vector<long long> past;
};

inline Wide parse(const std::string& word) { return std::strtoll(word.c_str(), nullptr, 10); }

class Channel {
public:
    Channel() {
        const char* folder = std::getenv("TMPDIR");
        std::ifstream plan(std::string(folder ? folder : ".") + "/orak-plan");
        if (!plan) {
            // Outside orak, it is an ordinary random program.
            source.seed(std::random_device()());
            return;
        }
        log = std::fopen((std::string(folder ? folder : ".") + "/orak-log").c_str(), "a");
        for (std::string line; std::getline(plan, line);) follow(line);
    }

    Wide uniform(Wide low, Wide high) { return low + (Wide(source() >> 1) << 64 | source()) % (high - low + 1); }

    // Sets `value` as the plan says. False asks for a uniform draw.
    bool propose(int line, Wide low, Wide high, Wide& value) {
        if (low > high) throw std::invalid_argument("orak: an empty range on line " + std::to_string(line));
        Site& site = site_at(line);
        std::deque<Wide>& values = first.empty() ? site.given : first;
        if (!values.empty()) {
            value = std::max(low, std::min(high, values.front()));
            values.pop_front();
            return true;
        }
        for (; !site.tape.empty() && site.tape.front().times == 0; site.step = 0) site.tape.pop_front();
        if (site.tape.empty()) return false;
        Stretch& stretch = site.tape.front();
        stretch.times--;
        value = apply(stretch.rules[site.step++ % stretch.rules.size()], low, high, site.past);
        return low <= value && value <= high;
    }

    void record(int line, long long value, long long low, long long high, const std::string& kind) {
        site_at(line).past.push_back(value);
        if (!log) return;
        std::fprintf(log, "draw %d %lld %lld %lld %s\n", line, value, low, high, kind.c_str());
        // A crash would lose the buffer, so only a long game has the use of it.
        if (++draws <= 1000) std::fflush(log);
    }

    long long draw(int line, long long low, long long high, const std::string& kind) {
        Wide value;
        if (!propose(line, low, high, value)) value = uniform(low, high);
        record(line, (long long)value, low, high, kind);
        return (long long)value;
    }

    [[noreturn]] void reject(const std::string& kind, const std::string& message) {
        std::string escaped;
        for (char letter : message) escaped += letter == '\n' ? "\\n" : letter == '\\' ? "\\\\" : std::string(1, letter);
        std::fprintf(log ? log : stderr, "reject %s %s\n", kind.c_str(), escaped.c_str());
        std::exit(1);
    }

private:
    void follow(const std::string& line) {
        std::istringstream words(line);
        std::string keyword, word;
        words >> keyword;
        if (keyword == "seed") {
            std::uint64_t seed;
            words >> seed;
            source.seed(seed);
        } else if (keyword == "first") {
            while (words >> word) first.push_back(parse(word));
        } else if (keyword == "at") {
            std::string name;
            for (words >> name; words >> word;) given[name].push_back(parse(word));
        } else if (keyword == "tape") {
            std::size_t number;
            Stretch stretch;
            for (words >> number >> stretch.times; words >> word;)
                stretch.rules.push_back({word.substr(0, word.find(':')), parse(word.substr(word.find(':') + 1))});
            tapes[number].push_back(stretch);
        }
    }

    Site& site_at(int line) {
        if (!sites.count(line)) {
            Site site;
            site.given = given[std::to_string(line)];
            if (!tapes.empty()) site.tape = tapes[sites.size() % tapes.size()];
            sites[line] = site;
        }
        return sites[line];
    }

    Wide simplest(Wide low, Wide high, Wide count) {
        Wide start = std::max(low, std::min(high - count + 1, -((count - 1) / 2)));
        return uniform(start, std::min(high, start + count - 1));
    }

    Wide power(int base, Wide low, Wide high) {
        std::vector<Wide> fitting;
        for (Wide size = 1; size <= std::max(high, -low) + 1; size *= base)
            for (Wide value : {size, -size})
                if (low - 1 <= value && value <= high + 1) fitting.push_back(value);
        return fitting.empty() ? low : any_of(fitting);
    }

    template <class Item>
    Item any_of(const std::vector<Item>& items) { return items[std::size_t(uniform(0, items.size() - 1))]; }

    // A result outside the range asks for a uniform draw.
    Wide apply(const Rule& rule, Wide low, Wide high, const std::vector<long long>& past) {
        const std::string& name = rule.name;
        const Wide amount = rule.amount;
        if (name == "value") return amount;
        if (name == "low") return low + amount;
        if (name == "high") return high - amount;
        if (name == "simplest") return simplest(low, high, amount);
        if (name == "part") return low + (high - low + 1) * uniform(0, amount - 1) / amount;
        if (name == "two") return power(2, low, high) + amount;
        if (name == "ten") return power(10, low, high) + amount;
        if (name == "last" && !past.empty()) return past.back() + amount;
        if (name == "back" && !past.empty()) return past[past.size() - 1 - std::size_t(amount) % past.size()];
        if (name == "bits") {
            int bits = 1;
            while (bits < amount && (high - low) >> bits) bits++;
            return simplest(low, high, Wide(1) << int(uniform(1, bits)));
        }
        if (name == "square") {
            Wide root = Wide(std::sqrt(std::fabs((long double)uniform(low, high))));
            return root * root + amount;
        }
        if (name == "earlier") {
            std::vector<const Site*> used;
            for (const auto& site : sites)
                if (!site.second.past.empty()) used.push_back(&site.second);
            if (!used.empty()) return any_of(any_of(used)->past) + amount;
        }
        return low - 1;
    }

    std::mt19937_64 source;
    std::FILE* log = nullptr;
    long long draws = 0;
    std::deque<Wide> first;
    std::map<std::string, std::deque<Wide>> given;
    std::map<std::size_t, std::deque<Stretch>> tapes;
    std::map<int, Site> sites;
};

inline Channel& channel() {
    static Channel* const only = new Channel;
    return *only;
}

// `std::cin` and `std::cout` by way of stdio, so that they can be mixed with it whatever the judge has set.
class StdioBuffer : public std::streambuf {
    int_type underflow() override { return std::ungetc(std::getc(stdin), stdin); }
    int_type uflow() override { return std::getc(stdin); }
    int_type pbackfail(int_type letter) override { return std::ungetc(letter, stdin); }
    int_type overflow(int_type letter) override { return letter == EOF ? 0 : std::putc(letter, stdout); }
    std::streamsize xsputn(const char* text, std::streamsize size) override { return std::fwrite(text, 1, size, stdout); }
    int sync() override { return std::fflush(nullptr); }
};

// Flushes for the judge whenever it waits for the contestant, and hands it one line at a time, so that we
// know which line it is reading.
struct Input {
    std::string pending, line;
    std::size_t start = 0;
    bool is_line_over = true, has_ended = false;

    Input() {
        std::ios::sync_with_stdio(false);
        cookie_io_functions_t functions = {};
        functions.read = [](void* self, char* out, std::size_t size) { return static_cast<Input*>(self)->read(out, size); };
        stdin = fopencookie(this, "r", functions);
        std::cin.rdbuf(new StdioBuffer);
        std::cout.rdbuf(new StdioBuffer);
    }

    ssize_t read(char* out, std::size_t size) {
        if (start == pending.size()) {
            std::fflush(nullptr);
            char block[1 << 16];
            pending.assign(block, std::max<ssize_t>(0, ::read(0, block, sizeof block)));
            start = 0;
            has_ended = pending.empty();
            if (has_ended) return 0;
        }
        size = std::min(size, std::min(pending.find('\n', start), pending.size() - 1) + 1 - start);
        if (is_line_over) line.clear();
        line.append(pending, start, size);
        is_line_over = line.back() == '\n';
        start += pending.copy(out, size, start);
        return ssize_t(size);
    }

    std::string quoted_line() const {
        std::string text = line.substr(0, line.find_last_not_of("\r\n") + 1);
        return "`" + (text.size() > 100 ? text.substr(0, 100) + "..." : text) + "`";
    }
};

inline Input& input() {
    static Input* const only = new Input;
    return *only;
}

// Runs before the judge's own code.
static const Input& installed = input();

[[noreturn]] inline void reject_unreadable(bool has_ended) {
    if (!has_ended) channel().reject("unreadable", "the judge could not read your line " + input().quoted_line());
    channel().reject("end", "your output ended while the judge was waiting for more" +
                                (input().line.empty() ? "" : "; your last line was " + input().quoted_line()));
}

// After a failed `std::cin >> x`, whatever the judge says about `x` would mislead.
[[noreturn]] inline void reject_at(int line, const std::string& message) {
    if (std::cin.fail()) reject_unreadable(std::cin.eof());
    channel().reject(std::to_string(line), message);
}

// Takes the caller's line along with an argument, where a default argument cannot follow it.
template <class Value>
struct AtLine {
    template <class Given>
    AtLine(const Given& given, int line = __builtin_LINE()) : value(static_cast<Value>(given)), line(line) {}
    Value value;
    int line;
};

template <class... Parts>
std::string joined(const Parts&... parts) {
    std::ostringstream text;
    (void)std::initializer_list<int>{(text << parts, 0)...};
    return text.str();
}

}  // namespace detail

// An integer from `low` to `high`, both included.
inline long long randint(long long low, long long high, int line = __builtin_LINE()) {
    return detail::channel().draw(line, low, high, "");
}

// A real number from `low` to `high`.
inline double uniform(double low, double high, int line = __builtin_LINE()) {
    int exponent;
    std::frexp(std::max(std::fabs(low), std::fabs(high)), &exponent);
    exponent -= 53;
    auto least = (long long)std::ceil(std::ldexp(low, -exponent)), most = (long long)std::floor(std::ldexp(high, -exponent));
    return std::ldexp(double(detail::channel().draw(line, least, most, "real " + std::to_string(exponent))), exponent);
}

// One of the items of a vector, a string or an array.
template <class Items>
auto choice(const Items& items, int line = __builtin_LINE()) -> typename Items::value_type {
    return *std::next(items.begin(), randint(0, (long long)items.size() - 1, line));
}

// `count` different integers from `low` to `high`, in any order.
inline std::vector<long long> sample(long long low, long long high, long long count, int line = __builtin_LINE()) {
    using detail::Wide;
    if (count > Wide(high) - low + 1) throw std::invalid_argument("orak: too large a sample on line " + std::to_string(line));
    detail::Channel& channel = detail::channel();
    std::vector<long long> values;
    // For each value that is taken, a higher one that may be free.
    std::map<Wide, Wide> above;
    for (Wide top = high, value; (long long)values.size() < count;) {
        if (!channel.propose(line, low, high, value)) {
            do value = channel.uniform(low, high);
            while (above.count(value));
        }
        while (above.count(value)) {
            Wide& following = above[value];
            if (above.count(following)) following = above[following];
            value = following;
        }
        while (above.count(top)) top--;
        if (value > high) value = top;
        above[value] = value + 1;
        channel.record(line, (long long)value, low, high, values.empty() ? "distinct " + std::to_string(count) : "");
        values.push_back((long long)value);
    }
    return values;
}

// Puts the items of a vector, a string or an array in any order.
template <class Items>
void shuffle(Items& items, int line = __builtin_LINE()) {
    const Items before = items;
    auto place = items.begin();
    for (long long source : sample(0, (long long)items.size() - 1, items.size(), line)) *place++ = before[source];
}

// Gives WA, with the parts joined as its message.
template <class... Parts>
[[noreturn]] void reject(detail::AtLine<std::string> start, const Parts&... parts) {
    detail::reject_at(start.line, detail::joined(start.value, parts...));
}

// Gives WA unless `holds`.
template <class... Parts>
void check(detail::AtLine<bool> holds, const Parts&... parts) {
    if (holds.value) return;
    std::string message = detail::joined(parts...);
    detail::reject_at(holds.line, message.empty() ? detail::joined("the check on line ", holds.line, " failed") : message);
}

// The contestant's next word. It is WA if there is none, or if the whole of it is not a `Value`.
template <class Value = long long>
Value read() {
    std::string word;
    if (!(std::cin >> word)) detail::reject_unreadable(true);
    std::istringstream text(word);
    Value value;
    if (!(text >> value) || text.peek() != EOF) detail::reject_unreadable(false);
    return value;
}

// The contestant's next line that is not blank. It is WA if there is none.
inline std::string read_line() {
    std::string line;
    if (!std::getline(std::cin >> std::ws, line)) detail::reject_unreadable(true);
    return line.substr(0, line.find_last_not_of(" \r") + 1);
}

// Ends the contestant's input, for one that reads all of it before it answers.
inline void close_output() {
    std::fflush(nullptr);
    if (!std::freopen("/dev/null", "w", stdout)) ::close(1);
}

}  // namespace orak

// A failed `assert` rejects, as it does in Python. Renaming the function survives another `#include <cassert>`.
extern "C" __attribute__((noreturn)) inline void orak_assert_fail(const char* text, const char*, unsigned line,
                                                                  const char*) noexcept {
    orak::detail::reject_at(int(line), orak::detail::joined("`", text, "` failed on line ", line));
}
#define __assert_fail orak_assert_fail
