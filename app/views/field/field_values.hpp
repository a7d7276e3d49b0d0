#pragma once

#include "app/render/scene/colour_scale.hpp"
#include "app/views/field/field_options.hpp"

namespace residua {

/// A non-owning view that reads one part of a vector of unknowns node by node.
class NodalValues {
public:
    /// A derived field has its `values` node by node, and its vectors are those of the `solution`.
    NodalValues(const Problem& problem, std::span<const double> values, Field field, FieldPart part = {},
                std::span<const double> solution = {});

    /// The part's value at a node. The whole of several iteration numbers is their maximum.
    double operator()(Index node) const;
    Point vectorAt(Index node) const;
    /// The greatest finite length of vectorAt().
    double longestVector() const;
    /// Whether a Dirichlet condition fixes the node.
    bool isHeld(Index node) const;
    /// The least and greatest finite values. A fixed node counts only in the solution.
    std::pair<double, double> range() const;

private:
    /// Zero at a node that the field's mesh lacks.
    double component(Index node, int k) const;
    Index nodes() const;

    const Problem& problem_;
    const NodeMap* map_; ///< null if the nodes are the rows
    std::span<const double> values_, derived_;
    Field field_;
    FieldPart part_;
};

/// Whether the shown field has a direction in space at each node, as a displacement has.
bool isVectorField(const Problem& problem, const FieldOptions& look);
/// Such as "Residual" and, on further lines, "primal, x" and "|r| / |b|".
QString legendTitle(const Problem& problem, const FieldOptions& look, bool logarithmic);
/// One colour scale for the shown values of all the runs.
ColourScale scaleFor(const Study& study, const FieldOptions& look, std::span<const NodalValues> shown);

} // namespace residua
