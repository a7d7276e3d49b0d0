#pragma once

#include "engine/fem/physics.hpp"

namespace residua {

/// One of a set-up's lists of assignments, as the window offers it.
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

/// The conditions, and then the values by region.
std::vector<PlacedValue> placedValuesOf(const ProblemSetup& setup);

/// Keeps as much of a condition's value as the new component can hold.
void changeComponent(Assignment& condition, Assignment::Component component, int dim);

/// Keeps what still means something under other physics. Fixed places stay fixed.
ProblemSetup withPhysics(ProblemSetup setup, Physics physics);

} // namespace residua
