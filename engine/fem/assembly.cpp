#include "engine/fem/assembly.hpp"

#include "engine/base/room.hpp"
#include "engine/mesh/topology.hpp"
#include "kernels/exec/device.hpp"
#include "kernels/exec/host_pages.hpp"
#include "kernels/exec/loops_host.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>
#include <utility>

namespace residua::fem {
namespace {

std::span<const Index> unknownsAt(const NodeMap& map, Index node) {
    return std::span(map.unknownOf).subspan(static_cast<std::size_t>(node) * map.components, map.components);
}

/// The columns of a run of nodes: for each, the unknowns that share a cell with it.
std::vector<Index> columnsOf(const Places& places, const NodeMap& map, Index begin, Index end,
                             std::vector<Index>& rowLengths) {
    const Cells& cells = places.mesh().cells;
    std::vector<Index> columns, neighbours;
    if (begin == end)
        return columns;
    // Pages that stay unused cost nothing.
    columns.reserve(std::size_t(places.cellsAt()[end - 1].data() - places.cellsAt()[begin].data()) *
                    cells.nodesOf(0).size() * map.components);
    // Most repeats are caught here, which leaves far less to sort.
    std::array<std::pair<Index, Index>, 1021> recent;
    recent.fill({noNode, noNode});
    for (Index node = begin; node < end; ++node) {
        if (std::ranges::max(unknownsAt(map, node)) == NodeMap::noUnknown)
            continue;
        neighbours.clear();
        for (const Index cell : places.cellsAt()[node])
            for (const Index other : cells.nodesOf(cell))
                if (const std::pair meeting(node, other);
                    std::exchange(recent[unsigned(other) % recent.size()], meeting) != meeting)
                    neighbours.push_back(other);
        std::ranges::sort(neighbours);
        const std::size_t first = columns.size();
        for (Index last = noNode; const Index other : neighbours)
            if (std::exchange(last, other) != other)
                for (const Index column : unknownsAt(map, other))
                    if (column != NodeMap::noUnknown)
                        columns.push_back(column);
        for (const Index row : unknownsAt(map, node))
            if (row != NodeMap::noUnknown)
                rowLengths[row + 1] = static_cast<Index>(columns.size() - first);
    }
    return columns;
}

/// A place for each pair of unknowns that share a cell.
Matrix makePattern(const Places& places, const NodeMap& map, TaskControl& control) {
    Matrix matrix;
    matrix.rows = matrix.cols = std::ranges::max(map.unknownOf) + 1;
    matrix.rowStart.resize(static_cast<std::size_t>(matrix.rows) + 1);
    std::map<Index, std::vector<Index>> runs; // by their first nodes
    std::mutex mutex;
    host::inRanges(places.mesh().nodes(), "Finding neighbours", control, [&](Index begin, Index end) {
        std::vector<Index> columns = columnsOf(places, map, begin, end, matrix.rowStart);
        const std::scoped_lock lock(mutex);
        if (begin < end)
            runs[begin] = std::move(columns);
    });
    const double entries = std::accumulate(matrix.rowStart.begin(), matrix.rowStart.end(), 0.0);
    requireRoom(entries, entries * (sizeof(Index) + sizeof(double)));
    std::partial_sum(matrix.rowStart.begin(), matrix.rowStart.end(), matrix.rowStart.begin());
    growTo(matrix.columns, matrix.rowStart.back());
    // All rows of a node have the same columns.
    for (auto run = runs.begin(); run != runs.end(); run = runs.erase(run)) {
        control.report("Finding neighbours", 1);
        const Index* columns = run->second.data();
        for (Index node = run->first, end = runs.size() > 1 ? std::next(run)->first : places.mesh().nodes(); node < end;
             ++node) {
            Index count = 0;
            for (const Index row : unknownsAt(map, node))
                if (row != NodeMap::noUnknown) {
                    count = matrix.rowStart[row + 1] - matrix.rowStart[row];
                    std::copy_n(columns, count, matrix.columns.begin() + matrix.rowStart[row]);
                }
            columns += count;
        }
    }
    return matrix;
}

/// The positions of some columns among those of a row, which has them. The binary searches go in step, with no branch
/// to mispredict.
void findPositions(std::span<const Index> row, std::span<const Index> columns, Index* positions) {
    std::fill_n(positions, columns.size(), 0);
    for (auto count = static_cast<Index>(row.size()), half = count / 2; half > 0; count -= half, half = count / 2)
        for (std::size_t k = 0; k < columns.size(); ++k)
            positions[k] += half * static_cast<Index>(row[positions[k] + half] <= columns[k]);
}

void dropZeros(Matrix& matrix) {
    Index kept = 0, k = 0;
    for (Index row = 0; row < matrix.rows; ++row) {
        for (; k < matrix.rowStart[row + 1]; ++k)
            if (matrix.values[k] != 0) {
                matrix.columns[kept] = matrix.columns[k];
                matrix.values[kept++] = matrix.values[k];
            }
        matrix.rowStart[row + 1] = kept;
    }
    shrinkTo(matrix.columns, kept);
    shrinkTo(matrix.values, kept);
}

} // namespace

Assembly::Assembly(const Places& places, const NodeMap& map, TaskControl& control)
    : mesh_(places.mesh()), map_(map), matrix_(makePattern(places, map, control)), rhs_(matrix_.rows) {
    growTo(matrix_.values, matrix_.columns.size());
}

void Assembly::addRows(std::span<const Index> nodes, const CellSystem& local, int thread, int threads) {
    constexpr Index nodesTogether = 32;
    constexpr std::size_t most = std::size_t{3} * maxNodes;
    const int components = map_.components;
    // The free values, by their columns in the cell and in the matrix; and the fixed ones that are not zero.
    std::array<Index, most> own, columns, positions, lifted;
    std::array<double, most> liftedValues;
    int free = 0, lifts = 0;
    for (int k = 0; const std::int64_t node : nodes)
        for (std::int64_t value = node * components; value < (node + 1) * components; ++value, ++k) {
            if (map_.unknownOf[value] != NodeMap::noUnknown) {
                own[free] = k;
                columns[free++] = map_.unknownOf[value];
            } else if (map_.fixedValues[value] != 0) {
                lifted[lifts] = k;
                liftedValues[lifts++] = map_.fixedValues[value];
            }
        }
    for (int k = 0, placed = -1; k < free; ++k) {
        const int node = components == 1 ? own[k] : own[k] / components;
        if (threads > 1 && nodes[node] / nodesTogether % threads != thread)
            continue;
        const Index row = columns[k], start = matrix_.rowStart[row];
        if (std::exchange(placed, node) != node) // all rows of a node have the same columns
            findPositions({&matrix_.columns[start], std::size_t(matrix_.rowStart[row + 1] - start)},
                          std::span(columns).first(free), positions.data());
        const double* entries = &local.matrix(own[k], 0);
        double *values = &matrix_.values[start], load = entries[local.size];
        for (int column = 0; column < free; ++column)
            values[positions[column]] += entries[own[column]];
        for (int column = 0; column < lifts; ++column)
            load -= entries[lifted[column]] * liftedValues[column];
        rhs_[row] += load;
    }
}

bool Assembly::add(std::span<const Index> nodes, const CellSystem& local) {
    addRows(nodes, local, 0, 1);
    return std::ranges::any_of(
        nodes, [&](Index node) { return std::ranges::max(unknownsAt(map_, node)) != NodeMap::noUnknown; });
}

// Cells go in batches. The threads first share a batch's cells and integrate them, then share the nodes and each adds
// to the rows of its own, so that no two write to one place.
std::vector<CellMedium> Assembly::addCells(const Coefficients& given, TaskControl& control) {
    const Cells& cells = mesh_.cells;
    const int threads = hostThreads();
    const std::vector<Coefficients> copies(threads, given);
    std::size_t largest = 0;
    for (Index cell = 0; cell < cells.size(); ++cell)
        largest = std::max(largest, cells.nodesOf(cell).size());
    const std::size_t stride = CellSystem::entriesFor(largest * map_.components);
    constexpr std::size_t entriesInCache = 1 << 16;
    const Index batch =
        std::min(cells.size(), threads * static_cast<Index>(std::max<std::size_t>(entriesInCache / stride, 64)));
    std::vector<double> storage(batch * stride);
    std::vector<CellMedium> media;
    growTo(media, cells.size());

    for (Index first = 0, last = 0; first < cells.size(); first = last) {
        control.report("Assembling", static_cast<double>(first) / cells.size());
        last = first + std::min(batch, cells.size() - first);
        const auto systemOf = [&](Index cell) {
            return CellSystem{static_cast<int>(cells.nodesOf(cell).size()) * map_.components,
                              &storage[(cell - first) * stride]};
        };
        host::inParts(first, last, threads, [&](int thread, Index begin, Index end) {
            for (Index cell = begin; cell < end; ++cell) {
                std::fill_n(systemOf(cell).entries, stride, 0.0);
                media[cell] = integrateCell(copies[thread], cell, systemOf(cell));
            }
        });
        host::inParts(first, last, threads, [&](int thread, Index, Index) {
            for (Index cell = first; cell < last; ++cell)
                addRows(cells.nodesOf(cell), systemOf(cell), thread, threads);
        });
    }
    return media;
}

LinearSystem Assembly::finish() {
    dropZeros(matrix_);
    LinearSystem system;
    system.matrix = std::make_shared<const Matrix>(std::move(matrix_));
    system.rhs = std::move(rhs_);
    return system;
}

} // namespace residua::fem
