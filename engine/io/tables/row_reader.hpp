#pragma once

#include "engine/io/source.hpp"

#include <mutex>
#include <set>

namespace residua {

/// A row's fields, pointing into the file: trimmed, without their quotes, and with no empty ones at the end.
using Row = std::vector<std::string_view>;

/// Where the comments start whose mark is joined to a word, as that of a name such as #tag would be.
struct DoubtfulComments {
    std::mutex mutex;
    std::set<const char*> starts;
};

/// Whether lines that only draw a table, such as |---|---|, are rows.
enum class RuleLines { kept, skipped };

/// Splits text into rows, skipping blank rows and lines that start with # or %.
class RowReader {
public:
    /// A blank as the separator stands for any run of blanks and tabs. Up to `margin` empty fields at the start of a
    /// row are dropped.
    RowReader(const Source& source, std::string_view text, char separator, std::size_t margin = 0,
              DoubtfulComments* doubtful = nullptr, RuleLines rules = RuleLines::kept);

    /// False at the end.
    bool next(Row& row);
    /// The same, but a quotation mark that is never closed is the end too: at the wrong separator or in a comment, a
    /// closing mark can look like an opening one.
    bool nextIfWellQuoted(Row& row);
    /// Where the last row began.
    const char* rowStart() const { return rowStart_; }
    /// How many cells the last row had, with the empty ones that it has lost. Not for a blank as the separator.
    std::size_t cells() const { return separators_ + 1; }
    const char* position() const { return position_; }

private:
    bool skipComment();
    void skipPadding();
    void skipLine();
    bool atSeparator() const;
    std::string_view field();
    std::string_view quotedField();

    const Source& source_;
    const char* position_;
    const char* end_;
    char separator_;
    std::size_t margin_;
    DoubtfulComments* doubtful_;
    RuleLines rules_;
    const char* rowStart_ = nullptr;
    std::size_t separators_ = 0;
};

/// A field as it was before it was quoted: each doubled quotation mark is one.
std::string textOf(std::string_view field);

} // namespace residua
