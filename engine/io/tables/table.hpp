#pragma once

#include "engine/io/source.hpp"
#include "engine/model/input_error.hpp"

namespace residua {

/// A table with nothing in it, which is an error unless it is known to be a list of edges.
class NoRows : public InputError {
public:
    explicit NoRows(const std::string& file) : InputError(file, "the file holds no data, only headings or comments") {}
};

/// A row's fields, pointing into the file: trimmed, without their quotes, and with no empty ones at the end.
using Row = std::vector<std::string_view>;

/// Splits text into rows, skipping blank rows and lines that start with # or %.
class RowReader {
public:
    /// A blank as the separator stands for any run of blanks and tabs. The first `margin` fields are dropped.
    RowReader(const Source& source, std::string_view text, char separator, std::size_t margin = 0);

    /// False at the end.
    bool next(Row& row);
    /// Where the last row began.
    const char* rowStart() const { return rowStart_; }
    const char* position() const { return position_; }
    /// Comment lines whose mark is joined to a word, as that of a name such as #tag would be.
    std::int64_t doubtfulComments() const { return doubtfulComments_; }

private:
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
    const char* rowStart_ = nullptr;
    std::int64_t doubtfulComments_ = 0;
};

/// The layout of a CSV file or of any other text in rows and columns, as its first rows show it.
class Table {
public:
    /// Throws InputError if the file is not text or has no rows.
    explicit Table(const Source& source);

    const Source& source() const { return source_; }
    /// In lower case; empty if the table has none.
    const std::vector<std::string>& header() const { return header_; }
    /// The text below the header.
    std::string_view body() const { return body_; }
    /// The first rows of the body.
    const std::vector<Row>& sample() const { return sample_; }
    std::size_t columns() const { return sample_.front().size(); }
    bool isSeparatedByBlanks() const { return separator_ == ' '; }
    const std::vector<std::string>& notes() const { return notes_; }

    RowReader rows(std::string_view part) const { return {source_, part, separator_, margin_}; }
    /// Counts the body's rows, but no further than `most`.
    std::size_t countRows(std::size_t most) const;

    /// The columns that the header names as an edge's two ends, or as an entry's row and column.
    std::optional<std::array<std::size_t, 2>> edgeColumns() const;
    std::optional<std::array<std::size_t, 2>> indexColumns() const;

    /// A finite number, with the decimal mark that this table uses.
    double real(std::string_view field) const;

private:
    void chooseSeparator(std::string_view text);
    void takeSample(std::string_view text);
    void findHeader();
    void chooseDecimalMark();

    const Source& source_;
    char separator_ = ' ';
    std::size_t margin_ = 0; ///< empty columns on the left, and a column of row labels
    std::vector<std::string> header_;
    std::string_view body_;
    std::vector<Row> sample_;
    std::vector<const char*> sampleStarts_;
    bool allowsPoint_ = true;
    bool allowsComma_ = false;
    std::vector<std::string> notes_;
};

/// Whether a field is a number, with a decimal point or a decimal comma.
bool isNumber(std::string_view field);

/// The three things that a table can be.
Input edgesOf(const Table& table);
Input tripletsOf(const Table& table);
Input denseMatrixOf(const Table& table);

} // namespace residua
