#include "engine/fem/assembly.hpp"

#include "engine/base/room.hpp"
#include "engine/mesh/topology.hpp"
#include "kernels/exec/device.hpp"
#include "kernels/exec/host_pages.hpp"
#include "kernels/exec/loops_host.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace residua::fem {
namespace {

std::span<const Index> unknownsAt(const NodeMap& map, Index node) {
    return std::span(map.unknownOf).subspan(static_cast<std::size_t>(node) * map.components, map.components);
}

/// The nodes of some cells, ascending and each once.
void listNodes(const Cells& cells, std::span<const Index> chosen, std::vector<Index>& nodes) {
    // Most repeats are caught here, which leaves far less to sort.
    std::array<Index, 61> recent;
    recent.fill(noNode);
    nodes.clear();
    for (const Index cell : chosen)
        for (const Index node : cells[cell])
            if (std::exchange(recent[node % recent.size()], node) != node)
                nodes.push_back(node);
    std::ranges::sort(nodes);
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
}

/// A place for each pair of unknowns that share a cell. The values are left for later, when the lists of cells are
/// gone.
Matrix makePattern(const Mesh& mesh, const NodeMap& map, TaskControl& control) {
    const CellsAtNodes cellsAt(mesh.cells, mesh.nodes());
    const auto forEachRow = [&](const auto& visit) {
        host::inRanges(mesh.nodes(), "Finding neighbours", control, [&](Index begin, Index end) {
            std::vector<Index> neighbours, columns;
            for (Index node = begin; node < end; ++node) {
                if (std::ranges::max(unknownsAt(map, node)) == NodeMap::noUnknown)
                    continue;
                listNodes(mesh.cells, cellsAt[node], neighbours);
                columns.clear();
                for (const Index neighbour : neighbours)
                    std::ranges::remove_copy(unknownsAt(map, neighbour), std::back_inserter(columns),
                                             NodeMap::noUnknown);
                for (const Index row : unknownsAt(map, node))
                    if (row != NodeMap::noUnknown)
                        visit(row, columns);
            }
        });
    };

    Matrix matrix;
    matrix.rows = matrix.cols = std::ranges::max(map.unknownOf) + 1;
    matrix.rowStart.resize(static_cast<std::size_t>(matrix.rows) + 1);
    forEachRow([&](Index row, const auto& columns) { matrix.rowStart[row + 1] = static_cast<Index>(columns.size()); });
    const double entries = std::accumulate(matrix.rowStart.begin(), matrix.rowStart.end(), 0.0);
    requireRoom(entries, entries * (sizeof(Index) + sizeof(double)));
    std::partial_sum(matrix.rowStart.begin(), matrix.rowStart.end(), matrix.rowStart.begin());
    matrix.columns.resize(matrix.rowStart.back());
    forEachRow([&](Index row, const auto& columns) {
        std::ranges::copy(columns, matrix.columns.begin() + matrix.rowStart[row]);
    });
    return matrix;
}

/// Adds one row of a cell's equations to the whole system.
void addRow(const NodeMap& map, std::span<const Index> nodes, const CellSystem& local, int localRow, Index row,
            Matrix& matrix, double& rhs) {
    rhs += local.load(localRow);
    const auto columns = matrix.columns.begin();
    int localColumn = 0;
    for (const Index node : nodes) {
        std::ptrdiff_t position = -1;
        for (int component = 0; component < map.components; ++component) {
            const std::size_t value = static_cast<std::size_t>(node) * map.components + component;
            const double entry = local.matrix(localRow, localColumn++);
            if (map.unknownOf[value] == NodeMap::noUnknown) {
                rhs -= entry * map.fixedValues[value];
                continue;
            }
            if (position < 0)
                position = std::lower_bound(columns + matrix.rowStart[row], columns + matrix.rowStart[row + 1],
                                            map.unknownOf[value]) -
                           columns;
            matrix.values[position++] += entry;
        }
    }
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

// Cells go in batches. The threads first share a batch's cells and integrate them, then share the rows and each adds
// to its own, so that no two write to one place.
LinearSystem assemble(const Mesh& mesh, const NodeMap& map, const Integrator& integrate, TaskControl& control) {
    const Cells& cells = mesh.cells;
    Matrix matrix = makePattern(mesh, map, control);
    growTo(matrix.values, matrix.columns.size());
    std::vector<double> rhs(matrix.rows);

    const int threads = hostThreads();
    const std::vector<Integrator> integrators(threads, integrate);
    const Index batch = std::min(cells.size(), 2048 * threads);
    const std::size_t largest =
        static_cast<std::size_t>(shapeOf(std::ranges::max(cells.types)).corners) * map.components;
    const std::size_t stride = largest * (largest + 1);
    std::vector<double> storage(batch * stride);

    for (Index first = 0, last = 0; first < cells.size(); first = last) {
        control.report("Assembling", static_cast<double>(first) / cells.size());
        last = first + std::min(batch, cells.size() - first);
        const auto systemOf = [&](Index cell) {
            return CellSystem{static_cast<int>(cells[cell].size()) * map.components, &storage[(cell - first) * stride]};
        };
        host::inParts(first, last, threads, [&](int thread, Index begin, Index end) {
            for (Index cell = begin; cell < end; ++cell) {
                std::fill_n(systemOf(cell).entries, stride, 0.0);
                integrators[thread](cell, Element(mesh.points, cells, cell), systemOf(cell));
            }
        });
        host::inParts(first, last, threads, [&](int thread, Index, Index) {
            constexpr Index rowsTogether = 32;
            for (Index cell = first; cell < last; ++cell) {
                int localRow = 0;
                for (const Index node : cells[cell])
                    for (const Index row : unknownsAt(map, node)) {
                        if (row != NodeMap::noUnknown && row / rowsTogether % threads == thread)
                            addRow(map, cells[cell], systemOf(cell), localRow, row, matrix, rhs[row]);
                        ++localRow;
                    }
            }
        });
    }
    dropZeros(matrix);

    LinearSystem system;
    system.matrix = std::make_shared<const Matrix>(std::move(matrix));
    system.rhs = std::move(rhs);
    return system;
}

} // namespace residua::fem
