#include "engine/io/histories.hpp"

#include "engine/base/text.hpp"
#include "engine/io/file_bytes.hpp"
#include "engine/io/plain_text.hpp"
#include "engine/io/tables/table.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>

namespace residua {
namespace {

constexpr auto absent = std::string_view::npos;

bool mentions(std::string_view text, std::string_view words) {
    return std::ranges::any_of(split(words, ' '), [&](std::string_view word) { return text.find(word) != absent; });
}

/// Collects a file's histories within the limits.
class Histories {
public:
    explicit Histories(const Source& source) : source_(source) {}

    History& add(const char* where, std::string_view name) {
        if (std::ssize(all) == mostHistories)
            source_.fail(
                where, fmt::format("the limit is {} histories in a file; cut out those that you want", mostHistories));
        return all.emplace_back(validUtf8(name));
    }

    /// An iteration may be repeated, as at a restart.
    void put(std::vector<double>& values, std::int64_t iteration, double value, const char* where) {
        if (iteration + 1 < std::ssize(values))
            source_.fail(where, fmt::format("iteration {} follows iteration {}; tell the solves apart by a column "
                                            "named method",
                                            iteration, values.size() - 1));
        if (value < 0)
            source_.fail(where, "a residual's norm cannot be negative; if these are logarithms, save the norms");
        held_ += std::min<std::int64_t>(iteration, mostHistoryIterations) + 1 - std::ssize(values);
        if (held_ > mostHistoryIterations)
            source_.fail(where, fmt::format("the limit is {} iterations in a file", mostHistoryIterations));
        values.resize(iteration + 1, NAN);
        values.back() = value;
    }

    std::vector<History> all;

private:
    const Source& source_;
    std::int64_t held_ = 0;
};

void divideByFirst(History& history) {
    const auto first = std::ranges::find_if_not(history.residuals, [](double value) { return std::isnan(value); });
    if (first == history.residuals.end() || !std::isnormal(*first) || *first == 1)
        return;
    const double scale = *first;
    for (std::vector<double>* values : {&history.residuals, &history.trueResiduals})
        for (double& value : *values)
            value /= scale;
    history.notes.push_back(fmt::format("Its norms are divided by the first, {:.6g}.", scale));
}

/// A line of -ksp_monitor, -ksp_monitor_short or -ksp_monitor_true_residual.
struct MonitorLine {
    std::int64_t iteration;
    std::size_t depth; ///< an inner solver's lines are indented further
    double value;
    bool isRelative, isBound; ///< -ksp_monitor_short prints a bound in place of a tiny norm
};

std::optional<MonitorLine> monitorLine(std::string_view line) {
    const std::size_t mark = line.find(" KSP ");
    if (mark == absent || !mentions(line, "esidual resid"))
        return std::nullopt;
    std::string_view number = line.substr(0, mark); // a launcher may put a rank or a time before it
    number.remove_prefix(number.find_last_not_of("0123456789") + 1);
    const std::size_t ratio = line.find("||r(i)||/||b||"), norm = line.find(" norm ");
    const auto iteration = toInteger(number);
    if (!iteration || *iteration < 0 || norm == absent)
        return std::nullopt;
    std::string_view rest = trim(line.substr(ratio != absent ? line.rfind('|') + 1 : norm + 6));
    const bool isBound = rest.starts_with('<');
    rest = trim(rest.substr(isBound ? 1 : 0));
    const auto value = toReal(rest.substr(0, rest.find(' ')));
    if (!value)
        return std::nullopt;
    const std::size_t width = std::max<std::size_t>(3, number.size()); // PETSc prints %3d
    return MonitorLine{*iteration, mark - std::min(mark, width), *value, ratio != absent, isBound};
}

template <class Visit>
void forEachLine(std::string_view text, const Visit& visit) {
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n'), text.size() - 1);
        visit(text.substr(0, end + 1));
        text.remove_prefix(end + 1);
    }
}

/// That of the outermost solver; nothing if the text has no monitor's lines.
std::optional<std::size_t> monitorDepth(std::string_view text) {
    std::optional<std::size_t> depth;
    forEachLine(text, [&](std::string_view line) {
        if (const auto monitored = monitorLine(line))
            depth = std::min(depth.value_or(absent), monitored->depth);
    });
    return depth;
}

/// What follows `start` in a line, up to the next blank; empty if the line lacks it.
std::string_view wordAfter(std::string_view line, std::string_view start) {
    const std::size_t at = line.find(start);
    const std::string_view rest = at == absent ? "" : trim(line.substr(at + start.size()));
    return rest.substr(0, rest.find(' '));
}

std::vector<History> readMonitor(const Source& source, std::size_t depth) {
    constexpr std::string_view boundNote = "Its monitor prints no norm below 1e-11, so smaller ones are drawn at that.";
    Histories read(source);
    std::string_view announced, prefix;     // of the solver that is about to begin, and of the outermost
    std::optional<std::size_t> underNewton; // the depth of the solves of a Newton method that is at work
    forEachLine(source.bytes, [&](std::string_view line) {
        source.reportProgress(std::to_address(line.begin()));
        const auto monitored = monitorLine(line);
        if (const std::size_t mark = line.find(" SNES Function norm"); mark != absent && mark >= 3 && !underNewton)
            underNewton = mark - 1;
        if (monitored && monitored->depth == depth && underNewton != depth)
            underNewton.reset();
        if (monitored && (monitored->depth == depth || monitored->depth == underNewton)) {
            // With both monitors on, each iteration has two lines.
            if (read.all.empty() || !read.all.back().reason.empty() ||
                (monitored->iteration == 0 && monitored->isRelative == read.all.back().norm.empty()) ||
                monitored->iteration + 1 < std::ssize(read.all.back().residuals)) {
                read.add(std::to_address(line.begin()), "").norm = "monitored";
                prefix = announced;
            }
            History& history = read.all.back();
            if (monitored->isBound && history.notes.empty())
                history.notes.emplace_back(boundNote);
            if (monitored->isRelative)
                history.norm.clear();
            if (monitored->isRelative || !history.norm.empty())
                read.put(history.residuals, monitored->iteration, monitored->value, std::to_address(line.begin()));
        } else if (!read.all.empty() && read.all.back().reason.empty() &&
                   wordAfter(line, "Linear ") == (prefix.empty() ? "solve" : prefix)) {
            read.all.back().reason = validUtf8(wordAfter(line, " due to "));
        }
        announced = wordAfter(line, "Residual norms for ");
    });
    for (History& history : read.all)
        if (!history.norm.empty())
            divideByFirst(history);
    return std::move(read.all);
}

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
    if (const std::size_t mark = above.rfind('#'); header.empty() && mark != absent)
        header = table.fieldsAt(std::to_address(text.begin() + mark + 1));
    if (header.size() + 1 == table.columns() && !header.empty() && table.numbersRows(0) &&
        (header.size() > 1 || !table.header().empty()))
        header.insert(header.begin(), std::string_view());
    return header.size() == table.columns() || !table.header().empty() ? header : Row();
}

/// Whether one column with decimal commas has been taken for two: iterations would count up.
bool splitsDecimals(const Table& table) {
    const std::vector<Row>& rows = table.sample();
    std::size_t rises = 0;
    for (std::size_t k = 1; k < rows.size(); ++k)
        rises += toReal(rows[k].front()) > toReal(rows[k - 1].front()) ? 1 : 0;
    return table.separator() == ',' && table.widest() == 2 && 2 * rises + 1 < rows.size() &&
           std::ranges::all_of(rows, [](const Row& row) {
               return row.size() == 1 || (toInteger(row[0]) && row[1].find('.') == absent);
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
            else if (headsResiduals(heading))
                values.push_back(column);
            else if (!headsIterations(heading))
                others.push_back(column);
        }
        secondsEach = seconds && hasWord(headings[*seconds], "ms milliseconds") ? 1e-3 : 1;
        isHeaded = iteration && !values.empty();
        const bool isNumbered = headings.size() > 1 && !others.empty() && others.front() == 0 &&
                                table.mostRows([](const Row& row) { return isIndex(row.front()); });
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
    double secondsEach = 1; ///< the unit of the times
    bool isHeaded = false;  ///< by words for iterations and for residuals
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
    explicit HistoryTable(const Source& source) : table_(source), columns_(table_), read_(source) {
        if (const Row& first = table_.sample().front();
            table_.header().empty() && first.size() > 2 && table_.countRows(2) == 1) {
            takeSingleRow(first);
            return;
        }
        if (columns_.values.empty() || (!columns_.iteration && columns_.header.empty() && table_.widest() > 1))
            source.fail("this is no history: that has a column of residuals, or one of iterations and then one of "
                        "residuals for each curve, or is the output of -ksp_monitor");
        RowReader reader = table_.rows(table_.body());
        // No solve goes on from a residual of zero, but pandas heads a column so.
        if (Row heading; table_.widest() == 1 && table_.sample().size() > 1 && table_.sample()[0][0] == "0")
            reader.next(heading);
        for (Row row; reader.next(row); source.reportProgress(reader.position()))
            take(row, reader.rowStart());
    }

    std::vector<History> finish() && {
        const bool isOurs = columns_.names.size() == 2 && columns_.truth;
        for (std::size_t k = 0; k < read_.all.size(); ++k) {
            History& history = read_.all[k];
            const std::string& heading = columns_.headings[columns_.values[k % columns_.values.size()]];
            if (!isOurs)
                dropPadding(history);
            if (isOurs || headsRelative(heading) || history.residuals.empty())
                continue;
            if (!std::isnan(history.residuals.front()) || mentions(heading, "abs norm"))
                divideByFirst(history);
            else
                history.notes.emplace_back("It has no iteration 0, so its values are taken as relative already.");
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

    std::size_t groupOf(const Row& row, const char* where) {
        std::string names, name;
        for (const std::size_t column : columns_.names) {
            names += std::string(fieldOf(row, column)) + '\n';
            if (name.empty() || columns_.headings[column] != "run")
                name = textOf(fieldOf(row, column));
        }
        const std::size_t group = std::ranges::find(groups_, names, &Group::names) - groups_.begin();
        if (group < groups_.size())
            return group;
        groups_.push_back({names});
        for (const std::size_t column : columns_.values) {
            const std::string heading = columns_.values.size() > 1 ? textOf(fieldOf(columns_.header, column)) : "";
            read_.add(where, trim(fmt::format("{} {}", name, heading)));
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

    Table table_;
    HistoryColumns columns_;
    Histories read_;
    std::vector<Group> groups_;
};

} // namespace

std::vector<History> loadHistories(const std::string& path, TaskControl& control) {
    const FileBytes file(path, control);
    SharedBytes converted;
    Source source = plainText({.name = path, .bytes = file.view(), .control = control, .file = path}, converted);
    const std::optional<std::size_t> depth = monitorDepth(source.bytes);
    std::string declared;
    if (!depth && splitsDecimals(Table(source)))
        source.bytes = declared = fmt::format("sep=;{}", source.bytes);
    std::vector<History> histories = depth ? readMonitor(source, *depth) : HistoryTable(source).finish();
    if (histories.empty())
        source.fail("the file holds no residuals");
    return histories;
}

void refuseHistory(const Source& source) {
    constexpr std::size_t searchedBytes = 1 << 16;
    if (!source.options.columns.empty())
        return;
    if (!monitorDepth(source.bytes.substr(0, searchedBytes))) {
        const Table table(source);
        const HistoryColumns columns(table);
        const Row& first = table.sample().front();
        // Single letters head a matrix's entries too.
        if (!columns.isHeaded || columns.headings[*columns.iteration].size() < 2 ||
            columns.values.front() >= first.size() || !isNumber(first[columns.values.front()]))
            return;
    }
    source.fail("this is a history of residuals, not a problem; set it beside a problem's runs with --curve NAME=FILE, "
                "or drop it on the convergence chart");
}

} // namespace residua
