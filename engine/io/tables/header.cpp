// Finds where a table's data start, and what its columns are called.

#include "engine/base/text.hpp"
#include "engine/io/tables/columns.hpp"
#include "engine/io/unicode.hpp"

#include <fmt/format.h>

#include <ranges>
#include <unordered_set>

namespace residua {
namespace {

/// Whether the rows are those of a square matrix, each with one of the `headings` as its label. `isWhole` tells that no
/// more rows follow.
bool areLabelledBy(std::span<const std::string_view> headings, std::span<const Row> rows, bool isWhole) {
    if (headings.size() < 2 || rows.empty() ||
        (isWhole ? rows.size() != headings.size() : rows.size() > headings.size()))
        return false;
    std::unordered_set<std::string> unused;
    for (const std::string_view heading : headings)
        unused.insert(composed(heading));
    const auto fits = [&](const Row& row) {
        return unused.erase(composed(row.front())) == 1 && row.size() <= headings.size() + 1;
    };
    std::size_t cells = 0, marks = 0;
    for (const Row& row : rows)
        for (const std::string_view cell : row | std::views::drop(1)) {
            ++cells;
            marks += marksEdge(cell) || resemblesNumber(cell) ? 1 : 0;
        }
    return std::ranges::all_of(rows, fits) && 2 * marks > cells;
}

/// pandas and R leave the heading above the row labels empty. Numbers beside it must count up, or it is a row of data
/// that lacks its first value.
bool hasEmptyCorner(const Row& row, std::span<const Row> below) {
    if (row.size() < 2 || !row.front().empty() || below.front().front().empty())
        return false;
    const std::span headings = std::span(row).subspan(1);
    return !std::ranges::all_of(headings, isNumber) || countsUp(headings);
}

bool areColumnNumbers(const Row& row, std::size_t columns) {
    std::size_t next = 0;
    return row.size() >= 2 && row.size() == columns &&
           std::ranges::all_of(row, [&](std::string_view field) { return field == std::to_string(next++); });
}

/// Whether the rows start with names, or with numbers such as 1.0, and so were not written as a row of 0,1 was.
bool areWrittenUnlikeIntegers(std::span<const Row> rows) {
    bool hasProof = false;
    for (const Row& row : rows)
        for (const std::string_view field : row | std::views::take(2)) {
            if (field.find_first_not_of("-0123456789") == std::string_view::npos)
                return false;
            hasProof = hasProof || isIndex(field) || !resemblesNumber(field);
        }
    return hasProof && rows.size() > 1;
}

bool isCell(std::string_view field) {
    return marksEdge(field).has_value();
}

/// Whether the rows are those of an adjacency matrix of marks that has no labels.
bool areMarks(std::span<const Row> rows) {
    const auto hasOnlyCells = [](const Row& row) { return std::ranges::all_of(row, isCell); };
    const auto hasInnerMark = [](const Row& row) { return std::ranges::any_of(row | std::views::drop(1), isMark); };
    return std::ranges::all_of(rows, hasOnlyCells) && std::ranges::any_of(rows, hasInnerMark);
}

/// Such as MATLAB's "1.0e+03 *", above numbers that it has scaled and rounded.
bool isCommonFactor(const Row& row) {
    return row.size() <= 2 && row.back().ends_with('*') && isDigit(row.front().empty() ? ' ' : row.front().front());
}

/// What a row near the top turns out to be.
enum class Role { unknown, header, matrixHeader, matrixHeaderWithNoCorner };

} // namespace

bool headsNumbers(const Row& row, std::span<const Row> below) {
    bool hasNumberColumn = false;
    for (std::size_t column = 0; column < below.front().size(); ++column) {
        const auto hasNumber = [&](const Row& other) { return column < other.size() && isNumber(other[column]); };
        if (!std::ranges::all_of(below, hasNumber))
            continue;
        if (column < row.size() && resemblesNumber(row[column]))
            return false;
        hasNumberColumn = hasNumberColumn || column < row.size();
    }
    return hasNumberColumn;
}

bool mayStartWithColumnNumbers(const Table& table) {
    return !table.source().options.header && table.header().empty() && table.sample().size() > 1 &&
           areColumnNumbers(table.sample().front(), table.columns());
}

void askAboutColumnNumbers(const Table& table, std::string as) {
    table.ask(table.sample().front().front().begin(),
              {"this line may be column numbers or data", "give --header yes to skip it, or --header no to read it",
               std::move(as)});
}

void Table::findHeader(bool lists) {
    const LoadOptions& options = source_.options;
    const std::size_t searched = std::min(topRows, sample_.size());
    std::size_t titles = 0;
    const auto hasColumns = [](const Row& row) { return row.size() > 1; };
    if (!lists && std::ranges::any_of(sample_ | std::views::drop(sample_.size() / 2), hasColumns))
        while (titles + 1 < searched && sample_[titles].size() == 1 && !isNumber(sample_[titles].front()))
            ++titles;

    bool isBelowData = false;
    const auto roleOf = [&](std::size_t k) {
        if (k < titles && areColumnNumbers(sample_[titles], columns_))
            return Role::unknown;
        const Row& row = sample_[k];
        const std::span below = std::span(sample_).subspan(k + 1);
        if (areMarks(below) && std::ranges::all_of(row, isCell) && std::ranges::any_of(row, isMark))
            return Role::unknown;
        if (areMarks(below) && row.size() == below.size() && std::ranges::none_of(row, isCell))
            return Role::header;
        if (!lists && (!isNumber(row.front()) || options.header == true) &&
            areLabelledBy(std::span(row).subspan(1), below, isSampleWhole_))
            return Role::matrixHeader;
        if (!lists && areLabelledBy(row, below, isSampleWhole_) && columns_ == row.size() + 1)
            return Role::matrixHeaderWithNoCorner;
        const bool isAboveData = below.size() > k - std::min(k, titles) && !isBelowData;
        if (k == titles && areColumnNumbers(row, columns_) && areWrittenUnlikeIntegers(below))
            return Role::header;
        return hasChosenHeadings(row, options) || namesColumns(row) ||
                       (isAboveData && ((k == titles && hasEmptyCorner(row, below)) || headsNumbers(row, below)))
                   ? Role::header
                   : Role::unknown;
    };
    Role role = Role::unknown;
    std::size_t at = 0;
    for (; options.header != false && at < searched; ++at) {
        const Row& row = sample_[at];
        role = roleOf(at);
        if (role != Role::unknown || startsWithNumbers(row) || (row.size() == 1 && isNumber(row.front())))
            break;
        isBelowData = isBelowData || (row.size() > 2 && row.size() == columns_ && isNumber(row.back()));
    }
    if (role == Role::unknown && options.header == true) {
        role = Role::header;
        at = titles;
    }

    const std::size_t first = role == Role::unknown ? titles : at + 1;
    if (first == sample_.size())
        throw NoRows(source_.name);
    top_.assign(sample_.begin(), sample_.begin() + static_cast<std::ptrdiff_t>(first));
    if (const auto factor = std::ranges::find_if(top_, isCommonFactor); factor != top_.end())
        source_.fail(factor->front().begin(), "this is a common factor, as MATLAB prints above numbers that it has "
                                              "rounded; save them with writematrix or save -ascii");
    body_ = {sampleStarts_[first], body_.end()};
    if (first > 0)
        takeSample();
    if (role == Role::unknown) {
        takeCommentAsHeader();
        return;
    }
    header_ = top_.back();
    labelsMatchHeadings_ = role != Role::header;
    if (role == Role::matrixHeaderWithNoCorner)
        header_.insert(header_.begin(), std::string_view());
}

/// NumPy and SNAP write the header as a comment. It counts if it names the columns, and has a heading for each.
void Table::takeCommentAsHeader() {
    const std::string_view above = trim({source_.bytes.begin(), body_.begin()});
    const std::string_view line = trim(above.substr(above.rfind('\n') + 1));
    const std::size_t words = line.find_first_not_of("#% \t");
    if (source_.options.header == false || words == 0 || words == std::string_view::npos)
        return;
    const Row row = fieldsAt(line.data() + words);
    if (row.size() == columns_ && (namesColumns(row) || hasChosenHeadings(row, source_.options))) {
        header_ = row;
        doubtfulComments_.starts.erase(line.data());
    }
}

} // namespace residua
