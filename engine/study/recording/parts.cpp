#include "engine/study/recording/parts.hpp"

#include "engine/base/room.hpp"
#include "engine/study/recording/solve_log.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua::recording {
namespace {

void takeRecord(Part& part, Record record) {
    const RecordFile& file = part.file;
    const auto isVector = [&] { return std::ssize(record.numbers) == part.rows * part.width; };
    if (record.name == "part") {
        file.require(part.ranks == 0, "a part begins twice");
        part.ranks = file.whole(record, 1, 0x1p24);
        part.firstRow = file.whole(record, 2);
        part.rows = file.whole(record, 3);
        part.unknowns = file.whole(record, 4);
        part.width = file.whole(record, 5, 2);
        file.require(part.width > 0 && part.ranks > 0, "a part has no size");
    }
    if (!part.hasSystem) {
        part.hasSystem = record.name == "b";
        file.require(!part.hasSystem || (part.ranks > 0 && isVector()), "the right-hand side has another length");
        part.records.push_back(std::move(record));
    } else if (record.name == "frame") {
        part.coming = {file.whole(record, 0, 0x1p28)};
    } else if (record.name == "product" || record.name == "x") {
        file.require(isVector(), "an iterate has another length");
        (record.name == "x" ? part.coming.x : part.coming.product) = std::move(record.numbers);
        if (record.name == "x")
            part.iterates.push_back(std::exchange(part.coming, {}));
    }
}

/// One of the compressed matrices whose sum is a rank's rows.
struct Summand {
    const Record *starts, *columns, *values, *columnMap;
};

std::vector<Summand> summandsOf(const Part& part) {
    std::vector<Summand> summands;
    Summand next{};
    for (const Record& record : part.records) {
        for (const auto& [name, member] : {std::pair("row_starts", &Summand::starts),
                                           {"columns", &Summand::columns},
                                           {"values", &Summand::values},
                                           {"column_map", &Summand::columnMap}})
            if (record.name == name)
                next.*member = &record;
        if (next.values == nullptr)
            continue;
        part.file.require(next.starts != nullptr && next.columns != nullptr &&
                              std::ssize(next.starts->numbers) == part.rows + 1 &&
                              next.columns->numbers.size() * part.width == next.values->numbers.size(),
                          "the matrix's arrays do not fit each other");
        summands.push_back(std::exchange(next, {}));
    }
    return summands;
}

/// A column, and the real and the imaginary part of its entry.
using RowEntry = std::pair<Index, std::array<double, 2>>;

void gatherRow(const Part& part, const std::vector<Summand>& summands, std::int64_t row,
               std::vector<RowEntry>& entries) {
    const RecordFile& file = part.file;
    entries.clear();
    for (const auto& [starts, columns, values, columnMap] : summands) {
        for (std::int64_t k = file.whole(*starts, row), end = file.whole(*starts, row + 1); k < end; ++k) {
            file.require(k < std::ssize(columns->numbers), "a row passes the matrix's end");
            const double column = columnMap != nullptr
                                      ? static_cast<double>(file.whole(*columnMap, file.whole(*columns, k)))
                                      : static_cast<double>(part.firstRow) + columns->numbers[k];
            file.require(column >= 0 && column < static_cast<double>(part.unknowns), "a column is out of range");
            const double* value = &values->numbers[k * part.width];
            entries.push_back({static_cast<Index>(column), {value[0], part.width == 2 ? value[1] : 0}});
        }
    }
    if (!std::ranges::is_sorted(entries, {}, &RowEntry::first))
        std::ranges::stable_sort(entries, {}, &RowEntry::first);
}

/// Adds a row of the real equivalent: for `half` 0 that of the real parts. Repeated columns are summed.
void appendRow(Matrix& matrix, const std::vector<RowEntry>& entries, int half) {
    const auto append = [&](Index column, double value) {
        if (value == 0)
            return;
        matrix.columns.push_back(column);
        matrix.values.push_back(value);
    };
    for (auto entry = entries.begin(); entry != entries.end();) {
        const Index column = entry->first;
        double real = 0, imaginary = 0;
        for (; entry != entries.end() && entry->first == column; ++entry) {
            real += entry->second[0];
            imaginary += entry->second[1];
        }
        if (!matrix.isComplex) {
            append(column, real);
            continue;
        }
        append(2 * column, half == 0 ? real : imaginary);
        append(2 * column + 1, half == 0 ? -imaginary : real);
    }
    matrix.rowStart.push_back(static_cast<Index>(matrix.columns.size()));
}

Matrix joinMatrix(const std::deque<Part>& parts) {
    const std::int64_t width = parts.front().width;
    double count = 0;
    for (const Part& part : parts)
        for (const Summand& summand : summandsOf(part))
            count += static_cast<double>(summand.values->numbers.size() * width);
    requireRoom(std::max(count, static_cast<double>(parts.front().unknowns * width)), 12 * count);
    Matrix matrix;
    matrix.rows = matrix.cols = static_cast<Index>(parts.front().unknowns * width);
    matrix.isComplex = width == 2;
    matrix.columns.reserve(static_cast<std::size_t>(count));
    matrix.values.reserve(static_cast<std::size_t>(count));
    std::vector<RowEntry> entries;
    for (const Part& part : parts) {
        const std::vector<Summand> summands = summandsOf(part);
        for (std::int64_t row = 0; row < part.rows; ++row) {
            gatherRow(part, summands, row, entries);
            for (int half = 0; half < width; ++half)
                appendRow(matrix, entries, half);
        }
    }
    return matrix;
}

} // namespace

const Record* Part::find(std::string_view name) const {
    const auto found = std::ranges::find(records, name, &Record::name);
    return found != records.end() ? &*found : nullptr;
}

bool Parts::read(TaskControl& control) {
    for (std::int64_t rank = 0, rows = 0; rank == 0 || rank < parts_.front().ranks; ++rank) {
        if (rank == std::ssize(parts_))
            parts_.push_back({RecordFile(fmt::format("{}.{}.part", stem_, rank))});
        Part& part = parts_[rank];
        while (auto record = part.file.next()) {
            takeRecord(part, *std::move(record));
            control.report("Reading the recording", -1);
        }
        if (!part.hasSystem)
            return false;
        const Part& first = parts_.front();
        part.file.require(part.firstRow == std::exchange(rows, rows + part.rows) && part.width == first.width &&
                              part.unknowns == first.unknowns && (rank + 1 < first.ranks || rows == part.unknowns),
                          "the ranks' rows do not fit together");
    }
    return true;
}

/// Empty unless every rank has the record, with so many numbers to a row.
std::vector<double> Parts::joined(std::string_view name, std::int64_t each, std::size_t which) const {
    std::vector<double> whole;
    for (const Part& part : parts_) {
        std::size_t seen = 0;
        const auto found = std::ranges::find_if(
            part.records, [&](const Record& record) { return record.name == name && seen++ == which; });
        if (found == part.records.end() || std::ssize(found->numbers) != each * part.rows)
            return {};
        whole.insert(whole.end(), found->numbers.begin(), found->numbers.end());
    }
    return whole;
}

KeptArrays Parts::takeSystem() {
    const Part& first = parts_.front();
    KeptArrays arrays{.matrix = joinMatrix(parts_),
                      .isOnlyPreconditioner = first.file.whole(*first.find("part"), 6) != 0,
                      .rhs = joined("b", first.width),
                      .fields = joined("fields", 1),
                      .places = joined("places", 3)};
    for (const auto& [name, vectors] : {std::pair("null", &arrays.nullVectors), {"mode", &arrays.modes}})
        for (std::vector<double> vector; !(vector = joined(name, first.width, vectors->size())).empty();)
            vectors->push_back(std::move(vector));
    if (const Record* names = first.find("names"))
        arrays.fieldNames = fieldNamesIn(names->text);
    if (const Record* size = first.find("block_size"))
        arrays.blockSize = static_cast<int>(first.file.whole(*size, 0, 0x1p30));
    arrays.mesh = joinMesh(parts_, arrays.places);
    for (Part& part : parts_)
        part.records = {};
    return arrays;
}

bool Parts::hasIterate() const {
    return std::ranges::none_of(parts_, [](const Part& part) { return part.iterates.empty(); });
}

KeptIterate Parts::takeIterate() {
    KeptIterate whole{parts_.front().iterates.front().iteration};
    for (Part& part : parts_) {
        const KeptIterate& own = part.iterates.front();
        part.file.require(own.iteration == whole.iteration, "the ranks' frames are of different iterations");
        whole.x.insert(whole.x.end(), own.x.begin(), own.x.end());
        whole.product.insert(whole.product.end(), own.product.begin(), own.product.end());
        part.iterates.pop_front();
    }
    return whole;
}

} // namespace residua::recording
