#include "engine/io/histories.hpp"

#include "engine/base/text.hpp"
#include "engine/io/file_bytes.hpp"
#include "engine/io/plain_text.hpp"
#include "engine/io/tables/table.hpp"

#include <fmt/format.h>

#include <cmath>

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
    bool isRelative;
};

std::optional<MonitorLine> monitorLine(std::string_view line) {
    const std::size_t mark = line.find(" KSP ");
    if (mark == absent || !mentions(line, "esidual resid"))
        return std::nullopt;
    const std::string_view number = trim(line.substr(0, mark));
    const std::size_t ratio = line.find("||r(i)||/||b||"), norm = line.find(" norm ");
    const auto iteration = toInteger(number);
    if (!iteration || *iteration < 0 || norm == absent)
        return std::nullopt;
    std::string_view rest = trim(line.substr(ratio != absent ? line.rfind('|') + 1 : norm + 6));
    rest = trim(rest.substr(rest.starts_with('<') ? 1 : 0));
    const auto value = toReal(rest.substr(0, rest.find(' ')));
    if (!value)
        return std::nullopt;
    const std::size_t width = std::max<std::size_t>(3, number.size()); // PETSc prints %3d
    return MonitorLine{*iteration, mark - std::min(mark, width), *value, ratio != absent};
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

std::vector<History> readMonitor(const Source& source, std::size_t depth) {
    Histories read(source);
    forEachLine(source.bytes, [&](std::string_view line) {
        source.reportProgress(line.data());
        const auto monitored = monitorLine(line);
        if (monitored && monitored->depth == depth) {
            // With both monitors on, each iteration has two lines.
            if (read.all.empty() || monitored->iteration + 1 < std::ssize(read.all.back().residuals))
                read.add(line.data(), "").norm = "monitored";
            History& history = read.all.back();
            if (monitored->isRelative)
                history.norm.clear();
            if (monitored->isRelative || !history.norm.empty())
                read.put(history.residuals, monitored->iteration, monitored->value, line.data());
        } else if (const std::size_t cause = line.find(" due to ");
                   cause != absent && trim(line).starts_with("Linear ") && !read.all.empty()) {
            // An inner solver's comes before the outer one's, or has another count.
            const std::vector<std::string_view> words = split(trim(line.substr(cause + 8)), ' ');
            if (toInteger(words.back()) == std::ssize(read.all.back().residuals) - 1)
                read.all.back().reason = validUtf8(words.front());
        }
    });
    for (History& history : read.all)
        if (!history.norm.empty())
            divideByFirst(history);
    return std::move(read.all);
}

bool headsIterations(const std::string& heading) {
    return isOneOf(heading, "it its iter iters step steps k n i") || heading.starts_with("iteration");
}

bool headsResiduals(const std::string& heading) {
    return mentions(heading, "resid relres rnorm resnorm resvec res_ _res |r") || isOneOf(heading, "r res norm");
}

/// What the columns of a table of histories hold.
struct HistoryColumns {
    explicit HistoryColumns(const Table& table) {
        for (const std::string_view heading : table.header())
            headings.push_back(lowercase(heading));
        headings.resize(std::max(headings.size(), table.widest()));
        std::vector<std::size_t> others;
        for (std::size_t column = 0; column < headings.size(); ++column) {
            const std::string& heading = headings[column];
            if (headsIterations(heading) && (!iteration || headings[*iteration].size() < heading.size()))
                iteration = column;
            else if (isOneOf(heading, "run method solver name"))
                names.push_back(column);
            else if (isOneOf(heading, "time seconds time_s") || heading == "time (s)")
                seconds = column;
            else if (headsResiduals(heading))
                values.push_back(column);
            else if (!headsIterations(heading))
                others.push_back(column);
        }
        isHeaded = iteration && !values.empty();
        if (!iteration && headings.size() > 1 && !others.empty() && others.front() == 0 &&
            table.mostRows([](const Row& row) { return isIndex(row.front()); })) {
            iteration = 0;
            others.erase(others.begin());
        }
        if (values.empty())
            values = others;
        if (values.size() == 2 && mentions(headings[values[1]], "true") && !mentions(headings[values[0]], "true")) {
            truth = values.back();
            values.pop_back();
        }
    }

    std::vector<std::string> headings; ///< in lower case
    std::optional<std::size_t> iteration, truth, seconds;
    std::vector<std::size_t> names, values;
    bool isHeaded = false; ///< by words for iterations and for residuals
};

class HistoryTable {
public:
    explicit HistoryTable(const Source& source) : table_(source), columns_(table_), read_(source) {
        if (columns_.values.empty() || (!columns_.iteration && table_.header().empty() && table_.widest() > 1))
            source.fail("this is no history: that has a column of residuals, or one of iterations and then one of "
                        "residuals for each curve, or is the output of -ksp_monitor");
        RowReader reader = table_.rows(table_.body());
        for (Row row; reader.next(row); source.reportProgress(reader.position()))
            take(row, reader.rowStart());
    }

    std::vector<History> finish() && {
        const bool isOurs = columns_.names.size() == 2 && columns_.truth;
        for (std::size_t k = 0; k < read_.all.size(); ++k) {
            History& history = read_.all[k];
            const std::string& heading = columns_.headings[columns_.values[k % columns_.values.size()]];
            if (isOurs || mentions(heading, "rel /") || history.residuals.empty())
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
            const std::string heading = columns_.values.size() > 1 ? textOf(fieldOf(table_.header(), column)) : "";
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
            if (const std::string_view field = fieldOf(row, column); !field.empty())
                read_.put(history.residuals, iteration, numberOf(field), where);
            if (const std::string_view field = fieldOf(row, columns_.truth); !field.empty())
                read_.put(history.trueResiduals, iteration, numberOf(field), where);
            if (const std::string_view field = fieldOf(row, columns_.seconds); !field.empty())
                history.seconds = std::max(history.seconds, table_.real(field));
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
    const Source source = plainText({.name = path, .bytes = file.view(), .control = control, .file = path}, converted);
    const std::optional<std::size_t> depth = monitorDepth(source.bytes);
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
