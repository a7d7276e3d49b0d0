#include "engine/io/tables/table.hpp"

#include "engine/base/text.hpp"
#include "engine/io/tables/columns.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <map>

namespace residua {
namespace {

constexpr std::size_t sampleRows = 200;
constexpr std::size_t sampleFields = 100'000;
constexpr auto none = std::string_view::npos;

/// Whether 1,234 or 1.234 might mean more than a thousand.
bool couldGroupThousands(std::string_view number) {
    if (number.starts_with('-'))
        number.remove_prefix(1);
    const std::size_t mark = number.find_first_of(",.");
    return mark >= 1 && mark <= 3 && number.size() == mark + 4 && number.front() != '0' &&
           std::ranges::all_of(number.substr(mark + 1), isDigit);
}

/// Whether all points may group thousands, and one column has such a number beside a plain one, as 5.510 beside 950.
bool mayHaveGroupingPoints(std::span<const Row> rows) {
    std::set<std::size_t> grouped, plain;
    for (const Row& row : rows)
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string_view field = row[column];
            const std::optional<double> number = toReal(field);
            if (!number)
                continue;
            const bool hasPoint = field.find('.') != none;
            if (hasPoint ? !couldGroupThousands(field) : std::abs(*number) >= 1000)
                return false;
            if (hasPoint || std::abs(*number) >= 10)
                (hasPoint ? grouped : plain).insert(column);
        }
    return std::ranges::any_of(grouped, [&](std::size_t column) { return plain.contains(column); });
}

std::size_t indentOf(const Row& row) {
    return std::ranges::find_if_not(row, &std::string_view::empty) - row.begin();
}

/// Whether the text starts with numbers in a bracket that holds all other brackets, as no name such as [1] does.
bool isPrintedArray(std::string_view text) {
    if (text.starts_with("array(") || text.starts_with("matrix("))
        text.remove_prefix(text.find('(') + 1);
    const std::size_t first = text.find_first_not_of("[ -.");
    if (!text.starts_with('[') || first == none || !isDigit(text[first]))
        return false;
    std::size_t end = 1;
    for (int depth = 1; depth > 0 && end < text.size(); ++end)
        depth += text[end] == '[' ? 1 : text[end] == ']' ? -1 : 0;
    return text.find_first_of("[\n", end) == none;
}

/// Without the last line of a database's shell, such as "(6 rows)" or "6 rows in set (0.01 sec)".
std::string_view withoutRowCount(std::string_view text) {
    const std::size_t start = text.rfind('\n', text.find_last_not_of(" \t\r\n")) + 1;
    const std::vector<std::string_view> words = split(trim(text.substr(start, 100)), ' ');
    const bool isEnclosed = words.front().starts_with('(');
    const bool isCount =
        words.size() > 1 && toInteger(words[0].substr(isEnclosed ? 1 : 0)) &&
        (words.size() == 2 ? isEnclosed && isOneOf(words[1], "row) rows)")
                           : isOneOf(words[1], "row rows") && isOneOf(words[2], "in affected) selected."));
    return isCount ? text.substr(0, start) : text;
}

} // namespace

bool startsWithNumbers(const Row& row) {
    const std::size_t first = indentOf(row);
    return row.size() - first >= 2 && isNumber(row[first]) && isNumber(row[first + 1]);
}

char takeSeparator(const Source& source, std::string_view& text, bool lists, RuleLines rules) {
    if (lowercase(text.substr(0, 4)) == "sep=" && text.size() > 5) {
        const char declared = text[4];
        text.remove_prefix(5);
        return declared;
    }
    std::size_t mostNumeric = 0;
    std::optional<char> numeric, splitting;
    for (const char candidate : {'\t', ';', ',', '|', ' '}) {
        RowReader reader(source, text, candidate, 0, nullptr, rules);
        std::size_t rows = 0, splitRows = 0, paddedRows = 0, numericRows = 0, fields = 0;
        std::set<std::size_t> widths; // from the first row of numbers on
        bool blanksSplitToo = false;
        for (Row row; rows < sampleRows && fields < sampleFields && reader.nextIfWellQuoted(row); ++rows) {
            // NetworkX appends attributes in braces, with commas between them.
            splitRows += row.size() >= 2 && row.front().find(" {") == none ? 1 : 0;
            // Where a column has ended before the first, it leaves empty cells. But "1," may be a whole number.
            const bool mayBeWhole = candidate == ',' && row[0].find('.') == none && toInteger(row[0]);
            paddedRows += row.size() == 1 && reader.cells() > 1 && !mayBeWhole ? 1 : 0;
            numericRows += startsWithNumbers(row) ? 1 : 0;
            if (numericRows > 0)
                widths.insert(reader.cells());
            const std::size_t blank = row[0].find(' ');
            blanksSplitToo = blanksSplitToo || (blank != none && isNumber(row[0].substr(0, blank)));
            fields += row.size();
        }
        // Two tabs in a grid hold an empty cell. As mere blanks they would move the next value into its column.
        if (candidate == '\t' && widths.size() == 1 && !blanksSplitToo)
            return candidate;
        if (numericRows > mostNumeric && 2 * numericRows >= rows) {
            mostNumeric = numericRows;
            numeric = candidate;
        }
        if (!splitting && splitRows > 0 && (lists || 2 * (splitRows + paddedRows) >= rows))
            splitting = candidate;
    }
    return numeric.value_or(splitting.value_or(';'));
}

Table::Table(const Source& source, bool lists) : source_(source), body_(withoutRowCount(source.bytes)) {
    if (body_.substr(0, 4096).find('\0') != none)
        source.fail("this is not text, nor a binary format that Residua reads; UTF-16 with no byte order mark needs "
                    "--encoding utf-16le");
    if (trim(body_.substr(0, 256)).starts_with("<?xml") || lowercase(body_.substr(0, 9)) == "<!doctype")
        source.fail("this is an XML or HTML document of a kind that Residua does not read");
    if (isPrintedArray(trim(body_.substr(0, 4096))))
        source.fail("the numbers are in brackets, as NumPy prints an array that it has rounded and perhaps shortened; "
                    "save it with numpy.savetxt or numpy.save, or write one row on each line with no brackets");
    separator_ = takeSeparator(source, body_, lists, RuleLines::skipped);
    takeSample();
    findMargin();
    findHeader(lists);
    chooseDecimalMark();
}

void Table::takeSample() {
    sample_.clear();
    sampleStarts_.clear();
    RowReader reader = rows(body_);
    std::size_t fields = 0;
    std::map<std::size_t, std::size_t, std::greater<>> rowsOfWidth;
    Row row;
    while (reader.next(row) && sample_.size() < (fields < sampleFields ? sampleRows : topRows)) {
        fields += row.size();
        ++rowsOfWidth[row.size()];
        sample_.push_back(row);
        sampleStarts_.push_back(reader.rowStart());
    }
    isSampleWhole_ = row.empty();
    if (sample_.empty() && !source_.options.comments && doubtfulComments().size() > 1)
        ask(*doubtfulComments().begin(), {"every line starts with # or %, as a comment does",
                                          "if they are rows, give --comments no; if not, --comments yes"});
    if (sample_.empty())
        throw NoRows(source_.name);
    columns_ = std::ranges::max_element(rowsOfWidth, {}, [](const auto& entry) { return entry.second; })->first;
}

/// A table may start further right than a spreadsheet's first column.
void Table::findMargin() {
    const std::size_t margin = std::min(indentOf(sample_.back()), indentOf(sample_[sample_.size() / 2]));
    const auto reachesIn = [&](const Row& row) { return indentOf(row) < margin && row.size() > margin; };
    if (margin == 0 || std::ranges::any_of(sample_, reachesIn))
        return;
    margin_ = margin;
    takeSample();
}

void Table::chooseDecimalMark() {
    bool hasPoint = false, hasComma = false, hasCertainComma = false;
    for (const Row& row : sample_)
        for (const std::string_view field : row)
            if (field.find_first_of(".,") != none && isNumber(field)) {
                const bool isComma = field.find(',') != none;
                (isComma ? hasComma : hasPoint) = true;
                hasCertainComma = hasCertainComma || (isComma && !couldGroupThousands(field));
            }
    allowsComma_ = !hasPoint && (hasCertainComma || separator_ == ';');
    allowsPoint_ = !(allowsComma_ && hasComma) && (separator_ != ';' || !mayHaveGroupingPoints(sample_));
}

bool Table::numbersRows(std::size_t column) const {
    Row fields;
    for (const Row& row : sample_)
        fields.push_back(column < row.size() ? row[column] : std::string_view());
    return countsUp(fields);
}

Row Table::fieldsIn(std::size_t column) const {
    Row fields;
    RowReader reader = rows(body_);
    for (Row row; reader.next(row); source_.reportProgress(reader.position()))
        fields.push_back(row[std::min(column, row.size() - 1)]);
    return fields;
}

std::size_t Table::countRows(std::size_t most) const {
    RowReader reader = rows(body_);
    std::size_t count = 0;
    for (Row row; count < most && reader.next(row); ++count)
        source_.reportProgress(reader.position());
    return count;
}

Row Table::fieldsAt(const char* start) const {
    Source uncommented = source_;
    uncommented.options.comments = false;
    Row row;
    if (!RowReader(uncommented, {start, std::find(start, source_.bytes.end(), '\n')}, separator_).nextIfWellQuoted(row))
        row.clear();
    return row;
}

double Table::real(std::string_view field) const {
    if (!allowsPoint_ && field.find('.') != none)
        source_.fail(field.begin(),
                     excerpt(field) +
                         (allowsComma_ ? " has a point, but the numbers above have decimal commas"
                                       : " has a point that may group thousands, as it does where semicolons separate "
                                         "fields; save the numbers ungrouped, or with commas between the fields"));
    std::optional<double> value = toReal(field);
    if (!value && allowsComma_)
        value = numberIn(field);
    if (!value || !std::isfinite(*value))
        source_.fail(field.begin(), whyNotReal(field, "a number"));
    return *value;
}

bool Table::hasComplex(std::size_t first, std::size_t end) const {
    for (const Row& row : sample_)
        for (std::size_t column = first; column < std::min(end, row.size()); ++column)
            if (toComplex(row[column]))
                return true;
    return false;
}

double Table::part(std::string_view field, bool imaginary) const {
    if (const auto parts = toComplex(field); parts && std::isfinite((*parts)[0]) && std::isfinite((*parts)[1]))
        return (*parts)[imaginary ? 1 : 0];
    return imaginary ? 0 : real(field);
}

std::string Table::describe(std::size_t column) const {
    const bool hasHeading = column < header_.size() && !header_[column].empty();
    return fmt::format("{}{}", numberOf(column), hasHeading ? " (" + excerpt(header_[column]) + ")" : "");
}

std::vector<std::string> Table::notes(std::span<const std::size_t> used, std::size_t width,
                                      std::string_view others) const {
    std::vector<std::string> notes;
    const bool isPlainHeader = top_.size() == 1 && (labelsMatchHeadings_ || namesColumns(header_));
    if (!top_.empty() && !isPlainHeader)
        notes.push_back(fmt::format("The data start on line {}; what is above is read as a heading.",
                                    source_.lineOf(body_.begin())));
    if (const auto& skipped = doubtfulComments(); !skipped.empty())
        notes.push_back(fmt::format("Skipped as comments: {} starting with # or %, from line {} on.",
                                    counted(std::ssize(skipped), "line"), source_.lineOf(*skipped.begin())));

    constexpr std::size_t mostListed = 6;
    std::vector<std::string> unused;
    for (std::size_t column = 0; column < width && unused.size() <= mostListed; ++column)
        if (std::ranges::count(used, column) == 0)
            unused.push_back(unused.size() < mostListed ? describe(column) : "…");
    if (!unused.empty())
        notes.push_back(fmt::format("{}: column{} {}.", others, unused.size() > 1 ? "s" : "", fmt::join(unused, ", ")));
    return notes;
}

void Table::ask(const char* where, UnclearText::Question question) const {
    throw UnclearText(source_.name, where != nullptr ? source_.lineOf(where) : 0, std::move(question));
}

} // namespace residua
