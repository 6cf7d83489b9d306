// Lets orak make the draws of a C++ judge or generator. It needs C++11.
//
//     int n = orak::randint(1, 1000), secret = orak::randint(1, n);
//     std::cout << n << '\n';
//     orak::check(orak::read<int>() == secret, "it was ", secret);
//
// docs/short-judges.md lists the functions, and docs/judge-channel.md describes the files that they use.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cassert>
#include <cctype>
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
    std::size_t step = 0, told_results = 0;
    std::vector<long long> past;
    // Only for chance. A generator of its own keeps a site's luck the same while the rest of the game shrinks.
    std::mt19937_64 luck;
};

// A site is named by its line. One whose draws are chance has the line's complement, which is negative.
inline int chance_site(int line) { return ~line; }
inline bool is_chance(int site) { return site < 0; }
inline int line_of(int site) { return is_chance(site) ? ~site : site; }

inline Wide parse(const std::string& word) { return std::strtoll(word.c_str(), nullptr, 10); }

inline std::string in_scratch(const std::string& name) {
    const char* folder = std::getenv("TMPDIR");
    return std::string(folder ? folder : ".") + "/" + name;
}

inline std::string escaped(const std::string& message) {
    std::string text;
    for (char letter : message) text += letter == '\n' ? "\\n" : letter == '\\' ? "\\\\" : std::string(1, letter);
    return text;
}

class Channel {
public:
    Channel() {
        std::ifstream plan(in_scratch("orak-plan"));
        if (!plan) {
            // Outside orak, it is an ordinary random program.
            source.seed(std::random_device()());
            luck_seed = std::random_device()();
            return;
        }
        log = std::fopen(in_scratch("orak-log").c_str(), "ab");
        for (std::string line; std::getline(plan, line);) follow(line);
    }

    Wide uniform(Wide low, Wide high) { return uniform_from(source, low, high); }

    Wide uniform_at(int line, Wide low, Wide high) {
        return uniform_from(is_chance(line) ? site_at(line).luck : source, low, high);
    }

    // Sets `value` as the plan says. False asks for a uniform draw.
    bool propose(int line, Wide low, Wide high, Wide& value) {
        if (low > high) throw std::invalid_argument("orak: an empty range on line " + std::to_string(line_of(line)));
        if (is_chance(line) && steering != "all") {
            std::deque<Wide>& recorded = steering == "first" ? first : luck;
            if (recorded.empty()) return false;
            value = recorded.front();
            recorded.pop_front();
            return low <= value && value <= high;
        }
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
        std::fprintf(log, is_chance(line) ? "chance %d.c %lld %lld %lld %s\n" : "draw %d %lld %lld %lld %s\n",
                     line_of(line), value, low, high, kind.c_str());
        // A crash would lose the buffer, so only a long game has the use of it.
        if (++draws <= 1000) std::fflush(log);
    }

    long long draw(int line, long long low, long long high, const std::string& kind) {
        Wide value;
        if (!propose(line, low, high, value)) value = uniform_at(line, low, high);
        record(line, (long long)value, low, high, kind);
        return (long long)value;
    }

    [[noreturn]] void reject(const std::string& kind, const std::string& message) {
        std::fprintf(log ? log : stderr, "reject %s %s\n", kind.c_str(), escaped(message).c_str());
        std::exit(1);
    }

    // Logs a line that is not a draw.
    void tell(const char* keyword, const std::string& text) {
        if (log) std::fprintf(log, "%s %s\n", keyword, escaped(text).c_str());
    }

    void tell_number(const char* keyword, double number) {
        if (log) std::fprintf(log, "%s %.17g\n", keyword, number);
    }

    // A report shows only the first few results of a site.
    bool wants_result(int line) { return log && site_at(line).told_results++ < 30; }

    bool is_under_orak() const { return log != nullptr; }

private:
    static Wide uniform_from(std::mt19937_64& bits, Wide low, Wide high) {
        return low + (Wide(bits() >> 1) << 64 | bits()) % (high - low + 1);
    }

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
        } else if (keyword == "luck") {
            for (words >> luck_seed; words >> word;) luck.push_back(parse(word));
        } else if (keyword == "steer") {
            words >> steering;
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
            if (!tapes.empty()) site.tape = tapes[chosen_sites % tapes.size()];
            if (is_chance(line)) {
                std::seed_seq seed{luck_seed & 0xffffffff, luck_seed >> 32, std::uint64_t(line_of(line))};
                site.luck.seed(seed);
            } else {
                chosen_sites++;
            }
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
                if (!is_chance(site.first) && !site.second.past.empty()) used.push_back(&site.second);
            if (!used.empty()) return any_of(any_of(used)->past) + amount;
        }
        return low - 1;
    }

    std::mt19937_64 source;
    std::FILE* log = nullptr;
    long long draws = 0;
    std::deque<Wide> first;
    // The seed of the chance draws, the values that the first of them take, and what else of the plan they follow.
    std::uint64_t luck_seed = 0;
    std::deque<Wide> luck;
    std::string steering;
    std::size_t chosen_sites = 0;
    std::map<std::string, std::deque<Wide>> given;
    std::map<std::size_t, std::deque<Stretch>> tapes;
    std::map<int, Site> sites;
};

inline Channel& channel() {
    static Channel* const only = new Channel;
    return *only;
}

inline int next_letter(bool is_taken);

// `std::cin` and `std::cout` by way of stdio, so that they can be mixed with it whatever the judge has set.
class StdioBuffer : public std::streambuf {
    int_type underflow() override { return next_letter(false); }
    int_type uflow() override { return next_letter(true); }
    int_type pbackfail(int_type letter) override { return std::ungetc(letter, stdin); }
    int_type overflow(int_type letter) override { return letter == EOF ? 0 : std::putc(letter, stdout); }
    std::streamsize xsputn(const char* text, std::streamsize size) override { return std::fwrite(text, 1, size, stdout); }
    int sync() override { return std::fflush(nullptr); }
};

inline void tell_unread_words();

// Flushes for the judge whenever it waits for the contestant, and hands it one line at a time, so that we
// know which line it is reading.
struct Input {
    std::string pending, line;
    std::size_t start = 0;
    bool is_line_over = true, has_ended = false, is_game_over = false;

    Input() {
        std::ios::sync_with_stdio(false);
#if defined(_WIN32)
        _setmode(0, _O_BINARY);
#elif defined(__APPLE__)
        auto reader = [](void* self, char* out, int size) { return int(static_cast<Input*>(self)->read(out, size)); };
        stdin = funopen(this, reader, nullptr, nullptr, nullptr);
#else
        cookie_io_functions_t functions = {};
        functions.read = [](void* self, char* out, std::size_t size) { return static_cast<Input*>(self)->read(out, size); };
        stdin = fopencookie(this, "r", functions);
#endif
        std::cin.rdbuf(new StdioBuffer);
        std::cout.rdbuf(new StdioBuffer);
        std::atexit(tell_unread_words);
    }

    ssize_t read(char* out, std::size_t size) {
        if (start == pending.size()) {
            if (is_game_over) return 0;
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

inline bool reopen(const std::string& path, int flags, int place);

#ifdef _WIN32
// Windows lets nobody replace `stdin`, so each way of reading it flushes by itself while one of these lives.
struct Reading {
    static std::atomic<int>& threads() {
        static std::atomic<int> count(0);
        return count;
    }
    explicit Reading(std::FILE* flushed = nullptr) {
        std::fflush(flushed);
        threads()++;
    }
    ~Reading() { threads()--; }
};

inline int next_letter(bool is_taken) {
    Input& state = input();
    const Reading reading(state.is_line_over ? nullptr : stdout);
    const int letter = std::getc(stdin);
    if (!is_taken || letter == EOF) return std::ungetc(letter, stdin);
    if (state.is_line_over) state.line.clear();
    state.line += char(letter);
    state.is_line_over = letter == '\n';
    return letter;
}

// Leaves only what has arrived to be read. It fails while another thread waits for the contestant.
inline bool stop_reading() { return Reading::threads() == 0 && reopen("NUL", O_RDONLY, 0); }

// Takes the rest of the line that could not be read, for the message.
inline void finish_line() {
    if (!stop_reading()) return;
    while (next_letter(true) != EOF && !input().is_line_over) {}
}
#else
inline int next_letter(bool is_taken) { return is_taken ? std::getc(stdin) : std::ungetc(std::getc(stdin), stdin); }

// Leaves only what has arrived to be read. It fails while another thread waits for the contestant, and so
// holds the lock.
inline bool stop_reading() {
    if (ftrylockfile(stdin) != 0) return false;
    input().is_game_over = true;
    funlockfile(stdin);
    return true;
}

// `Input` has each line whole from its start.
inline void finish_line() {}
#endif

// Lets orak tell where the judge stopped reading.
inline void tell_unread_words() {
    if (!stop_reading()) return;
    std::size_t words = 0;
    bool is_in_word = false;
    for (int letter; (letter = std::getc(stdin)) != EOF; is_in_word = !std::isspace(letter))
        if (!is_in_word && !std::isspace(letter)) words++;
    channel().tell("unread", std::to_string(words));
}

// Runs before the judge's own code.
static const Input& installed = input();

[[noreturn]] inline void reject_unreadable(bool has_ended) {
    if (!has_ended) finish_line();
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

// An item as a report shows it. The `int` overload is chosen for one that can be printed.
template <class Item>
auto brief(const Item& item, int) -> decltype(std::declval<std::ostream&>() << item, std::string()) {
    return joined(item).substr(0, 42);
}

template <class Item>
std::string brief(const Item&, long) { return "?"; }

template <class Items>
std::string brief_list(const Items& items) {
    const std::size_t listed = 12;
    std::string text;
    std::size_t count = 0;
    for (auto item = items.begin(); item != items.end() && count < listed; ++item)
        text += (count++ ? ", " : "") + brief(*item, 0);
    if (std::size_t(items.size()) > count) text += joined(", … ", items.size() - count, " more");
    return "[" + text + "]";
}

// Puts a descriptor in the place of a standard one.
inline bool move_to(int opened, int place) {
    if (opened < 0 || opened == place) return opened == place;
    return ::dup2(opened, place) == place && ::close(opened) == 0;
}

inline bool reopen(const std::string& path, int flags, int place) { return move_to(::open(path.c_str(), flags), place); }

// Joins the standard streams to the contestant of this restart.
inline bool join_contestant(const std::string& number) {
    int from, to;
    const char* inherited = std::getenv(("ORAK_RESTART_" + number).c_str());
    if (inherited && std::sscanf(inherited, "%d %d", &from, &to) == 2) return move_to(to, 1) && move_to(from, 0);
    const std::string outgoing = in_scratch(".channel-out-" + number);
    while (::access(outgoing.c_str(), F_OK) != 0) ::usleep(1000);
    return reopen(outgoing, O_WRONLY, 1) && reopen(in_scratch(".channel-in-" + number), O_RDONLY, 0);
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
    auto item = std::next(items.begin(), randint(0, (long long)items.size() - 1, line));
    if (detail::channel().wants_result(line)) detail::channel().tell("gave", "1 " + detail::brief(*item, 0));
    return *item;
}

// `count` different integers from `low` to `high`, in any order.
inline std::vector<long long> sample(long long low, long long high, long long count, int line = __builtin_LINE()) {
    using detail::Wide;
    if (count > Wide(high) - low + 1)
        throw std::invalid_argument("orak: too large a sample on line " + std::to_string(detail::line_of(line)));
    detail::Channel& channel = detail::channel();
    std::vector<long long> values;
    // For each value that is taken, a higher one that may be free.
    std::map<Wide, Wide> above;
    for (Wide top = high, value; (long long)values.size() < count;) {
        if (!channel.propose(line, low, high, value)) {
            do value = channel.uniform_at(line, low, high);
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
    if (items.size() > 0 && detail::channel().wants_result(line))
        detail::channel().tell("gave", detail::joined(items.size(), " ", detail::brief_list(items)));
}

// A real number from 0 up to but not including 1. It states a probability, so it is always fair.
inline double random(int line = __builtin_LINE()) {
    return std::ldexp(double(detail::channel().draw(detail::chance_site(line), 0, (1LL << 53) - 1, "real -53")), -53);
}

// The same draws, recorded but never steered or shrunk: `orak::fair.randint(1, 6)`. It is also an engine for the
// standard library's distributions: `std::normal_distribution<>(0, 1)(orak::fair)`.
struct fair {
    static long long randint(long long low, long long high, int line = __builtin_LINE()) {
        return orak::randint(low, high, detail::chance_site(line));
    }

    static double uniform(double low, double high, int line = __builtin_LINE()) {
        return orak::uniform(low, high, detail::chance_site(line));
    }

    static double random(int line = __builtin_LINE()) { return orak::random(line); }

    template <class Items>
    static auto choice(const Items& items, int line = __builtin_LINE()) -> typename Items::value_type {
        return orak::choice(items, detail::chance_site(line));
    }

    static std::vector<long long> sample(long long low, long long high, long long count, int line = __builtin_LINE()) {
        return orak::sample(low, high, count, detail::chance_site(line));
    }

    template <class Items>
    static void shuffle(Items& items, int line = __builtin_LINE()) {
        orak::shuffle(items, detail::chance_site(line));
    }

    typedef std::uint32_t result_type;
    static constexpr result_type min() { return 0; }
    static constexpr result_type max() { return UINT32_MAX; }
    result_type operator()() const { return result_type(randint(min(), max(), 0)); }
};

// It shares its name with its type, so `fair::randint` works as well.
static struct fair fair __attribute__((unused));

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
    if (!detail::reopen("/dev/null", O_WRONLY, 1)) ::close(1);
}

// Gives this game a share of full marks, from 0 to 1. Of several calls, the lowest counts.
inline void score(double share) { detail::channel().tell_number("score", share); }

// Asks the search for games in which `value` is larger. Of several calls, the largest counts.
inline void target(double value) { detail::channel().tell_number("target", value); }

// Waits for the contestant to end, and starts a new one that knows nothing.
inline void restart() {
    static int restarts = 0;
    if (!detail::channel().is_under_orak()) return;
    if (restarts == 255) throw std::length_error("orak: a game can have at most 255 restarts");
    close_output();
    for (int letter; (letter = std::getc(stdin)) != EOF;)
        if (!std::isspace(letter))
            detail::channel().reject("extra", "the judge expected your program to end, but you printed " +
                                                  detail::input().quoted_line());
    const std::string number = std::to_string(++restarts);
    std::ofstream(detail::in_scratch("orak-restart-" + number)).close();
    if (!detail::join_contestant(number)) throw std::runtime_error("orak: cannot reach the new contestant");
    detail::input().line.clear();
    detail::input().is_line_over = true;
    std::clearerr(stdin);
    std::cin.clear();
}

}  // namespace orak

// A failed `assert` rejects, as it does in Python. Renaming the function survives another `#include <cassert>`.
#if defined(_WIN32)
extern "C" __attribute__((noreturn)) inline void orak_assert_fail(const char* text, const char*, unsigned line) {
#define _assert orak_assert_fail
#elif defined(__APPLE__)
extern "C" __attribute__((noreturn)) inline void orak_assert_fail(const char*, const char*, int line, const char* text) {
#define __assert_rtn orak_assert_fail
#else
extern "C" __attribute__((noreturn)) inline void orak_assert_fail(const char* text, const char*, unsigned line,
                                                                  const char*) noexcept {
#define __assert_fail orak_assert_fail
#endif
    orak::detail::reject_at(int(line), orak::detail::joined("`", text, "` failed on line ", line));
}

#ifdef _WIN32
#define ORAK_FLUSH_BEFORE(name)                                                    \
    template <class... Arguments>                                                  \
    auto orak_##name(Arguments... arguments) -> decltype(name(arguments...)) {     \
        const orak::detail::Reading reading;                                       \
        return name(arguments...);                                                 \
    }                                                                              \
    namespace std { using ::orak_##name; }
ORAK_FLUSH_BEFORE(scanf)
ORAK_FLUSH_BEFORE(fscanf)
ORAK_FLUSH_BEFORE(getchar)
ORAK_FLUSH_BEFORE(getc)
ORAK_FLUSH_BEFORE(fgetc)
ORAK_FLUSH_BEFORE(fgets)
ORAK_FLUSH_BEFORE(fread)
#define scanf orak_scanf
#define fscanf orak_fscanf
#define getchar orak_getchar
#define getc orak_getc
#define fgetc orak_fgetc
#define fgets orak_fgets
#define fread orak_fread
#endif
