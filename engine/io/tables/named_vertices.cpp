#include "engine/io/tables/named_vertices.hpp"

#include "engine/base/text.hpp"
#include "engine/io/tables/columns.hpp"
#include "engine/io/tables/readings.hpp"

#include <fmt/ranges.h>

#include <ranges>
#include <unordered_map>

namespace residua {
namespace {

void noteNamesAlike(Input& input, TaskControl& control) {
    std::unordered_map<std::string, const std::string*> spellings;
    for (const std::string& name : input.graph->names) {
        if (spellings.size() % (1 << 16) == 0)
            control.report("Comparing the names", -1);
        if (const auto [other, isNew] = spellings.emplace(lowercase(name), &name); !isNew && *other->second != name) {
            input.notes.push_back(fmt::format("{} and {} differ only in letter case, and are two vertices.",
                                              excerpt(*other->second), excerpt(name)));
            return;
        }
    }
}

} // namespace

NamedVertices::NamedVertices(const Table& table, std::vector<std::size_t> ends)
    : table_(table), ends_(std::move(ends)), graph_(table.source()) {}

void NamedVertices::forEachRow(const std::function<void(const Row&)>& take) {
    RowReader reader = table_.rows(table_.body());
    for (Row row; reader.next(row);) {
        if (rows_ % (1 << 14) == 0)
            table_.source().reportProgress(reader.position());
        if (row == table_.header()) {
            ++repeatedHeaders_;
            continue;
        }
        take(row);
        if (rows_++ == 0)
            verticesOfFirstRow_ = graph_.vertices();
    }
}

Index NamedVertices::vertex(std::string_view field) {
    const Index vertex =
        field.find('"') == std::string_view::npos ? graph_.vertex(field) : graph_.vertex(textOf(field));
    isFirstRowTouched_ = isFirstRowTouched_ || vertex < verticesOfFirstRow_;
    return vertex;
}

Row NamedVertices::namesIn(const Row& row) const {
    Row names = ends_.empty() ? row : Row();
    for (const std::size_t column : ends_)
        if (column < row.size())
            names.push_back(row[column]);
    return names;
}

std::ptrdiff_t NamedVertices::countVertices(const Row& names) const {
    return std::ranges::count_if(names, [&](std::string_view name) { return graph_.find(textOf(name)).has_value(); });
}

/// No name in a title or a header comes again as a vertex.
void NamedVertices::checkTop() const {
    const LoadOptions& options = table_.source().options;
    const Row& header = table_.header();
    const bool headsWeights = namesColumns(header) && header.size() > 2 && headsNumbers(header, table_.sample());
    if (options.header || hasChosenHeadings(header, options))
        return;
    const std::ptrdiff_t inHeader = headsWeights ? 0 : countVertices(namesIn(header));
    if (inHeader > 0 && inHeader == std::ssize(namesIn(header)))
        throw HeaderIsAnEdge();
    if (inHeader > 0)
        table_.ask(header.front().begin(), {"this line looks like a header, but one of its names is a vertex",
                                            "give --header yes if it is one, or --header no if it is an edge"});
    // A title in words may mention vertices, but seldom has a row's shape.
    std::vector<Row> above = table_.top();
    std::erase_if(above, [&](const Row& row) {
        return row == header || row.size() == 1 || (!ends_.empty() && row.size() != table_.columns());
    });
    if (above.size() > 1 || (!above.empty() && countVertices(namesIn(above.front())) > 0))
        table_.ask(above.front().front().begin(), {"this line looks like an edge, but a header follows it",
                                                   "give --header yes to skip all above the data, or --header no to "
                                                   "read every line as an edge"});
}

/// Pairs such as "(1, 2)" and NetworkX's attributes are no names, least of all the pieces that a separator cuts.
void NamedVertices::checkBrackets() const {
    if (!table_.source().options.columns.empty())
        return;
    const auto startsWithPiece = [&](const Row& row) {
        const std::string_view name = namesIn(row).front();
        return name.find_first_of("([") == 0 && name.find_first_of(")]") == std::string_view::npos;
    };
    if (table_.mostRows(startsWithPiece))
        table_.ask(table_.body().begin(), {"the rows start with a bracket that the separator cuts in two",
                                           "write the names without brackets or in quotes, or give --columns A,B"});
    for (const Row& row : table_.sample())
        if (table_.separator() == ' ' && row.size() > 1 && (row[1] == "{}" || row[1].starts_with("{'")))
            table_.source().fail(row[1].begin(), "attributes follow a single name, as in NetworkX's multiline "
                                                 "adjacency list; save the graph with write_edgelist or write_adjlist");
}

/// Of the words that stand for an empty field or no unit, a few are a vertex if edges both enter and leave it.
void NamedVertices::checkForMissingValues() const {
    if (ends_.empty() || !table_.source().options.columns.empty())
        return;
    for (const std::string_view word :
         {"NULL", "null", "\\N", "NA", "<NA>", "#N/A", "NaN", "nan", "None", "(null)", "N/A", "n/a", "-", "[-]"}) {
        if (!graph_.find(word))
            continue;
        const char* first = nullptr;
        bool leaves = false, enters = false;
        for (const Row& row : table_.sample())
            if (const Row names = namesIn(row); names.front() == word || names.back() == word) {
                first = first != nullptr ? first : row.front().begin();
                leaves = leaves || names.back() != word;
                enters = enters || names.front() != word;
            }
        const bool mayBeName = word == "NA" || word == "None" || word == "nan" || word == "-";
        if (first != nullptr && (!mayBeName || !leaves || !enters))
            table_.ask(first, {fmt::format("{} may stand for no vertex", excerpt(word)),
                               "if it does, delete such lines; if it is a name, give --columns A,B", "edges"});
    }
}

/// A field such as "b;c" or "b c" is no name if it lists other vertices.
void NamedVertices::checkTargets() const {
    if (ends_.empty() || !table_.source().options.columns.empty())
        return;
    const bool byBlanks = listsByBlanks(table_, {ends_[0], ends_[1]});
    for (const Row& row : table_.sample())
        if (const Row items = itemsIn(namesIn(row).back(), byBlanks);
            items != Row{namesIn(row).back()} && countVertices(items) > 0)
            table_.ask(row.front().begin(),
                       {fmt::format("{} may be a list of vertices", excerpt(namesIn(row).back())),
                        "give --as adjacency-list if it is, or --columns A,B if it is one name", "adjacency-list"});
}

/// Nor does one in a header whose words are unknown.
void NamedVertices::checkFirstRow() const {
    const Row& row = table_.sample().front();
    const Row names = namesIn(row);
    if (table_.source().options.header || !table_.header().empty() || rows_ < 2 || isFirstRowTouched_ ||
        std::ranges::any_of(names, isNumber) || std::ranges::any_of(row, isArrow) ||
        (!ends_.empty() && (verticesOfFirstRow_ < 2 || std::ranges::any_of(row, isNumber))))
        return;
    const std::string byHeading = ends_.empty() ? "" : " or name its --columns";
    table_.ask(row.front().begin(),
               {fmt::format("{} may be a heading, since no other line has this line's names", excerpt(names.front())),
                fmt::format("if it is, give --header yes{}; if it is a vertex, --header no", byHeading)});
}

/// Words above numbers, under a header, may be the columns' units.
void NamedVertices::checkForUnits() const {
    const std::span rows(table_.sample());
    if (table_.source().options.columns.empty() && !table_.header().empty() && !ends_.empty() && rows.size() > 2 &&
        !isFirstRowTouched_ && headsNumbers(rows.front(), rows.subspan(1)))
        table_.ask(rows.front().front().begin(),
                   {"this line may give the columns' units",
                    "if it does, delete it; if it is an edge, give --columns A,B", "edges"});
}

/// A line such as "#a,b" that has the shape of a row may be one, unless it is a remark above the data.
void NamedVertices::checkComments() const {
    if (table_.source().options.comments)
        return;
    for (const char* start : table_.doubtfulComments()) {
        const Row row = table_.fieldsAt(start), names = namesIn(row);
        if (!ends_.empty() && (names.size() < 2 || row.size() > table_.widest()))
            continue;
        const auto isMarked = [](std::string_view name) { return name.starts_with('#') || name.starts_with('%'); };
        const bool isAboveHeader = !table_.header().empty() && start < table_.header().back().begin();
        const bool hasNames = countVertices(names) > 0 || std::ranges::count_if(names, isMarked) > 1;
        if (!isAboveHeader && (hasNames || start > table_.body().begin() || !table_.header().empty()))
            table_.ask(start,
                       {fmt::format("this line starts with {:?} as a comment does, but has the shape of a row", *start),
                        "give --comments no if such lines are rows, or --comments yes to skip them"});
    }
}

Input NamedVertices::finish() {
    checkComments();
    checkTop();
    checkBrackets();
    checkTargets();
    checkForMissingValues();
    checkFirstRow();
    checkForUnits();
    Input input = graph_.finish();
    if (repeatedHeaders_ > 0)
        input.notes.push_back(fmt::format("Skipped: {} repeating the header.", counted(repeatedHeaders_, "line")));
    noteNamesAlike(input, table_.source().control);
    return input;
}

} // namespace residua
