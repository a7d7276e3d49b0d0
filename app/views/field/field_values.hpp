#pragma once

#include "app/render/scene/colour_scale.hpp"
#include "app/views/field/field_look.hpp"

namespace residua {

/// A field of one value for each unknown, read node by node. It owns nothing.
class NodalValues {
public:
    NodalValues(const Problem& problem, std::span<const double> values, Field field);

    /// Several values at a node give their magnitude; several iterations, the last.
    double operator()(Index node) const;
    Point vectorAt(Index node) const;
    bool isHeld(Index node) const;
    /// Of the finite values. A held node has a solution, and no other field.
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
/// One scale for the values that are shown of all the look's runs.
ColourScale scaleFor(const Study& study, const FieldLook& look, std::span<const NodalValues> shown);

} // namespace residua
