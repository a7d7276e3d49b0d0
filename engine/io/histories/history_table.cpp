// A table of residuals, as a spreadsheet, R, pandas, NumPy, MATLAB or Residua writes it.

#include "engine/base/text.hpp"
#include "engine/io/histories/parts.hpp"
#include "engine/io/tables/table.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <map>
#include <set>

namespace residua::histories {
namespace {

/// Whether one of the heading's runs of letters is among the words.
bool hasWord(std::string heading, std::string_view words) {
    std::ranges::replace_if(heading, [](char c) { return c < 'a' || c > 'z'; }, ' ');
    return std::ranges::any_of(split(heading, ' '),
                               [&](std::string_view word) { return !word.empty() && isOneOf(word, words); });
}

bool headsResiduals(const std::string& heading) {
    return mentions(heading, "resid relres rnorm resnorm resvec res_ _res |r") || isOneOf(heading, "r res norm");
}

bool headsIterations(const std::string& heading) {
    return isOneOf(heading, "it step steps k n i") ||
           (hasWord(heading, "its iter iters niter iteration iterations") && !headsResiduals(heading));
}

bool headsRelative(const std::string& heading) {
    return mentions(heading, "rel /") && !mentions(heading, "relax");
}

/// With that of R, which has no heading for its rows' numbers, and that of NumPy, which is a comment.
Row headerOf(const Table& table) {
    Row header = table.header().empty() && !table.top().empty() ? table.top().back() : table.header();
    const std::string_view text = table.source().bytes;
    const std::string_view above = text.substr(0, table.sample().front().front().begin() - text.begin());
    if (const std::size_t mark = above.rfind('#'); header.empty() && mark != std::string_view::npos)
        header = table.fieldsAt(std::to_address(text.begin() + mark + 1));
    if (header.size() + 1 == table.columns() && !header.empty() && table.numbersRows(0) &&
        (header.size() > 1 || !table.header().empty()))
        header.insert(header.begin(), std::string_view());
    return header.size() == table.columns() || !table.header().empty() ? header : Row();
}

/// How often the sample's first column steps in that direction.
template <class Compare>
std::size_t countSteps(const Table& table, Compare direction) {
    const std::vector<Row>& rows = table.sample();
    std::size_t steps = 0;
    for (std::size_t k = 1; k < rows.size(); ++k)
        steps += direction(toReal(rows[k].front()), toReal(rows[k - 1].front())) ? 1 : 0;
    return steps;
}

/// Whether one column with decimal commas has been taken for two: iterations would count up.
bool splitsDecimals(const Table& table) {
    const std::vector<Row>& rows = table.sample();
    const std::size_t rises = countSteps(table, std::greater());
    return table.separator() == ',' && table.widest() == 2 && 2 * rises + 1 < rows.size() &&
           std::ranges::all_of(rows, [](const Row& row) {
               return row.size() == 1 || (toInteger(row[0]) && row[1].find('.') == std::string_view::npos);
           });
}

/// Words or bare digits, and so neither residuals nor times.
bool holdsLabels(const Table& table, std::size_t column) {
    return std::ranges::all_of(table.sample(), [&](const Row& row) {
        return column >= row.size() || !isNumber(row[column]) || std::ranges::all_of(row[column], isDigit);
    });
}

/// What the columns of a table of histories hold.
struct HistoryColumns {
    explicit HistoryColumns(const Table& table) : header(headerOf(table)) {
        for (const std::string_view heading : header)
            headings.push_back(lowercase(heading));
        headings.resize(std::max(headings.size(), table.widest()));
        std::vector<std::size_t> others;
        for (std::size_t column = 0; column < headings.size(); ++column) {
            const std::string& heading = headings[column];
            if (hasWord(heading, "time seconds elapsed") && !headsResiduals(heading))
                seconds = column;
            else if (headsIterations(heading) && (!iteration || headings[*iteration].size() < heading.size()))
                iteration = column;
            else if (isOneOf(heading, "run method solver name"))
                names.push_back(column);
            else if (isOneOf(heading, "preconditioner precond pc problem matrix case") && holdsLabels(table, column))
                qualifiers.push_back(column);
            else if (headsResiduals(heading))
                values.push_back(column);
            else if (!headsIterations(heading))
                others.push_back(column);
        }
        secondsEach = seconds && hasWord(headings[*seconds], "ms milliseconds") ? 1e-3 : 1;
        isHeaded = iteration && !values.empty();
        const bool isNumbered = headings.size() > 1 && !others.empty() && others.front() == 0 &&
                                table.mostRows([](const Row& row) { return isIndex(row.front()); }) &&
                                countSteps(table, std::less()) <= countSteps(table, std::greater());
        // R and pandas number the rows in a column with no heading, R from 1.
        const bool hasRowNumbers =
            isNumbered && !header.empty() && headings[0].empty() && (iteration || table.numbersRows(0));
        if (isNumbered && (hasRowNumbers || !iteration))
            others.erase(others.begin());
        if (isNumbered && !hasRowNumbers && !iteration)
            iteration = 0;
        if (values.empty())
            values = others;
        else if (const auto isRelative = [&](std::size_t column) { return headsRelative(headings[column]); };
                 values.size() == 2 && std::ranges::count_if(values, isRelative) == 1 &&
                 !mentions(headings[values[0]] + headings[values[1]], "true"))
            std::erase_if(values, std::not_fn(isRelative)); // the other is the same curve, undivided
        if (values.size() == 2 && mentions(headings[values[1]], "true") && !mentions(headings[values[0]], "true")) {
            truth = values.back();
            values.pop_back();
        }
    }

    Row header;
    std::vector<std::string> headings; ///< in lower case
    std::optional<std::size_t> iteration, truth, seconds;
    std::vector<std::size_t> names, values;
    std::vector<std::size_t> qualifiers; ///< names too, if the others do not tell the solves apart
    double secondsEach = 1;              ///< the unit of the times
    bool isHeaded = false;               ///< by words for iterations and for residuals
};

/// An array that was made too long for its solve ends in zeros, or in NaNs that no growth has led to.
void dropPadding(History& history) {
    std::vector<double>& values = history.residuals;
    const auto isValue = [](double value) { return value != 0 && !std::isnan(value); };
    const auto first = std::ranges::find_if(values, isValue);
    if (first == values.end())
        return;
    const auto end = std::find_if(values.rbegin(), values.rend(), isValue).base();
    const bool areZeros = values.end() - end > 1 && *end == 0 && end[1] == 0;
    const bool areUnused = end != values.end() && std::isnan(*end) && end[-1] < *first;
    if (!areZeros && !areUnused)
        return;
    history.notes.push_back(fmt::format("The {} after iteration {} are taken as padding.", areZeros ? "zeros" : "NaNs",
                                        end - values.begin() - 1));
    values.erase(end, values.end());
}

class HistoryTable {
public:
    explicit HistoryTable(const Table& table) : table_(table), columns_(table), read_(table.source()) {
        const Source& source = table.source();
        if (const Row& first = table_.sample().front();
            table_.header().empty() && first.size() > 2 && table_.countRows(2) == 1) {
            takeSingleRow(first);
            return;
        }
        if (columns_.values.empty() || (!columns_.iteration && columns_.header.empty() && table_.widest() > 1))
            source.fail("this is no history: that has a column of residuals, or one of iterations and then one of "
                        "residuals for each curve, or is the output of -ksp_monitor");
        addQualifiersToNames();
        RowReader reader = table_.rows(table_.body());
        // No solve goes on from a residual of zero, but pandas heads a column so.
        if (Row heading; table_.widest() == 1 && table_.sample().size() > 1 && table_.sample()[0][0] == "0")
            reader.next(heading);
        for (Row row; reader.next(row); source.reportProgress(reader.position()))
            take(row, reader.rowStart());
    }

    std::vector<History> finish() && {
        const bool isOurs = columns_.names.size() == 2 && columns_.headings[0] == "run" &&
                            columns_.headings[1] == "method" && columns_.truth;
        for (std::size_t k = 0; k < read_.all.size(); ++k) {
            History& history = read_.all[k];
            const std::string& heading = columns_.headings[columns_.values[k % columns_.values.size()]];
            if (!isOurs)
                dropPadding(history);
            if (isOurs || headsRelative(heading) || history.residuals.empty())
                continue;
            if (!std::isnan(history.residuals.front()) || mentions(heading, "abs norm resvec"))
                divideByFirst(history);
            else
                history.notes.emplace_back("It has no iteration 0, so its values are taken as relative already. Under "
                                           "the heading \"residual norm\" they would be divided by the first.");
        }
        std::erase_if(read_.all, [](const History& history) { return history.residuals.empty(); });
        return std::move(read_.all);
    }

private:
    /// The rows that share their names, and so their histories.
    struct Group {
        std::string names;
        std::int64_t rows = 0;
    };

    static std::string_view fieldOf(const Row& row, std::optional<std::size_t> column) {
        return column && *column < row.size() ? row[*column] : std::string_view();
    }

    /// Empty for a cell that is marked as having no value.
    static std::string_view valueIn(const Row& row, std::optional<std::size_t> column) {
        const std::string_view field = fieldOf(row, column);
        return field == "NA" || field == "N/A" || field == "#N/A" || field == "-" ? std::string_view() : field;
    }

    /// As MATLAB writes a row vector.
    void takeSingleRow(const Row& row) {
        columns_.values = {0};
        History& history = read_.add(std::to_address(row.front().begin()), "");
        for (const std::string_view field : row)
            read_.put(history.residuals, std::ssize(history.residuals), numberOf(field),
                      std::to_address(field.begin()));
    }

    /// A solve that blows up prints inf or nan.
    double numberOf(std::string_view field) const {
        const std::optional<double> plain = toReal(field);
        return plain && !std::isfinite(*plain) ? *plain : table_.real(field);
    }

    std::string namesIn(const Row& row) const {
        std::string names;
        for (const std::size_t column : columns_.names)
            names += std::string(fieldOf(row, column)) + '\n';
        return names;
    }

    /// Those that change where the iterations under one name start again.
    void addQualifiersToNames() {
        if (columns_.qualifiers.empty())
            return;
        std::set<std::size_t> names(columns_.names.begin(), columns_.names.end());
        std::map<std::string, Row> lastRows;
        RowReader reader = table_.rows(table_.body());
        for (Row row; std::ssize(lastRows) <= mostHistories && reader.next(row);) {
            Row& last = lastRows.try_emplace(namesIn(row), row).first->second;
            if (toReal(fieldOf(row, columns_.iteration)) <= toReal(fieldOf(last, columns_.iteration)))
                for (const std::size_t column : columns_.qualifiers)
                    if (fieldOf(row, column) != fieldOf(last, column))
                        names.insert(column);
            last = row;
        }
        columns_.names.assign(names.begin(), names.end());
    }

    std::size_t groupOf(const Row& row, const char* where) {
        const std::string names = namesIn(row);
        const std::size_t group = std::ranges::find(groups_, names, &Group::names) - groups_.begin();
        if (group < groups_.size())
            return group;
        groups_.push_back({names});
        std::string name, run;
        for (const std::size_t column : columns_.names)
            (columns_.headings[column] == "run" ? run : name) += textOf(fieldOf(row, column)) + ' ';
        for (const std::size_t column : columns_.values) {
            const std::string heading = columns_.values.size() > 1 ? textOf(fieldOf(columns_.header, column)) : "";
            read_.add(where, trim(fmt::format("{} {}", trim(trim(name).empty() ? run : name), heading)));
        }
        return group;
    }

    void take(const Row& row, const char* where) {
        const std::size_t group = groupOf(row, where);
        std::int64_t iteration = groups_[group].rows++;
        if (columns_.iteration) {
            const std::string_view field = fieldOf(row, columns_.iteration);
            if (!isIndex(field))
                table_.source().fail(where, excerpt(field) + " is not the number of an iteration");
            iteration = std::llround(std::min<double>(table_.real(field), mostHistoryIterations));
        }
        for (std::size_t k = group * columns_.values.size(); const std::size_t column : columns_.values) {
            History& history = read_.all[k++];
            if (const std::string_view field = valueIn(row, column); !field.empty())
                read_.put(history.residuals, iteration, numberOf(field), where);
            if (const std::string_view field = valueIn(row, columns_.truth); !field.empty())
                read_.put(history.trueResiduals, iteration, numberOf(field), where);
            if (const std::string_view field = valueIn(row, columns_.seconds);
                !field.empty() && !valueIn(row, column).empty())
                history.seconds = std::max(history.seconds, table_.real(field) * columns_.secondsEach);
        }
    }

    const Table& table_;
    HistoryColumns columns_;
    Histories read_;
    std::vector<Group> groups_;
};

} // namespace

bool isHeadedAsHistory(const Source& source) {
    const Table table(source);
    const HistoryColumns columns(table);
    const Row& first = table.sample().front();
    // Single letters head a matrix's entries too.
    return columns.isHeaded && columns.headings[*columns.iteration].size() >= 2 &&
           columns.values.front() < first.size() && isNumber(first[columns.values.front()]);
}

std::vector<History> readTable(const Source& source) {
    const Table table(source);
    if (!splitsDecimals(table))
        return HistoryTable(table).finish();
    const std::string text = fmt::format("sep=;{}", source.bytes);
    Source declared = source;
    declared.bytes = text;
    return HistoryTable(Table(declared)).finish();
}

} // namespace residua::histories
