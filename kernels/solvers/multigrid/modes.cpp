#include "kernels/solvers/multigrid/modes.hpp"

#include "kernels/solvers/multigrid/coordinates.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

/// For each unknown, the only mode that is not zero there. Empty if some unknown has several, or none.
std::vector<std::uint8_t> componentsIn(const NearNullSpace& space) {
    std::vector<std::uint8_t> componentOf(space.values.size() / space.modes);
    for (std::size_t unknown = 0; unknown < componentOf.size(); ++unknown) {
        const std::span own(&space.values[unknown * space.modes], space.modes);
        if (std::ranges::count(own, 0.0) != space.modes - 1)
            return {};
        componentOf[unknown] =
            static_cast<std::uint8_t>(std::ranges::find_if(own, [](double value) { return value != 0; }) - own.begin());
    }
    return componentOf;
}

/// By a sample of the rows.
bool areCoupled(const Matrix& matrix, const std::vector<std::uint8_t>& componentOf) {
    double across = 0;
    const Index samples = std::min(matrix.rows, 509);
    for (Index k = 0; k < samples; ++k) {
        const auto row = static_cast<Index>(std::int64_t{k} * matrix.rows / samples);
        double others = 0, all = 0;
        matrix.forEachInRow(row, [&](Index column, double value) {
            all += std::abs(value);
            others += componentOf[column] != componentOf[row] ? std::abs(value) : 0;
        });
        across += all > 0 ? others / all : 0;
    }
    return across > 1e-3 * samples;
}

/// The sum of the components' modes; none if that is the constant.
NearNullSpace asOneMode(const NearNullSpace& space, const std::vector<std::uint8_t>& componentOf) {
    NearNullSpace one{1, std::vector<double>(componentOf.size()), {}};
    for (std::size_t unknown = 0; unknown < componentOf.size(); ++unknown)
        one.values[unknown] = space.values[unknown * space.modes + componentOf[unknown]];
    one.nodeStart = space.nodeStart;
    return std::ranges::adjacent_find(one.values, std::not_equal_to()) != one.values.end() ? one : NearNullSpace();
}

/// The translations, and the rotations about each axis of a body whose nodes have these coordinates.
NearNullSpace rigidMotionsAt(const std::vector<double>& coordinates, const NearNullSpace& translations) {
    const int dim = translations.modes, modes = dim == 2 ? 3 : 6;
    NearNullSpace motions{modes, std::vector<double>(coordinates.size() * modes), translations.nodeStart};
    for (std::size_t unknown = 0; unknown < coordinates.size(); ++unknown) {
        const int component = static_cast<int>(unknown % dim);
        const double* at = &coordinates[unknown - component];
        double* own = &motions.values[unknown * modes];
        own[component] = 1;
        for (int turn = 0; turn < modes - dim; ++turn) { // in the plane of axes `turn` and the next
            const int next = (turn + 1) % dim;
            own[dim + turn] = component == turn ? -at[next] : component == next ? at[turn] : 0;
        }
    }
    return motions;
}

} // namespace

NearNullSpace modesForMultigrid(const SetupContext& setup, bool scalar) {
    const NearNullSpace& given = setup.system.nearNullSpace;
    const std::vector<std::uint8_t> componentOf = given.modes > 0 ? componentsIn(given) : std::vector<std::uint8_t>();
    // Classical coarsening divides by a single mode, so only aggregation takes one that vanishes somewhere.
    if (componentOf.empty())
        return setup.spec.chooses("coarsening", "aggregation") || (given.modes > 1 && !scalar) ? given
                                                                                               : NearNullSpace();
    const Matrix& matrix = setup.matrix.sparseHost();
    if (scalar || !areCoupled(matrix, componentOf))
        return asOneMode(given, componentOf);
    const int dim = given.modes;
    const bool areTranslations = asOneMode(given, componentOf).modes == 0 &&
                                 std::ssize(given.nodeStart) - 1 == matrix.rows / dim && matrix.rows % dim == 0;
    if (dim > 3 || !areTranslations || !setup.symmetric || matrix.isComplex)
        return given;
    const std::vector<double> coordinates = recoverCoordinates(setup, dim);
    if (coordinates.empty())
        return given;
    setup.record.notes.emplace_back(Reason::rotationsRecovered);
    return rigidMotionsAt(coordinates, given);
}

} // namespace residua
