#include "engine/mesh/reference_cell.hpp"

#include "engine/mesh/geometry.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <mutex>

namespace residua::fem {
namespace {

using Exponents = std::array<int, 3>;

/// A pyramid's place in the collapsed cube, whose third coordinate is the distance from the apex.
Point collapsed(CellType type, const Point& place) {
    if (type != CellType::pyramid)
        return place;
    const double depth = 1 - place[2];
    return depth > 0 ? Point{place[0] / depth, place[1] / depth, depth} : Point{};
}

/// Whether an element's space has a monomial. That of a pyramid is from Bergot, Cohen and Duruflé (2010).
bool spans(CellType type, int nodes, const Exponents& exponents) {
    const CellShape& shape = shapeOf(type);
    const int order = nodes > shape.corners ? 2 : 1;
    const bool isComplete = nodes != serendipityNodesOf(type);
    const auto [i, j, k] = exponents;
    if (std::max({i, j, k}) > order || (shape.dim < 3 && k > 0) || (shape.dim < 2 && j > 0))
        return false;
    if (shape.corners == shape.dim + 1)
        return i + j + k <= order;
    if (type == CellType::prism)
        return i + j <= order && (isComplete || i + j + k < 4);
    if (type == CellType::pyramid)
        return std::max(i, j) <= k && (isComplete || i + j < 4);
    return isComplete || std::ranges::count(exponents, 2) < 2;
}

/// Of a monomial, so many `times` along each axis.
double derivativeOf(const Exponents& monomial, const Exponents& times, const Point& place) {
    double value = 1;
    for (int axis = 0; axis < 3; ++axis) {
        for (int step = 0; step < times[axis]; ++step)
            value *= monomial[axis] - step;
        for (int step = times[axis]; step < monomial[axis]; ++step)
            value *= place[axis];
    }
    return value;
}

/// An element's shape functions as sums of monomials.
class ShapeFunctions {
public:
    ShapeFunctions(CellType type, int nodes) : factors_(nodes, std::vector<double>(nodes)) {
        for (int code = 0; code < 27; ++code)
            if (const Exponents exponents{code % 3, code / 3 % 3, code / 9}; spans(type, nodes, exponents))
                monomials_.push_back(exponents);
        // Each function starts as a monomial, and is then made 1 at its own node and 0 at the others.
        for (int node = 0; node < nodes; ++node)
            factors_[node][node] = 1;
        for (int node = 0; node < nodes; ++node) {
            auto values = at(collapsed(type, referenceCentre(type, nodeCornersOf(type)[node])));
            const auto pivot = std::max_element(values.begin() + node, values.begin() + nodes,
                                                [](double a, double b) { return std::abs(a) < std::abs(b); }) -
                               values.begin();
            std::swap(factors_[node], factors_[pivot]);
            std::swap(values[node], values[pivot]);
            for (int term = 0; term < nodes; ++term) {
                factors_[node][term] /= values[node];
                for (int other = 0; other < nodes; ++other)
                    factors_[other][term] -= other != node ? values[other] * factors_[node][term] : 0;
            }
        }
        for (std::vector<double>& function : factors_)
            for (double& factor : function)
                factor = std::round(factor); // they are whole numbers
    }

    std::array<double, maxNodes> at(const Point& place, const Exponents& times = {}) const {
        std::array<double, maxNodes> values{};
        for (std::size_t term = 0; term < monomials_.size(); ++term) {
            const double monomial = derivativeOf(monomials_[term], times, place);
            for (std::size_t node = 0; node < factors_.size(); ++node)
                values[node] += factors_[node][term] * monomial;
        }
        return values;
    }

private:
    std::vector<Exponents> monomials_;
    std::vector<std::vector<double>> factors_; ///< for each node, of each monomial
};

using Quadrature = std::vector<std::pair<Point, double>>;

Quadrature simplexQuadrature(int dim, bool isFine) {
    if (dim == 1 && isFine)
        return {{{0.5 - std::sqrt(0.15)}, 5.0 / 18}, {{0.5}, 8.0 / 18}, {{0.5 + std::sqrt(0.15)}, 5.0 / 18}};
    Quadrature points;
    const auto addNearCorners = [&](double minor, double weight) {
        for (int corner = 0; corner <= dim; ++corner) {
            Point& place = points.emplace_back(Point{}, weight).first;
            for (int axis = 0; axis < dim; ++axis)
                place[axis] = axis + 1 == corner ? 1 - dim * minor : minor;
        }
    };
    if (!isFine) {
        addNearCorners((1 - 1 / std::sqrt(dim + 2.0)) / (dim + 1), dim == 1 ? 1.0 / 2 : dim == 2 ? 1.0 / 6 : 1.0 / 24);
    } else if (dim == 2) { // Dunavant's rule of degree 4
        addNearCorners(0.44594849091596489, 0.22338158967801147 / 2);
        addNearCorners(0.091576213509770743, 0.10995174365532187 / 2);
    } else { // Walkington's of degree 5
        addNearCorners(0.31088591926330061, 0.018781320953002642);
        addNearCorners(0.092735250310891226, 0.012248840519393658);
        constexpr double minor = 0.045503704125649649, major = 0.5 - minor;
        for (unsigned ends = 1; ends < 7; ++ends)
            points.emplace_back(Point{(ends & 1) != 0 ? major : minor, (ends & 2) != 0 ? major : minor,
                                      (ends & 4) != 0 ? major : minor},
                                0.0070910034628469111);
    }
    return points;
}

/// A simplex's, swept along the remaining axes.
Quadrature quadratureOf(CellType type, bool isFine) {
    const CellShape& shape = shapeOf(type);
    const int simplexDim = shape.corners == shape.dim + 1 ? shape.dim : type == CellType::prism ? 2 : 1;
    Quadrature points = simplexQuadrature(simplexDim, isFine);
    for (int axis = simplexDim; axis < shape.dim; ++axis) {
        Quadrature swept;
        for (const auto& [along, share] : simplexQuadrature(1, isFine))
            for (auto [place, weight] : points) {
                place[axis] = along[0];
                swept.emplace_back(place, share * weight);
            }
        points = std::move(swept);
    }
    return points;
}

std::vector<ReferencePoint> tabulate(const ShapeFunctions& functions, const Quadrature& quadrature) {
    std::vector<ReferencePoint> rule;
    for (const auto& [place, weight] : quadrature) {
        ReferencePoint& point = rule.emplace_back(place, weight, functions.at(place));
        for (int axis = 0; axis < 3; ++axis)
            for (int other = 0; other < 3; ++other) {
                Exponents times{};
                ++times[axis];
                const auto slopes = functions.at(place, times);
                ++times[other];
                const auto bends = functions.at(place, times);
                for (int node = 0; node < maxNodes; ++node) {
                    point.slope[node][axis] = slopes[node];
                    point.hessian[node][axis][other] = bends[node];
                }
            }
    }
    return rule;
}

struct ReferenceElement {
    ShapeFunctions functions;
    std::array<std::vector<ReferencePoint>, 2> rules; ///< the usual one and the fine one

    ReferenceElement(CellType type, int nodes) : functions(type, nodes) {
        const CellShape& shape = shapeOf(type);
        for (const bool isFine : {false, true})
            rules[isFine ? 1 : 0] = tabulate(
                functions, quadratureOf(type, nodes > shape.corners && (isFine || shape.corners > shape.dim + 1)));
    }
};

/// Each is made when it is first needed.
const ReferenceElement& referenceElementOf(CellType type, int nodes) {
    static std::array<std::array<std::once_flag, maxNodes + 1>, cellShapes.size()> flags;
    static std::array<std::array<std::unique_ptr<const ReferenceElement>, maxNodes + 1>, cellShapes.size()> elements;
    const auto row = static_cast<std::size_t>(type);
    std::call_once(flags[row][nodes],
                   [&] { elements[row][nodes] = std::make_unique<const ReferenceElement>(type, nodes); });
    return *elements[row][nodes];
}

} // namespace

std::vector<CornerSet> cornerSetsOf(std::string_view text) {
    std::vector<CornerSet> sets{0};
    for (const char c : text)
        if (c == ' ')
            sets.push_back(0);
        else
            sets.back() |= 1 << (c - '0');
    return sets;
}

std::span<const CornerSet> nodeCornersOf(CellType type) {
    static const std::array nodes{
        cornerSetsOf("0 1 01"),
        cornerSetsOf("0 1 2 01 12 02"),
        cornerSetsOf("0 1 2 3 01 12 23 03 0123"),
        cornerSetsOf("0 1 2 3 01 12 02 03 13 23"),
        cornerSetsOf("0 1 2 3 4 01 12 23 03 04 14 24 34 0123"),
        cornerSetsOf("0 1 2 3 4 5 01 12 02 34 45 35 03 14 25 0134 1245 0235"),
        cornerSetsOf("0 1 2 3 4 5 6 7 01 12 23 03 45 56 67 47 04 15 26 37 0347 1256 0145 2367 0123 4567 01234567")};
    return nodes[static_cast<std::size_t>(type)];
}

int serendipityNodesOf(CellType type) {
    static constexpr std::array nodes{3, 6, 8, 10, 13, 15, 20};
    return nodes[static_cast<std::size_t>(type)];
}

Point referenceCentre(CellType type, CornerSet corners) {
    // The digits 0, 1 and 2 are the axes along which a corner lies at 1; 3 is none.
    static const std::array places{cornerSetsOf("3 0"),
                                   cornerSetsOf("3 0 1"),
                                   cornerSetsOf("3 0 01 1"),
                                   cornerSetsOf("3 0 1 2"),
                                   cornerSetsOf("3 0 01 1 2"),
                                   cornerSetsOf("3 0 1 2 02 12"),
                                   cornerSetsOf("3 0 01 1 2 02 012 12")};
    Point sum{};
    for (int corner = 0; corner < shapeOf(type).corners; ++corner)
        for (int axis = 0; axis < 3; ++axis)
            sum[axis] += corners >> corner & places[static_cast<std::size_t>(type)][corner] >> axis & 1;
    return 1.0 / std::popcount(static_cast<unsigned>(corners)) * sum;
}

std::array<double, maxNodes> shapeValuesAt(CellType type, int nodes, Point place) {
    return referenceElementOf(type, nodes).functions.at(collapsed(type, place));
}

std::span<const ReferencePoint> ruleOf(CellType type, int nodes, bool isFine) {
    return referenceElementOf(type, nodes).rules[isFine ? 1 : 0];
}

} // namespace residua::fem
