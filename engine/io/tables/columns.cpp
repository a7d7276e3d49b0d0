#include "engine/io/tables/columns.hpp"

#include "engine/base/text.hpp"
#include "engine/io/unicode.hpp"
#include "kernels/base/did_you_mean.hpp"

#include <fmt/ranges.h>

#include <ranges>

namespace residua {
namespace {

/// Any heading of `first` goes with any of `second`.
struct Partners {
    std::string_view first, second;
};
constexpr Partners edgeHeadings[] = {
    {"source src", "target targets dst dest destination sink"},
    {"from", "to"},
    {"origin", "dst dest destination"},
    {"tail", "head"},
    {"parent", "child children"},
    {"caller", "callee"},
    {"citing", "cited"},
    {"sender", "receiver recipient"},
    {"follower", "followee"},
    {"predecessor", "successor"},
    {"importer", "imported"},
    {"node1 vertex1 id1 nodea", "node2 vertex2 id2 nodeb"},
    {"level0", "level1"},
};
constexpr Partners indexHeadings[] = {{"row rows", "col cols column columns"}};
constexpr std::string_view valueHeadings = "value values val data entry weight";
/// A wider row is a matrix's, whose labels may be any words.
constexpr std::size_t mostHeadings = 144;

/// The columns that are headed by partners; failing that, by the halves of any two, as in "source,to".
std::vector<ColumnPair> pairsIn(const Row& header, std::span<const Partners> known) {
    if (header.size() >= mostHeadings)
        return {};
    std::vector<std::string> names(header.size());
    std::ranges::transform(header, names.begin(), bareName);
    const auto headed = [&](std::string_view words) {
        std::vector<std::size_t> columns;
        for (std::size_t column = 0; column < names.size(); ++column)
            if (isOneOf(names[column], words))
                columns.push_back(column);
        return columns;
    };
    std::vector<ColumnPair> pairs;
    std::set<std::size_t> firsts, seconds;
    for (const Partners& partners : known) {
        const auto first = headed(partners.first), second = headed(partners.second);
        // Of source_id and source_name, either goes only with its like.
        const auto lengthOfSuffix = [&](std::size_t column) { return header[column].size() - names[column].size(); };
        if (!first.empty() && !second.empty()) {
            const auto like = std::ranges::find(second, lengthOfSuffix(first.front()), lengthOfSuffix);
            pairs.push_back({first.front(), like != second.end() ? *like : second.front()});
            for (const std::size_t other : second)
                if (other != pairs.back()[1] && header[other] == header[pairs.back()[1]])
                    return {pairs.back(), {first.front(), other}};
        }
        firsts.insert(first.begin(), first.end());
        seconds.insert(second.begin(), second.end());
    }
    if (pairs.empty())
        for (const std::size_t first : firsts)
            for (const std::size_t second : seconds)
                pairs.push_back({first, second});
    return pairs;
}

std::optional<std::size_t> findHeading(const Row& header, std::string_view wanted) {
    auto found = std::ranges::find(header, wanted);
    if (found == header.end())
        found = std::ranges::find(header, lowercase(composed(wanted)),
                                  [](std::string_view heading) { return lowercase(composed(textOf(heading))); });
    return found == header.end() ? std::nullopt : std::optional<std::size_t>(found - header.begin());
}

bool areNumbers(const std::vector<std::string>& choices) {
    return std::ranges::all_of(choices, [](const std::string& choice) { return toInteger(choice).value_or(0) > 0; });
}

[[noreturn]] void askForEnds(const Table& table, const std::string& cause, const char* where = nullptr) {
    table.ask(where, {cause,
                      "name the two ends of an edge with --columns A,B, by heading or number; or give --as "
                      "adjacency-list if each row lists a vertex and its successors",
                      "edges"});
}

/// The only pair of columns that the header names, if it names any.
std::optional<ColumnPair> namedColumns(const Table& table, bool prefersIndices) {
    std::vector<ColumnPair> pairs = edgeColumnsIn(table.header());
    if (const auto indices = indexColumnsIn(table.header()); pairs.empty() || (prefersIndices && !indices.empty()))
        pairs = indices;
    if (pairs.size() > 1)
        table.ask(nullptr,
                  {fmt::format("the headings name columns {} and {}, but also {} and {}", table.describe(pairs[0][0]),
                               table.describe(pairs[0][1]), table.describe(pairs[1][0]), table.describe(pairs[1][1])),
                   "choose with --columns"});
    // R writes no heading at all above its row numbers.
    if (!pairs.empty() && table.columns() > table.header().size() && table.numbersRows(0))
        table.ask(nullptr, {"the rows have more fields than the header, and the first may number them",
                            "choose by number with --columns"});
    return pairs.empty() ? std::nullopt : std::optional(pairs.front());
}

/// The fields of one column of the sample.
struct Values {
    Row all;
    std::set<std::string_view> distinct;

    Values(const Table& table, std::size_t column) {
        for (const Row& row : table.sample())
            if (column < row.size() && !row[column].empty())
                all.push_back(row[column]);
        distinct.insert(all.begin(), all.end());
    }
    bool repeats() const { return distinct.size() < all.size(); }
    bool areNumbers() const { return 2 * std::ranges::count_if(all, isNumber) > std::ssize(all); }
    template <class... Others>
    std::ptrdiff_t countAmong(const Others&... others) const {
        return std::ranges::count_if(all,
                                     [&](std::string_view field) { return (others.distinct.contains(field) || ...); });
    }
};

/// Whether a further column could hold vertices as well as the first two, `from` and `to`, do.
bool rivalsEnds(const Table& table, const Values& from, const Values& to, std::size_t column) {
    const Values further(table, column);
    if (further.all.empty())
        return false;
    // The first column of an adjacency list, or one of labels, has each name once.
    if (!further.areNumbers())
        return from.areNumbers() != to.areNumbers() || !from.repeats() || to.countAmong(from) == 0 ||
               further.countAmong(from, to) > 0 || (from.areNumbers() && !further.repeats());
    if (!to.areNumbers())
        return false;
    if (!from.areNumbers())
        return true;
    const Row& header = table.header();
    if (!std::ranges::all_of(further.all, isIndex) || further.distinct.size() == 1 ||
        columnHeaded(header, "w weight count cost capacity length distance time") == column ||
        columnHeaded(header, valueHeadings) == column)
        return false;
    // Ends have vertices in common. A row's number, or a vertex of an adjacency list, comes only once.
    const std::ptrdiff_t ofEnds = to.countAmong(from), shared = further.countAmong(from, to);
    if (!from.repeats())
        return shared >= ofEnds && (shared > 0 || table.numbersRows(0));
    const std::ptrdiff_t ofOthers = std::min(further.countAmong(to), to.countAmong(further));
    return header.empty() ? ofEnds == 0 && 2 * ofOthers > std::ssize(to.all) : ofOthers > ofEnds;
}

} // namespace

std::string bareName(std::string_view heading) {
    std::string name = lowercase(heading);
    std::erase_if(name, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '.'; });
    for (const std::string_view suffix : {"id", "index", "name", "node", "vertex"})
        if (name.size() > suffix.size() && name.ends_with(suffix))
            name.resize(name.size() - suffix.size());
    return name;
}

std::vector<ColumnPair> edgeColumnsIn(const Row& header) {
    return pairsIn(header, edgeHeadings);
}

std::vector<ColumnPair> indexColumnsIn(const Row& header) {
    const auto i = columnHeaded(header, "i"), j = columnHeaded(header, "j");
    if (i && j && ((header.front().empty() ? 4 : 3) == header.size() || columnHeaded(header, valueHeadings)))
        return {{*i, *j}};
    return pairsIn(header, indexHeadings);
}

std::optional<std::size_t> columnHeaded(const Row& header, std::string_view words) {
    const auto found =
        std::ranges::find_if(header, [&](std::string_view heading) { return isOneOf(lowercase(heading), words); });
    return found == header.end() ? std::nullopt : std::optional<std::size_t>(found - header.begin());
}

bool hasChosenHeadings(const Row& row, const LoadOptions& options) {
    return !areNumbers(options.columns) && std::ranges::all_of(options.columns, [&](const std::string& choice) {
        return findHeading(row, choice) || (toInteger(choice).value_or(0) > 0 && row.size() > 1);
    });
}

std::vector<std::size_t> chosenColumns(const Table& table) {
    const std::vector<std::string>& choices = table.source().options.columns;
    const auto firstNumber = static_cast<std::int64_t>(table.numberOf(0));
    const auto lastNumber =
        static_cast<std::int64_t>(table.numberOf(std::max(table.widest(), table.header().size()) - 1));
    std::vector<std::size_t> columns;
    for (const std::string& choice : choices) {
        const std::int64_t number = toInteger(choice).value_or(0);
        const bool isColumn = number >= firstNumber && number <= lastNumber;
        const auto headed = findHeading(table.header(), choice);
        if (!headed && !isColumn) {
            const Row& firstRow = table.header().empty() ? table.sample().front() : table.header();
            if (findHeading(firstRow, choice) && number == 0 && table.source().options.header != false)
                continue; // another of the choices kept this row from being the header
            table.ask(nullptr, {fmt::format("there is no column {}", excerpt(choice)),
                                fmt::format("--columns takes headings, or numbers from {} to {}.{}", firstNumber,
                                            lastNumber, didYouMean(choice, {firstRow.begin(), firstRow.end()}))});
        }
        const std::size_t column = isColumn && (!headed || areNumbers(choices)) ? number - firstNumber : *headed;
        if (std::ranges::count(columns, column) > 0)
            table.ask(nullptr,
                      {fmt::format("column {} is chosen twice", table.describe(column)), "--columns takes each once"});
        columns.push_back(column);
    }
    return columns;
}

std::size_t firstDataColumn(const Table& table) {
    // Two empty headings stand above the row and the column of a stacked matrix.
    const Row& header = table.header();
    return header.size() > 1 && header[0].empty() && !header[1].empty() ? 1 : 0;
}

bool startsWithIds(const Table& table) {
    return columnHeaded(table.header(), "id index no nr edge edge_id") == firstDataColumn(table);
}

bool listsByBlanks(const Table& table, ColumnPair ends) {
    const auto hasBlank = [](std::string_view field) { return field.find(' ') != std::string_view::npos; };
    const Values from(table, ends[0]), to(table, ends[1]);
    std::set<std::string_view> words;
    for (const std::string_view field : to.all) {
        if (itemsIn(field).size() > 1)
            return false;
        if (hasBlank(field))
            std::ranges::copy_if(itemsIn(field, true), std::inserter(words, words.end()), &std::string_view::size);
    }
    const auto hasWord = [&](std::size_t column) {
        return std::ranges::any_of(table.fieldsIn(column), [&](std::string_view name) { return words.contains(name); });
    };
    return !words.empty() && std::ranges::none_of(from.all, hasBlank) && std::ranges::any_of(ends, hasWord);
}

ColumnPair endColumns(const Table& table) {
    if (const auto chosen = chosenColumns(table); chosen.size() >= 2)
        return {chosen[0], chosen[1]};
    if (const auto named = namedColumns(table, false))
        return *named;
    const std::size_t first = firstDataColumn(table);
    if (table.mostRows([&](const Row& row) { return row.size() > first + 2 && isArrow(row[first + 1]); }))
        return {first, first + 1};
    if (table.mostRows([](const Row& row) {
            return row.front().ends_with(':') || row.front().find(": ") != std::string_view::npos;
        }))
        table.ask(nullptr,
                  {"the rows start with a name and a colon, as those of an adjacency list do",
                   "give --as adjacency-list, or --columns 1,2 if the colon is part of the name", "adjacency-list"});
    if (table.mostRows([](const Row& row) { return row.size() > 2 && row[2].starts_with('{'); }))
        return {0, 1};
    if (table.columns() > first + 2 && startsWithIds(table))
        askForEnds(table, fmt::format("column {} may number the rows", table.describe(first)));
    const auto isLabelAHeading = [&](const Row& row) {
        return !row.front().empty() && !isNumber(row.front()) && std::ranges::count(table.header(), row.front()) > 0;
    };
    if (first == 1 && table.mostRows(isLabelAHeading))
        askForEnds(table, "the rows' labels are headings too, but the table is no square of numbers");
    const Values from(table, first), to(table, first + 1);
    for (std::size_t column = first + 2; column < table.columns(); ++column)
        if (rivalsEnds(table, from, to, column))
            askForEnds(table, fmt::format("column {} could hold vertices too, and no headings say which two do",
                                          table.describe(column)));
    return {first, first + 1};
}

std::array<std::size_t, 3> tripletColumns(const Table& table) {
    const std::vector<std::size_t> chosen = chosenColumns(table);
    if (chosen.size() == 3)
        return {chosen[0], chosen[1], chosen[2]};
    const std::size_t first = firstDataColumn(table);
    const auto named = chosen.size() == 2 ? ColumnPair{chosen[0], chosen[1]} : namedColumns(table, true);
    const auto [row, column] = named.value_or(ColumnPair{first, first + 1});
    const Row& header = table.header();
    const bool hasFourNumbers = table.columns() == first + 4;
    if (hasFourNumbers && (!named || columnHeaded(header, "im imag imaginary")))
        table.ask(table.body().begin(),
                  {"if each line has a row, a column and two parts of a complex value, write that as 1+2i, or save the "
                   "matrix in Matrix Market's format",
                   "otherwise name the row, the column and the value with --columns A,B,C, or give --as dense",
                   "triplets"});
    const auto headed = columnHeaded(header, valueHeadings);
    if (headed && named)
        return {row, column, *headed};
    if (std::max(named ? header.size() : 0, table.columns()) > first + 3)
        table.ask(nullptr, {"there are more than three columns, and no headings say which are row, col and value",
                            "name them with --columns A,B,C", "triplets"});
    if (headed && *headed < first + 2)
        return {*headed == first ? first + 1 : first, first + 2, *headed};
    std::size_t value = first;
    while (value == row || value == column)
        ++value;
    return {row, column, value};
}

} // namespace residua
