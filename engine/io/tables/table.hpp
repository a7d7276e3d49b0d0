#pragma once

#include "engine/io/tables/fields.hpp"
#include "engine/io/tables/row_reader.hpp"
#include "engine/io/unclear_text.hpp"

#include <algorithm>

namespace residua {

/// A table with nothing in it, which is an error unless it is known to be a list of edges.
class NoRows : public InputError {
public:
    explicit NoRows(const std::string& file) : InputError(file, "the file holds no data, only headings or comments") {}
};

/// The layout of a CSV file or of any other text in rows and columns, as its first rows show it.
class Table {
public:
    /// The rows of `lists` may have any length, and a single name is no title there. Throws InputError if the file is
    /// not text or has no rows.
    explicit Table(const Source& source, bool lists = false);

    const Source& source() const { return source_; }
    /// A heading for each column, which is empty above row labels that have none. Empty if there is no header.
    const Row& header() const { return header_; }
    /// The rows above the data: titles, and then the header.
    const std::vector<Row>& top() const { return top_; }
    /// Whether the headings after the first are the labels in the first column, in any order.
    bool labelsMatchHeadings() const { return labelsMatchHeadings_; }
    /// The text below the header.
    std::string_view body() const { return body_; }
    /// The first rows of the body.
    const std::vector<Row>& sample() const { return sample_; }
    /// How many fields most of those have, and the longest.
    std::size_t columns() const { return columns_; }
    std::size_t widest() const { return std::ranges::max(sample_, {}, &Row::size).size(); }
    char separator() const { return separator_; }

    /// Whether more than half of the sample passes, so that one bad row is blamed and does not change the reading.
    template <class Test>
    bool mostRows(const Test& test) const {
        return 2 * std::ranges::count_if(sample_, test) > std::ssize(sample_);
    }
    /// Whether a column of the sample counts up by one, from 0 or 1.
    bool numbersRows(std::size_t column) const;

    RowReader rows(std::string_view part) const {
        return {source_, part, separator_, margin_, &doubtfulComments_, RuleLines::skipped};
    }
    /// The field of each of the body's rows in a column; its last, if the row is shorter.
    Row fieldsIn(std::size_t column) const;
    /// Counts the body's rows, but no further than `most`.
    std::size_t countRows(std::size_t most) const;
    /// The fields of the line that starts here, even if it has the mark of a comment.
    Row fieldsAt(const char* start) const;
    /// Of the parts that rows() has gone through.
    const std::set<const char*>& doubtfulComments() const { return doubtfulComments_.starts; }

    bool hasDecimalCommas() const { return allowsComma_; }
    /// A finite number, with the decimal mark that this table uses.
    double real(std::string_view field) const;
    /// Whether the sample has a complex number in a column from `first` up to but not including `end`.
    bool hasComplex(std::size_t first, std::size_t end) const;
    /// One part of a finite number that may be complex.
    double part(std::string_view field, bool imaginary) const;

    /// As --columns and a spreadsheet count: from 1, and with the empty columns on the left.
    std::size_t numberOf(std::size_t column) const { return margin_ + column + 1; }
    /// Its number, with its heading if it has one.
    std::string describe(std::size_t column) const;
    /// What has been passed over, in sentences: titles, doubtful comments, and those of the first `width` columns that
    /// are not `used`, which are listed after `others`.
    std::vector<std::string> notes(std::span<const std::size_t> used = {}, std::size_t width = 0,
                                   std::string_view others = "Not used") const;
    /// Blames the line of `where`, unless that is null.
    [[noreturn]] void ask(const char* where, UnclearText::Question question) const;

private:
    void takeSample();
    void findMargin();
    void findHeader(bool lists);
    void takeCommentAsHeader();
    void chooseDecimalMark();

    const Source& source_;
    char separator_ = ' ';
    std::size_t margin_ = 0; ///< empty columns on the left
    std::vector<Row> top_;
    Row header_;
    bool labelsMatchHeadings_ = false;
    std::string_view body_;
    std::vector<Row> sample_;
    std::vector<const char*> sampleStarts_;
    bool isSampleWhole_ = false;
    std::size_t columns_ = 0;
    bool allowsPoint_ = true;
    bool allowsComma_ = false;
    mutable DoubtfulComments doubtfulComments_;
};

/// Titles and the header lie within this many rows of the top.
constexpr std::size_t topRows = 12;

/// The separator that a first line such as "sep=;" declares, which is then taken off the text. Otherwise a tab if the
/// rows of numbers all have equally many; or the one that
/// makes numbers of most rows, or else the first that splits at least half of them, or in `lists` any of them.
char takeSeparator(const Source& source, std::string_view& text, bool lists, RuleLines rules = RuleLines::kept);

bool startsWithNumbers(const Row& row);
/// Whether a row has words in all of the columns where the rows below it have only numbers.
bool headsNumbers(const Row& row, std::span<const Row> below);

/// Whether the first row of data is 0,1 or 0,1,2 and so on, as is pandas' header for columns that have no names, and
/// the user has not said which it is.
bool mayStartWithColumnNumbers(const Table& table);
/// `as` is the likeliest format.
[[noreturn]] void askAboutColumnNumbers(const Table& table, std::string as);

} // namespace residua
