#pragma once

#include "app/render/scene/colour_scale.hpp"
#include "app/views/field/field_options.hpp"

namespace residua {

/// A non-owning view that reads a vector of unknowns node by node.
class NodalValues {
public:
    NodalValues(const Problem& problem, std::span<const double> values, Field field);

    /// The value at a node: the magnitude if it has several components, or their maximum if they are iteration numbers.
    double operator()(Index node) const;
    Point vectorAt(Index node) const;
    /// Whether a Dirichlet condition fixes the node.
    bool isHeld(Index node) const;
    /// The least and greatest finite values. A fixed node counts only in the solution.
    std::pair<double, double> range() const;

private:
    double component(std::size_t k) const;

    const NodeMap* map_; ///< null if the nodes are the rows
    std::span<const double> values_;
    Field field_;
};

/// Whether a field has a direction at each node, as a displacement has.
bool isVectorField(const Problem& problem, Field field);
/// Such as "Residual" and, on a second line, "|r| / |b|".
QString legendTitle(const Problem& problem, Field field, bool logarithmic);
/// One colour scale for the shown values of all the runs.
ColourScale scaleFor(const Study& study, const FieldOptions& look, std::span<const NodalValues> shown);

} // namespace residua
