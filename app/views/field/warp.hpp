#pragma once

#include "app/views/field/field_geometry.hpp"
#include "app/views/field/field_values.hpp"

namespace residua {

/// Moves a body's points by a field: along a vector, or else out of the surface by as much as the colour says.
class Warp {
public:
    /// `amount` is 1 for the usual size. `largest` is the magnitude of the vector that moves furthest.
    Warp(const CutGeometry& shape, const ColourScale& scale, bool alongVectors, double largest, double amount);

    /// `shades` may be empty for vectors. Null stays null.
    std::shared_ptr<const Surface> operator()(const std::shared_ptr<const Surface>& surface, const NodalValues& values,
                                              std::span<const float> shades) const;
    Point positionOf(Index node, const NodalValues& values) const;
    /// Holds the body whatever the values are.
    Bounds box() const;
    /// By which vectors are drawn longer than they are.
    double exaggeration() const { return reach_ / largest_; }

private:
    Point offsetAt(Index node, const NodalValues& values, float shade) const;

    const FieldGeometry& geometry_;
    ColourScale scale_;
    bool alongVectors_;
    double largest_, reach_;
    float ground_; ///< the shade that stays where it is
    Point up_{};
    std::vector<Point> normals_; ///< of a curved surface, for each node
};

} // namespace residua
