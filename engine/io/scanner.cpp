#include "engine/io/scanner.hpp"

#include "engine/io/digits.hpp"
#include "engine/io/limits.hpp"

#include <fmt/format.h>

#include <cmath>

namespace residua {

Scanner::Scanner(const Source& source) : Scanner(source, source.bytes) {
    reported_ = position_;
}

Scanner::Scanner(const Source& source, std::string_view part)
    : source_(source), position_(part.data()), end_(part.data() + part.size()) {}

inline void Scanner::reportNowAndThen() {
    constexpr std::ptrdiff_t bytesBetweenReports = 1 << 20;
    if (reported_ != nullptr && position_ - reported_ > bytesBetweenReports) {
        reported_ = position_;
        source_.reportProgress(position_);
    }
}

inline void Scanner::skipBlanks() {
    const char* next = position_;
    while (next != end_ && isBlank(*next))
        ++next;
    position_ = next;
}

bool Scanner::nextRecord(std::string_view commentMarks) {
    reportNowAndThen();
    for (skipBlanks(); position_ != end_; skipBlanks()) {
        if (*position_ == '\n')
            ++position_;
        else if (isDigit(*position_) || commentMarks.find(*position_) == std::string_view::npos)
            return true;
        else
            line();
    }
    return false;
}

void Scanner::requireRecord(std::string_view what, std::string_view commentMarks) {
    if (!nextRecord(commentMarks))
        failExpecting(what, {});
}

bool Scanner::atLineEnd() {
    skipBlanks();
    return position_ == end_ || *position_ == '\n';
}

void Scanner::endLine() {
    if (!atLineEnd())
        failExpecting("the end of the line", word());
}

std::string_view Scanner::line() {
    reportNowAndThen();
    std::string_view text = rest().substr(0, rest().find('\n'));
    position_ += std::min(text.size() + 1, rest().size());
    while (text.ends_with('\r'))
        text.remove_suffix(1);
    return text;
}

std::string_view Scanner::nextLine(std::string_view commentMarks) {
    nextRecord(commentMarks);
    return trim(line());
}

std::string_view Scanner::word() {
    skipBlanks();
    const char* begin = position_;
    position_ = std::find_if(begin, end_, isSpace);
    return {begin, position_};
}

bool Scanner::accept(char c) {
    if (atLineEnd() || *position_ != c)
        return false;
    ++position_;
    return true;
}

std::int64_t Scanner::integer(std::string_view what) {
    skipBlanks();
    // Too few digits to overflow need no checks, and large files consist of such numbers.
    const char* next = position_;
    const char* last = next + std::min<std::ptrdiff_t>(18, end_ - next);
    std::int64_t value = last - next >= wordBytes ? takeDigitsOfWord(next) : 0;
    for (; next != last && isDigit(*next); ++next)
        value = 10 * value + (*next - '0');
    if (next != position_ && (next == end_ || isSpace(*next))) {
        position_ = next;
        return value;
    }
    const std::string_view text = word();
    const auto otherwiseSpelt = toInteger(text);
    if (!otherwiseSpelt)
        failExpecting(what, text);
    return *otherwiseSpelt;
}

std::int64_t Scanner::integer(std::string_view what, std::int64_t lowest, std::int64_t highest) {
    const std::int64_t value = integer(what);
    if (value < lowest || value > highest)
        fail(fmt::format("{} must lie between {} and {}, not {}", what, lowest, highest, value));
    return value;
}

double Scanner::real(std::string_view what) {
    skipBlanks();
    double value = 0;
    const char* next = parseReal(position_, end_, value);
    if (next != position_ && (next == end_ || isSpace(*next)) && std::isfinite(value)) {
        position_ = next;
        return value;
    }
    const std::string_view text = word();
    if (text.empty())
        failExpecting(what, text);
    const auto otherwiseSpelt = toReal(text);
    if (!otherwiseSpelt || !std::isfinite(*otherwiseSpelt))
        fail(whyNotReal(text, what));
    return *otherwiseSpelt;
}

Index Scanner::checkCount(std::int64_t count, std::string_view items, std::int64_t bytesEach) const {
    if (count < 0)
        fail(fmt::format("the number of {} is {}", items, count));
    // The last item of a text needs no separator after it.
    if (count > (std::ssize(rest()) + (isBinary_ ? 0 : 1)) / bytesEach)
        fail(fmt::format("the number of {} is {}, more than the rest of the file can hold; it may be cut short", items,
                         count));
    if (count > limits::items)
        fail(fmt::format("{} {} are announced; the limit is {}", count, items, limits::items));
    return static_cast<Index>(count);
}

void Scanner::startBinary(std::endian order) {
    isBinary_ = true;
    order_ = order;
}

std::string_view Scanner::take(std::size_t bytes, std::string_view what) {
    reportNowAndThen();
    if (bytes > rest().size()) {
        position_ = end_;
        failExpecting(what, {});
    }
    position_ += bytes;
    return {position_ - bytes, bytes};
}

void Scanner::fail(const std::string& cause) const {
    if (isBinary_)
        source_.fail(fmt::format("at byte {}: {}", position_ - source_.bytes.data(), cause));
    source_.fail(position_, cause);
}

void Scanner::failExpecting(std::string_view what, std::string_view found) const {
    if (!found.empty())
        fail(fmt::format("expected {}, found {}", what, excerpt(found)));
    if (position_ == source_.bytes.data() + source_.bytes.size())
        fail(fmt::format("the file ends where {} should be; it may be cut short", what));
    fail(fmt::format("the line ends where {} should be", what));
}

std::string firstLine(std::string_view bytes, std::string_view commentMarks) {
    const Source start{{}, bytes.substr(0, 1 << 16), TaskControl::none()};
    return lowercase(Scanner(start).nextLine(commentMarks).substr(0, 256));
}

} // namespace residua
