#pragma once

#include "app/views/field/field_geometry.hpp"
#include "app/views/field/field_values.hpp"

namespace residua {

/// Displaces the mesh's points by a field, as ParaView's warp filters do: along a vector, or along the normal by a
/// scalar.
class Warp {
public:
    /// `amount` is 1 for the usual size. `largest` is the magnitude of the vector that moves furthest.
    Warp(const CutGeometry& shape, const ColourScale& scale, bool alongVectors, double largest, double amount);

    /// The displaced surface; null stays null. `shades` may be empty for vectors.
    std::shared_ptr<const Surface> operator()(const std::shared_ptr<const Surface>& surface, const NodalValues& values,
                                              std::span<const float> shades) const;
    Point positionOf(Index node, const NodalValues& values) const;
    /// A box that holds the displaced mesh whatever the values are.
    Bounds box() const;
    /// The factor by which vectors are magnified.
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
