// The guesses of release 0.1.0 about a table, wrong ones too. They must never change. Its refusals are left out, since
// no study holds a table that it refused.

#include "engine/study/migration/first_tables.hpp"

#include "engine/base/text.hpp"
#include "engine/io/graphs/graph_builder.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/tables/columns.hpp"
#include "engine/io/tables/readings.hpp"
#include "engine/study/migration/first_rules.hpp"

#include <cmath>

namespace residua::migration {
namespace {

std::optional<ColumnPair> findColumns(const Row& headings, std::string_view firsts, std::string_view seconds) {
    const auto find = [&](std::string_view list) {
        const auto isListed = [&](std::string_view heading) { return isOneOf(bareName(heading), list); };
        return static_cast<std::size_t>(std::ranges::find_if(headings, isListed) - headings.begin());
    };
    const ColumnPair columns{find(firsts), find(seconds)};
    return std::ranges::max(columns) < headings.size() ? std::optional(columns) : std::nullopt;
}

std::optional<ColumnPair> edgeColumns(const Row& headings) {
    return findColumns(
        headings,
        "source src from origin tail parent caller citing sender follower predecessor node1 vertex1 id1 nodea",
        "target dst dest destination to head child callee cited receiver recipient followee successor sink node2 "
        "vertex2 id2 nodeb");
}

std::optional<ColumnPair> indexColumns(const Row& headings) {
    return findColumns(headings, "row rows", "col cols column columns");
}

class FirstTable {
public:
    explicit FirstTable(const Source& source) : source_(source), body_(source.bytes) {
        separator_ = takeSeparator(source, body_, false);
        takeSample();
        const auto indent = [](const Row& row) {
            return static_cast<std::size_t>(std::ranges::find_if_not(row, &std::string_view::empty) - row.begin());
        };
        const std::size_t margin = std::min(indent(sample_.back()), indent(sample_[sample_.size() / 2]));
        if (std::ranges::none_of(sample_, [&](const Row& row) { return indent(row) < margin && row.size() > margin; }))
            margin_ = margin;
        takeSample();
        findHeader();
    }

    /// The one of readEdgeList, readTriplets and readDenseText that it guessed.
    Reader guessReader() const {
        const bool wantsMatrix = source_.wanted == InputKind::matrix, wantsGraph = source_.wanted == InputKind::graph;
        const std::size_t columns = sample_.front().size();
        const auto countRows = [&](const auto& test) { return std::ranges::count_if(sample_, test); };
        const bool isNumeric =
            2 * countRows([](const Row& row) { return std::ranges::all_of(row, isNumber); }) > std::ssize(sample_);
        if (namedIndices())
            return header_.size() > 2 ? readTriplets : readEdgeList;
        if (edgeColumns(header_))
            return wantsMatrix && isNumeric && columns == 3 ? readTriplets : readEdgeList;
        if (!isNumeric)
            return readEdgeList;

        std::size_t rows = 0;
        forEachRow([&](const Row&, const char*) { return ++rows <= std::max<std::size_t>(columns, 4); });
        const bool isSquare = rows == columns;
        const auto indexed =
            countRows([](const Row& row) { return row.size() > 1 && isOldIndex(row[0]) && isOldIndex(row[1]); });
        const bool hasIndices = isSquare ? indexed == std::ssize(sample_) : 2 * indexed > std::ssize(sample_);
        if (isSquare && (columns > 3 || !hasIndices || wantsMatrix))
            return readDenseText;
        if (!hasIndices)
            return wantsGraph ? readEdgeList : readDenseText;
        if (wantsMatrix && columns > 2)
            return columns == 3 ? readTriplets : readDenseText;
        return columns > 6 && !wantsGraph ? readDenseText : readEdgeList;
    }

    FirstReading edges() const {
        const ColumnPair ends = edgeColumns(header_).value_or(namedIndices().value_or(ColumnPair{0, 1}));
        const std::size_t type = columnHeaded(header_, "type").value_or(std::string_view::npos);
        const auto forEachEdge = [&](const auto& take) {
            return forEachRow([&](const Row& row, const char*) {
                if (row.size() > 2 && ends[1] == 1 && isArrow(row[1]))
                    return take(row[0], row[2], row[1] != "--" && row[1] != "<->");
                return take(at(row, ends[0]), at(row, ends[1]),
                            type >= row.size() || lowercase(row[type]) != "undirected");
            });
        };
        std::vector<std::uint64_t> ids;
        if (forEachEdge([&](std::string_view from, std::string_view to, bool isDirected) {
                // 0.1.0 took 1e+05 for a name.
                const auto idOf = [](std::string_view field) {
                    return field.find('e') < field.find('.') ? std::nullopt : toId(field);
                };
                const auto fromId = idOf(from), toItsId = idOf(to);
                ids.insert(ids.end(), {fromId.value_or(0), toItsId.value_or(0)});
                return fromId && toItsId && isDirected;
            }))
            return reading(graphOfIds(source_, std::move(ids)), ends);
        GraphBuilder graph(source_);
        forEachEdge([&](std::string_view from, std::string_view to, bool isDirected) {
            const Index first = graph.vertex(textOf(from));
            graph.addEdge(first, graph.vertex(textOf(to)), isDirected);
            return true;
        });
        return reading(graph.finish(), ends);
    }

    FirstReading triplets() const {
        const ColumnPair place = namedIndices().value_or(edgeColumns(header_).value_or(ColumnPair{0, 1}));
        const std::size_t value =
            columnHeaded(header_, "value values val data entry weight").value_or(3 - place[0] - place[1]);
        Entries entries;
        forEachRow([&](const Row& row, const char*) {
            const auto index = [&](std::size_t column) {
                return static_cast<Index>(std::clamp<double>(real(at(row, column)), 0, limits::items - 1));
            };
            entries.push_back({index(place[0]), index(place[1]), real(at(row, value))});
            return true;
        });
        const Matrix::Entry first = entries.front();
        const bool hasSizes = entries.size() > 1 && first.value == static_cast<double>(entries.size() - 1) &&
                              std::ranges::all_of(entries, [&](const Matrix::Entry& entry) {
                                  return entry.row <= first.row && entry.column <= first.column;
                              });
        FirstReading result =
            reading(matrixOfTriplets(source_, std::move(entries), hasSizes), std::array{place[0], place[1], value});
        result.hasHeader = result.hasHeader || hasSizes;
        return result;
    }

    FirstReading dense() const {
        const std::size_t width = sample_.front().size();
        std::vector<double> values;
        forEachRow([&](const Row& row, const char*) {
            for (std::size_t column = 0; column < width; ++column)
                values.push_back(real(at(row, column)));
            return true;
        });
        const auto height = static_cast<Index>(values.size() / width);
        return reading(denseInput(source_, height, static_cast<Index>(width), std::move(values), EntryLayout::byRows),
                       {});
    }

private:
    static bool isOldIndex(std::string_view field) { return isIndex(field) && numberIn(field) < 0x1p63; }

    /// Until take(row, its start) returns false, which it then returns.
    template <class Take>
    bool forEachRow(const Take& take) const {
        RowReader reader(source_, body_, separator_, 0, &doubtful_);
        for (std::int64_t count = 0; reader.next(row_); ++count) {
            if (count % (1 << 14) == 0)
                source_.reportProgress(reader.position());
            row_.erase(row_.begin(), row_.begin() + static_cast<std::ptrdiff_t>(std::min(margin_, row_.size())));
            if (!row_.empty() && !take(row_, reader.rowStart()))
                return false;
        }
        return true;
    }

    void takeSample() {
        sample_.clear();
        starts_.clear();
        std::size_t fields = 0;
        forEachRow([&](const Row& row, const char* start) {
            fields += row.size();
            sample_.push_back(row);
            starts_.push_back(start);
            return sample_.size() < (fields < 100'000 ? 200 : 12);
        });
        if (sample_.empty())
            throw NoRows(source_.name);
    }

    void findHeader() {
        std::size_t first = 0;
        for (std::size_t k = 0; k < std::min<std::size_t>(12, sample_.size()); ++k) {
            const Row& row = sample_[k];
            const std::span below = std::span(sample_).subspan(k + 1);
            const bool hasEmptyCorner = row.size() > 1 && row.front().empty() && k == first;
            if ((row.size() < 144 && (edgeColumns(row) || indexColumns(row))) ||
                (!below.empty() && (hasEmptyCorner || headsNumbers(row, below)))) {
                header_ = row;
                first = k + 1;
                break;
            }
            if (startsWithNumbers(row) || (row.size() == 1 && isNumber(row.front())))
                break;
            first += k == first && row.size() == 1 && sample_.back().size() > 1 && !below.empty() ? 1 : 0;
        }
        if (first == sample_.size())
            throw NoRows(source_.name);
        if (!header_.empty() && header_.front().empty()) {
            header_.erase(header_.begin());
            ++margin_;
        }
        body_ = {starts_[first], body_.end()};
        takeSample();
    }

    std::optional<ColumnPair> namedIndices() const {
        const bool isIj = header_.size() == 3 && lowercase(header_[0]) == "i" && lowercase(header_[1]) == "j";
        return isIj ? ColumnPair{0, 1} : indexColumns(header_);
    }

    std::string_view at(const Row& row, std::size_t column) const {
        if (column >= row.size())
            source_.fail(row.front().begin(), "this line lacks a field");
        return row[column];
    }

    double real(std::string_view field) const {
        const double number = numberIn(field).value_or(NAN);
        if (!std::isfinite(number))
            source_.fail(field.begin(), whyNotReal(field, "a number"));
        return number;
    }

    FirstReading reading(Input input, std::span<const std::size_t> columns) const {
        FirstReading result{std::move(input), {}, !header_.empty(), !doubtful_.starts.empty()};
        for (const std::size_t column : columns)
            result.columns.push_back(std::to_string(margin_ + column + 1));
        return result;
    }

    const Source& source_;
    std::string_view body_;
    char separator_ = ' ';
    std::size_t margin_ = 0; ///< columns on the left that are dropped, whatever they hold
    Row header_;
    std::vector<Row> sample_;
    std::vector<const char*> starts_;
    mutable Row row_;
    mutable DoubtfulComments doubtful_;
};

} // namespace

FirstReading readByFirstRules(const Source& source, Reader read) {
    Source asThen = underFirstRules(source);
    asThen.options = {};
    const FirstTable table(asThen);
    if (read == readAnyTable || read == readAdjacencyList)
        read = table.guessReader();
    return read == readEdgeList ? table.edges() : read == readTriplets ? table.triplets() : table.dense();
}

} // namespace residua::migration
