#include "engine/problem/matrix_layout.hpp"

#include "engine/base/room.hpp"
#include "engine/components/pivots.hpp"
#include "engine/mesh/geometry.hpp"
#include "engine/model/nodes.hpp"
#include "engine/problem/node_maps.hpp"
#include "kernels/base/vectors.hpp"

#include <algorithm>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

namespace residua::fem {
namespace {

constexpr std::string_view stage = "Laying out the matrix";

/// The few largest couplings of each row, since the whole graph of a dense matrix has no shape.
Matrix strongestCouplings(const Matrix& dense, TaskControl& control) {
    constexpr std::ptrdiff_t kept = 4;
    std::vector<Matrix::Entry> entries, row;
    for (Index i = 0; i < dense.rows; ++i) {
        control.report(stage, -1);
        row.clear();
        dense.forEachInRow(i, [&](Index j, double value) { row.push_back({i, j, std::abs(value)}); });
        std::erase_if(row, [&](const Matrix::Entry& entry) { return entry.column == i; });
        const auto end = row.begin() + std::min(kept, std::ssize(row));
        std::ranges::nth_element(row, end, std::greater{}, &Matrix::Entry::value);
        entries.insert(entries.end(), row.begin(), end);
    }
    return Matrix::fromEntries(dense.rows, dense.cols, entries);
}

/// The pattern of a matrix with one row and one column for each node.
Matrix nodePattern(const Matrix& matrix, std::span<const Index> nodeOfRow, Index nodes, TaskControl& control) {
    std::vector<Index> rows(matrix.rows), lastSeenFrom(nodes, -1);
    std::iota(rows.begin(), rows.end(), 0);
    std::ranges::stable_sort(rows, {}, [&](Index row) { return nodeOfRow[row]; });
    Matrix pattern{nodes, nodes};
    auto row = rows.begin();
    for (Index node = 0; node < nodes; ++node) {
        if (node % 16384 == 0)
            control.report(stage, -1);
        for (; row != rows.end() && nodeOfRow[*row] == node; ++row)
            matrix.forEachInRow(*row, [&](Index column, double) {
                if (std::exchange(lastSeenFrom[nodeOfRow[column]], node) != node)
                    pattern.columns.push_back(nodeOfRow[column]);
            });
        std::sort(pattern.columns.begin() + pattern.rowStart.back(), pattern.columns.end());
        pattern.rowStart.push_back(static_cast<Index>(pattern.columns.size()));
    }
    pattern.values.assign(pattern.columns.size(), 1);
    return pattern;
}

/// The rows that are coupled to each row, in either direction.
class Neighbours {
public:
    Neighbours(const Matrix& matrix, TaskControl& control) : start_(static_cast<std::size_t>(matrix.rows) + 1) {
        const auto forEachCoupling = [&](const auto& visit) {
            for (Index i = 0; i < matrix.rows; ++i) {
                if (i % 16384 == 0)
                    control.report(stage, -1);
                matrix.forEachInRow(i, [&](Index j, double) {
                    if (j < i || (j > i && matrix.at(j, i) == 0)) {
                        visit(i, j);
                        visit(j, i);
                    }
                });
            }
        };
        forEachCoupling([&](Index i, Index) { ++start_[i]; });
        std::partial_sum(start_.begin(), start_.end(), start_.begin());
        rows_.resize(start_.back());
        forEachCoupling([&](Index i, Index j) { rows_[--start_[i]] = j; });
    }

    Index size() const { return static_cast<Index>(start_.size() - 1); }
    std::size_t couplings() const { return rows_.size(); }
    std::span<const Index> successors(Index row) const {
        return {rows_.data() + start_[row], rows_.data() + start_[row + 1]};
    }

private:
    std::vector<std::size_t> start_;
    std::vector<Index> rows_;
};

/// For each of some pivots, the squared distances to a part's rows, centred twice.
std::vector<std::vector<double>> pivotDistances(const Neighbours& neighbours, const std::vector<Index>& part,
                                                std::size_t pivots, std::vector<Index>& hops, TaskControl& control) {
    const auto size = static_cast<double>(part.size());
    std::vector<std::vector<double>> columns;
    std::vector<double> rowMeans(part.size());
    forEachPivot(neighbours, part, part.back(), pivots, hops, [&](Index /*pivot*/) {
        if (part.size() > 1000)
            control.report(stage, static_cast<double>(columns.size()) / static_cast<double>(pivots));
        std::vector<double>& column = columns.emplace_back(part.size());
        double mean = 0;
        for (std::size_t k = 0; k < part.size(); ++k) {
            column[k] = static_cast<double>(hops[part[k]]) * hops[part[k]];
            mean += column[k] / size;
        }
        for (std::size_t k = 0; k < part.size(); ++k)
            rowMeans[k] += (column[k] -= mean) / static_cast<double>(pivots);
    });
    for (auto& column : columns)
        std::ranges::transform(column, rowMeans, column.begin(), std::minus{});
    return columns;
}

/// Finds the largest eigenvalue of a small positive semidefinite matrix by the power method, and removes it.
double takeLargestEigenpair(std::vector<std::vector<double>>& matrix, std::vector<double>& vector, int seed) {
    const std::size_t size = matrix.size();
    vector.resize(size);
    for (std::size_t p = 0; p < size; ++p)
        vector[p] = std::sin(static_cast<double>((p + 1) * (p + 1) * (seed + 1)));
    std::vector<double> product(size);
    double value = 0;
    for (int step = 0; step < 100; ++step) {
        for (std::size_t p = 0; p < size; ++p)
            product[p] = dotOf(matrix[p], vector);
        value = std::sqrt(dotOf(product, product));
        if (value == 0)
            return 0;
        for (std::size_t p = 0; p < size; ++p)
            vector[p] = product[p] / value;
    }
    for (std::size_t p = 0; p < size; ++p)
        for (std::size_t q = 0; q < size; ++q)
            matrix[p][q] -= value * vector[p] * vector[q];
    return value;
}

/// Places a part's rows along the leading singular vectors of its pivot distances.
void project(const std::vector<std::vector<double>>& columns, const std::vector<Index>& part, bool mayBeSolid,
             std::vector<Point>& points, TaskControl& control) {
    const std::size_t pivots = columns.size();
    std::vector<std::vector<double>> gram(pivots, std::vector<double>(pivots));
    for (std::size_t p = 0; p < pivots; ++p) {
        if (part.size() > 1000)
            control.report(stage, -1);
        for (std::size_t q = 0; q <= p; ++q)
            gram[p][q] = gram[q][p] = dotOf(columns[p], columns[q]);
    }
    std::vector<double> direction;
    double previous = 0;
    for (int axis = 0; axis < (mayBeSolid ? 3 : 2); ++axis) {
        const double extent = std::pow(takeLargestEigenpair(gram, direction, axis), 0.25);
        if (extent <= (axis == 2 ? 0.7 : 1e-3) * previous)
            return;
        for (std::size_t p = 0; p < pivots; ++p)
            for (std::size_t k = 0; k < part.size(); ++k)
                points[part[k]][axis] += direction[p] / extent * columns[p][k];
        previous = extent;
    }
}

/// In the x-y plane. It always holds the origin, about which each part is centred.
struct Box {
    Point low{}, high{};

    void include(const Point& point) {
        for (int axis = 0; axis < 2; ++axis) {
            low[axis] = std::min(low[axis], point[axis]);
            high[axis] = std::max(high[axis], point[axis]);
        }
    }
};

/// Turns a part about z to the smallest box that is at least as wide as it is tall.
void straighten(const std::vector<Index>& part, std::vector<Point>& points) {
    const auto turned = [](const Point& p, const Point& way) {
        return Point{way[0] * p[0] - way[1] * p[1], way[1] * p[0] + way[0] * p[1], p[2]};
    };
    Point best{1, 0, 0};
    double smallest = std::numeric_limits<double>::infinity();
    for (int degrees = 0; degrees < 90; ++degrees) {
        const Point way{std::cos(degrees * std::numbers::pi / 180), std::sin(degrees * std::numbers::pi / 180), 0};
        Box box;
        for (std::size_t k = 0; k < part.size(); k += 1 + part.size() / 5000)
            box.include(turned(points[part[k]], way));
        if (const Point size = box.high - box.low; size[0] * size[1] < smallest) {
            smallest = size[0] * size[1];
            best = size[0] >= size[1] ? way : Point{-way[1], way[0], 0};
        }
    }
    for (const Index row : part)
        points[row] = turned(points[row], best);
}

/// Makes a typical line 1 long, and spreads rows that no pivot tells apart over a small disc.
void tidy(const Neighbours& neighbours, std::vector<Index>& part, std::vector<Point>& points) {
    double total = 0, count = 0;
    for (const Index row : part)
        for (const Index other : neighbours.successors(row)) {
            total += length(points[row] - points[other]);
            ++count;
        }
    for (const Index row : part)
        for (double& coordinate : points[row])
            coordinate = std::round(coordinate * (total > 0 ? count / total : 1) * 256) / 256;

    std::ranges::sort(part, {}, [&](Index row) { return points[row]; });
    constexpr double goldenAngle = 2.399963229728653;
    for (std::size_t first = 0, last = 0; first < part.size(); first = last) {
        const Point shared = points[part[first]];
        while (last < part.size() && points[part[last]] == shared)
            ++last;
        for (std::size_t k = first + 1; k < last; ++k) {
            const auto rank = static_cast<double>(k - first);
            const double radius = 0.4 * std::sqrt(rank / static_cast<double>(last - first));
            points[part[k]] = shared + radius * Point{std::cos(rank * goldenAngle), std::sin(rank * goldenAngle), 0};
        }
    }
}

/// Sets the parts side by side in rows, the tallest first.
void pack(const std::vector<std::vector<Index>>& parts, std::vector<Point>& points) {
    struct Slot {
        const std::vector<Index>* part;
        Point low, size;
    };
    std::vector<Slot> slots;
    double area = 0, width = 0;
    for (const auto& part : parts) {
        Box box;
        for (const Index row : part)
            box.include(points[row]);
        slots.push_back({&part, box.low, box.high - box.low + Point{1, 1, 0}});
        area += slots.back().size[0] * slots.back().size[1];
        width = std::max(width, slots.back().size[0]);
    }
    std::ranges::stable_sort(slots, std::greater{}, [](const Slot& slot) { return slot.size[1]; });
    width = std::max(width, 1.2 * std::sqrt(area));
    double x = width, y = 0;
    for (const Slot& slot : slots) {
        if (x + slot.size[0] > width) {
            x = 0;
            y -= slot.size[1];
        }
        for (const Index row : *slot.part)
            points[row] = points[row] - slot.low + Point{x, y, 0};
        x += slot.size[0];
    }
}

std::vector<Point> placeRows(const Neighbours& neighbours, TaskControl& control) {
    // Each pivot costs a search of the graph, so large graphs get fewer.
    const std::size_t pivots = std::clamp<std::size_t>(300'000'000 / (neighbours.couplings() + 1), 10, 40);
    requireRoom(0, static_cast<double>(neighbours.size()) * static_cast<double>(pivots + 16) * sizeof(double));
    std::vector<Point> points(neighbours.size());
    std::vector<Index> hops(neighbours.size(), -1);
    std::vector<std::vector<Index>> parts;
    for (Index row = 0; row < neighbours.size(); ++row) {
        if (hops[row] >= 0)
            continue;
        if (parts.size() % 64 == 0)
            control.report(stage, static_cast<double>(row) / neighbours.size());
        std::vector<Index>& part = parts.emplace_back(searchFrom(neighbours, row, hops));
        if (part.size() == 1)
            continue;
        const bool mayBeSolid = part.size() > 100 && 2 * std::ssize(part) > neighbours.size();
        project(pivotDistances(neighbours, part, std::min(pivots, part.size()), hops, control), part, mayBeSolid,
                points, control);
        if (part.size() > 10)
            straighten(part, points);
        tidy(neighbours, part, points);
    }
    pack(parts, points);
    return points;
}

/// The lines among the rows whose weight is not zero. Past a few million a picture gains nothing, so each row then
/// keeps only some.
Cells linesOf(const Neighbours& neighbours, std::span<const double> weights) {
    const Index mostPerRow = std::max(2, 3'000'000 / neighbours.size());
    Cells lines;
    std::vector<bool> reached(neighbours.size());
    for (Index row = neighbours.size() - 1; row >= 0; --row) {
        if (weights[row] == 0)
            continue;
        Index kept = 0;
        for (const Index other : neighbours.successors(row))
            if (other < row && weights[other] != 0 && kept++ < mostPerRow) {
                lines.add(CellType::line, std::array{other, row});
                reached[other] = reached[row] = true;
            }
        if (!reached[row])
            lines.add(CellType::line, std::array{row, row});
    }
    return lines;
}

} // namespace

void layOutMatrix(Problem& problem, TaskControl& control) {
    const Matrix& matrix = *problem.system->matrix;
    const std::vector<Index> nodeOfRow = nodesInTurn(problem);
    const Index nodes = std::ranges::max(nodeOfRow) + 1;
    std::optional<Matrix> reduced;
    if (matrix.isDense())
        reduced = strongestCouplings(matrix, control);
    if (nodes < matrix.rows)
        reduced = nodePattern(reduced ? *reduced : matrix, nodeOfRow, nodes, control);
    const Neighbours neighbours(reduced ? *reduced : matrix, control);
    Mesh mesh;
    mesh.dim = 1;
    mesh.points = placeRows(neighbours, control);
    mesh.nodeIds.resize(nodes);
    std::vector<DofField>& fields = problem.dofs.fields;
    for (DofField& field : fields)
        field.nodes.weights.assign(nodes, 0);
    for (Index row = matrix.rows - 1; row >= 0; --row) {
        mesh.nodeIds[nodeOfRow[row]] = rowNumber(problem, row);
        fields[fieldOfRow(*problem.system, row)].nodes.weights[nodeOfRow[row]] = 1;
    }
    for (std::size_t field = 0; fields.size() > 1 && field < fields.size(); ++field) {
        mesh.cells = linesOf(neighbours, fields[field].nodes.weights);
        fields[field].mesh = std::make_shared<const Mesh>(mesh);
    }
    mesh.cells = linesOf(neighbours, std::vector<double>(nodes, 1));
    problem.mesh = std::make_shared<const Mesh>(std::move(mesh));
    problem.dofs.places = DofMap::Places::layout;
    mapNodes(problem, nodeOfRow);
}

} // namespace residua::fem
