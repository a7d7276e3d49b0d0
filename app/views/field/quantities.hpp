#pragma once

#include "engine/fem/coefficients.hpp"

namespace residua {

/// A kind of value that the user can assign, such as a source or a fixed value: one of ProblemSetup's lists, with its
/// caption.
struct Quantity {
    std::vector<Assignment> ProblemSetup::* list;
    /// Where the mesh-wide default is found. Null for a condition, which is given by boundary and not by region.
    std::string fem::Defaults::* fallback;
    const char* caption;
    const char* tip;

    bool isCondition() const { return fallback == nullptr; }
};

std::span<const Quantity> quantitiesOf(Physics physics);

/// An assignment that has a line of its own in the panel and a mark on the mesh.
struct PlacedValue {
    const Quantity* quantity;
    std::size_t index; ///< in the quantity's list

    const Assignment& in(const ProblemSetup& setup) const { return (setup.*quantity->list)[index]; }
    Assignment& in(ProblemSetup& setup) const { return (setup.*quantity->list)[index]; }
};

/// The conditions, and then the values by region. A deck may have thousands, of which these are the first of each kind.
std::vector<PlacedValue> placedValuesOf(const ProblemSetup& setup);

/// Changes which component a condition applies to, keeping as much of its value as fits.
void changeComponent(Assignment& condition, Assignment::Component component, int dim);

/// The set-up for other physics, keeping the values that still apply. Fixed places stay fixed.
ProblemSetup withPhysics(ProblemSetup setup, Physics physics);

} // namespace residua
