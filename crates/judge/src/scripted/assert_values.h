
// Lets a failed `assert(a == b)` show both values. orak puts this after orak.h, if the judge still builds then.
//
// The condition becomes `left << a == b << right`. Each of the two shifts hands its operand on unchanged, so the
// judge's own operators decide, in their own order. What this cannot serve, such as `p != NULL`, does not compile.
#if !defined(NDEBUG) && !defined(ORAK_ASSERT_VALUES)
#define ORAK_ASSERT_VALUES

#include <functional>
#include <limits>
#include <type_traits>

namespace orak {
namespace detail {

// Empty for a type whose value cannot be shown.
template <class Value>
typename std::enable_if<!std::is_arithmetic<Value>::value, std::string>::type shown(const Value&) { return ""; }

template <class Value>
typename std::enable_if<std::is_arithmetic<Value>::value, std::string>::type shown(const Value& value) {
    if (std::is_same<Value, char>::value && std::isgraph((unsigned char)value)) return joined('\'', char(value), '\'');
    if (std::is_integral<Value>::value) return sizeof value > 8 ? "" : brief(+value, 0);
    std::ostringstream text;
    text.precision(std::numeric_limits<Value>::max_digits10);
    text << (long double)value;
    return text.str();
}

inline std::string shown(const std::string& text) {
    return '"' + text.substr(0, 42) + (text.size() > 42 ? "…\"" : "\"");
}

template <std::size_t size>
std::string shown(const char (&text)[size]) { return shown(std::string(text, std::find(text, text + size, '\0'))); }

template <class Item>
typename std::enable_if<std::is_integral<Item>::value, std::string>::type shown(const std::vector<Item>& items) {
    return brief_list(items);
}

template <class Value>
using IsNumber = std::is_arithmetic<typename std::decay<Value>::type>;

struct Operand {
    std::function<std::string()> text;

    template <class Value>
    typename std::enable_if<IsNumber<Value>::value, Value>::type keep(Value value) {
        text = [value] { return shown(value); };
        return value;
    }

    // Even a temporary lasts until the `assert` has failed, as that is the same expression.
    template <class Value>
    typename std::enable_if<!IsNumber<Value>::value, Value&&>::type keep(Value&& value) {
        text = [&value] { return shown(value); };
        return std::forward<Value>(value);
    }
};

struct LeftOperand : Operand {};
struct RightOperand : Operand {};

// A number is read at once, as it would have been.
template <class Value>
using Kept = typename std::conditional<IsNumber<Value>::value, typename std::decay<Value>::type, Value&&>::type;

template <class Value>
using KeptTemporary = typename std::enable_if<!std::is_reference<Value>::value, Kept<Value>>::type;

// `volatile` refuses a bit field, whose copy would be promoted to another type.
template <class Value>
Kept<Value&> operator<<(LeftOperand& left, volatile Value& value) { return left.keep(const_cast<Value&>(value)); }

template <class Value>
Kept<Value&> operator<<(volatile Value& value, RightOperand& right) { return right.keep(const_cast<Value&>(value)); }

template <class Value>
KeptTemporary<Value> operator<<(LeftOperand& left, Value&& value) { return left.keep(std::move(value)); }

template <class Value>
KeptTemporary<Value> operator<<(Value&& value, RightOperand& right) { return right.keep(std::move(value)); }

// The code that is in no brackets or quotes.
inline std::string outermost(const std::string& code) {
    std::string outer;
    int depth = 0;
    char quote = 0;
    for (std::size_t at = 0; at < code.size(); at++) {
        const char letter = code[at];
        if (quote) {
            if (letter == quote) quote = 0;
            if (letter == '\\') at++;
        } else if (letter == '"' || (letter == '\'' && !(at > 0 && std::isalnum((unsigned char)code[at - 1])))) {
            quote = letter;
        } else if (letter == '(' || letter == '[' || letter == '{') {
            if (depth++ == 0) outer += letter;
        } else if (letter == ')' || letter == ']' || letter == '}') {
            depth--;
        } else if (depth == 0) {
            outer += letter;
        }
    }
    // The `<int>` of `read<int>()` compares nothing.
    for (std::size_t end, start; (end = outer.find(">(")) != outer.npos && (start = outer.rfind('<', end)) != outer.npos;) {
        if (outer.find_first_of("=&|?", start) < end) break;
        outer.erase(start, end + 1 - start);
    }
    return outer;
}

// The operator of a condition that is one comparison and no more. Otherwise the operands are not its two sides.
inline std::string lone_comparison(const std::string& code) {
    const std::string outer = outermost(code);
    std::string signs, word;
    for (std::size_t at = 0; at < outer.size(); at++) {
        const char letter = outer[at];
        if (std::isalnum((unsigned char)letter) || letter == '_') {
            word += letter;
            continue;
        }
        for (const char* spelt : {"and", "or", "xor", "bitand", "bitor", "not_eq"})
            if (word == spelt) return "";
        word.clear();
        const bool is_arrow = letter == '>' && at > 0 && outer[at - 1] == '-' && (at < 2 || outer[at - 2] != '-');
        if (std::string("<>=&|^?,").find(letter) != std::string::npos && !is_arrow) signs += letter;
        if (letter == '!' && outer[at + 1] == '=') signs += letter;
    }
    for (const char* sign : {"==", "!=", "<", "<=", ">", ">="})
        if (signs == sign) return signs;
    return "";
}

// `code` is `text` with its macros expanded.
[[noreturn]] inline void reject_values(const char* text, const char* code, int line, const Operand& left,
                                       const Operand& right) {
    std::string message = joined("`", text, "` failed on line ", line);
    const std::string sign = lone_comparison(code);
    if (!sign.empty() && left.text && right.text && !left.text().empty() && !right.text().empty())
        message += joined(": ", left.text(), " ", sign, " ", right.text(), " is false");
    reject_at(line, message);
}

}  // namespace detail
}  // namespace orak

#define ORAK_TEXT(...) #__VA_ARGS__
#undef assert
#define assert(...)                                                                                            \
    (__extension__({                                                                                           \
        ::orak::detail::LeftOperand orak_left;                                                                 \
        ::orak::detail::RightOperand orak_right;                                                               \
        static_cast<bool>(orak_left << __VA_ARGS__ << orak_right)                                              \
            ? void()                                                                                           \
            : ::orak::detail::reject_values(#__VA_ARGS__, ORAK_TEXT(__VA_ARGS__), __LINE__, orak_left, orak_right); \
    }))
#endif
