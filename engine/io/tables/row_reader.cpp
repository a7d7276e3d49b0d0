#include "engine/io/tables/row_reader.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"

#include <algorithm>
#include <array>

namespace residua {
namespace {

/// A spreadsheet's mark of a failed formula is no comment: skipping it would lose a row unnoticed.
bool startsComment(std::string_view text) {
    constexpr std::string_view failures[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
    const auto isFailure = [&](std::string_view failure) { return text.starts_with(failure); };
    return text.starts_with('%') || (text.starts_with('#') && std::ranges::none_of(failures, isFailure));
}

/// Whether the first line is a rule of Markdown or of a database's shell. A single dash is a cell of an adjacency
/// matrix.
bool startsRule(std::string_view text) {
    constexpr auto none = std::string_view::npos;
    const auto isDrawn = [](char c) {
        return c == '-' || c == '=' || c == '+' || c == '|' || c == ':' || c == ',' || c == ';' || c == '\r' ||
               isBlank(c);
    };
    const std::string_view line(text.begin(), std::ranges::find_if_not(text, isDrawn));
    return (line.size() == text.size() || text[line.size()] == '\n') &&
           std::ranges::any_of(std::array{"--", "===", "|-", ":-"},
                               [&](const char* run) { return line.find(run) != none; });
}

} // namespace

RowReader::RowReader(const Source& source, std::string_view text, char separator, std::size_t margin,
                     DoubtfulComments* doubtful, RuleLines rules)
    : source_(source), position_(text.data()), end_(text.data() + text.size()), separator_(separator), margin_(margin),
      doubtful_(doubtful), rules_(rules) {}

bool RowReader::next(Row& row) {
    row.clear();
    while (row.empty() && position_ != end_) {
        rowStart_ = position_;
        separators_ = 0;
        skipPadding();
        if (position_ != end_ && (*position_ == '#' || *position_ == '%') && skipComment())
            continue;
        if (rules_ == RuleLines::skipped && startsRule({position_, end_})) {
            skipLine();
            continue;
        }
        for (std::size_t column = 0; position_ != end_ && *position_ != '\n'; ++column) {
            const std::string_view text = field();
            if (separator_ == ' ' && (text == "#" || text == "%"))
                break;
            if (column >= margin_ || !text.empty() || !row.empty())
                row.push_back(text);
            if (separator_ != ' ' && position_ != end_ && *position_ == separator_) {
                ++position_;
                ++separators_;
            }
            skipPadding();
        }
        skipLine();
        while (!row.empty() && row.back().empty())
            row.pop_back();
    }
    return !row.empty();
}

bool RowReader::nextIfWellQuoted(Row& row) {
    try {
        return next(row);
    } catch (const InputError&) {
        return false;
    }
}

bool RowReader::skipComment() {
    if (!startsComment({position_, end_}))
        return false;
    const bool isDoubtful =
        end_ - position_ > 1 && !isSpace(position_[1]) && position_[1] != '#' && position_[1] != '%';
    if (isDoubtful && source_.options.comments == false)
        return false;
    if (isDoubtful && doubtful_ != nullptr) {
        const std::lock_guard lock(doubtful_->mutex);
        doubtful_->starts.insert(position_);
    }
    skipLine();
    return true;
}

void RowReader::skipPadding() {
    while (position_ != end_ && isBlank(*position_) && (*position_ != '\t' || separator_ != '\t'))
        ++position_;
}

void RowReader::skipLine() {
    position_ = std::find(position_, end_, '\n');
    if (position_ != end_)
        ++position_;
}

bool RowReader::atSeparator() const {
    return position_ == end_ || *position_ == '\n' ||
           (separator_ == ' ' ? isBlank(*position_) : *position_ == separator_);
}

std::string_view RowReader::field() {
    if (*position_ == '"')
        return quotedField();
    const char* begin = position_;
    position_ = separator_ == ' '
                    ? std::find_if(begin, end_, [](char c) { return isSpace(c); })
                    : std::find_if(begin, end_, [own = separator_](char c) { return c == own || c == '\n'; });
    return trim({begin, position_});
}

std::string_view RowReader::quotedField() {
    const char* open = position_;
    const char* close = std::find(open + 1, end_, '"');
    while (end_ - close > 1 && close[1] == '"')
        close = std::find(close + 2, end_, '"');
    if (close == end_)
        source_.fail(open, "a quotation mark is never closed; the file may be cut short");
    for (position_ = close + 1; !atSeparator();)
        ++position_;
    // With more text after the closing mark, the marks are part of the field.
    return trim({close + 1, position_}).empty() ? trim({open + 1, close}) : trim({open, position_});
}

std::string textOf(std::string_view field) {
    std::string text;
    for (std::size_t k = 0; k < field.size(); k += field.substr(k).starts_with("\"\"") ? 2 : 1)
        text += field[k];
    return text;
}

} // namespace residua
