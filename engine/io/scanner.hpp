#pragma once

#include "engine/base/text.hpp"
#include "engine/io/source.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace residua {

/// Walks through a file. Words and numbers never cross the end of a line: nextRecord() moves on to the next one.
/// Every failure is an InputError with the place; `what` names the expected thing, as in "a row number".
class Scanner {
public:
    /// Over the whole file, reporting progress.
    explicit Scanner(const Source& source);
    /// Over a part of it, silently, so that any thread may use it.
    Scanner(const Source& source, std::string_view part);

    const char* position() const { return position_; }
    std::string_view rest() const { return {position_, end_}; }

    /// Skips white space, and lines that start with one of `commentMarks`. False at the end.
    bool nextRecord(std::string_view commentMarks = {});
    /// The same, but the end is an error.
    void requireRecord(std::string_view what, std::string_view commentMarks = {});
    bool atLineEnd();
    /// Requires that nothing else is on the line.
    void endLine();
    /// Takes the rest of the line with its line end, and returns it without.
    std::string_view line();

    /// Takes the lines up to and including the next that is neither blank nor a comment, which it returns trimmed.
    std::string_view nextLine(std::string_view commentMarks = {});

    /// Empty at the end of a line.
    std::string_view word();
    /// Takes `c` if it comes next on the line.
    bool accept(char c);
    std::int64_t integer(std::string_view what);
    std::int64_t integer(std::string_view what, std::int64_t lowest, std::int64_t highest);
    /// Finite.
    double real(std::string_view what);
    Point point() { return {real("a coordinate"), real("a coordinate"), real("a coordinate")}; }

    /// Requires that the rest of the file can hold `count` items of at least `bytesEach`, and that an Index counts
    /// them.
    Index checkCount(std::int64_t count, std::string_view items, std::int64_t bytesEach) const;

    /// From here on, failures name a byte and not a line.
    void startBinary(std::endian order);
    std::string_view take(std::size_t bytes, std::string_view what);
    template <class Number>
    Number binary(std::string_view what) {
        char raw[sizeof(Number)];
        std::memcpy(raw, take(sizeof raw, what).begin(), sizeof raw);
        if (order_ != std::endian::native)
            std::ranges::reverse(raw);
        return std::bit_cast<Number>(raw);
    }

    [[noreturn]] void fail(const std::string& cause) const;
    /// "expected WHAT, found ...", where `found` is empty at the end of a line or of the file.
    [[noreturn]] void failExpecting(std::string_view what, std::string_view found) const;

private:
    void skipBlanks();
    void reportNowAndThen();

    const Source& source_;
    const char* position_;
    const char* end_;
    const char* reported_ = nullptr; ///< null if silent
    bool isBinary_ = false;
    std::endian order_ = std::endian::native;
};

/// The first line of a file that is neither blank nor a comment, in lower case and cut short, to recognise a format by.
std::string firstLine(std::string_view bytes, std::string_view commentMarks = {});

} // namespace residua
