#pragma once

// Points with no cells between them. As a Mesh, each is a line of no length.

#include "engine/model/mesh.hpp"

#include <cmath>

namespace residua::fem {

/// A mesh that has all the points of another, and cells only at some `nodes`.
Mesh pointCloudOn(const Mesh& whole, std::span<const Index> nodes);
bool isPointCloud(const Mesh& mesh);

/// A k-d tree of points, which must outlive it.
class PointFinder {
public:
    static constexpr Index none = -1;

    explicit PointFinder(std::span<const Point> points);

    /// The nearest point `within` a distance, but for those that are `excluded`, which may be empty. Of equally near
    /// ones, the first.
    Index nearest(const Point& to, double within = HUGE_VAL, const std::vector<bool>& excluded = {}) const;

private:
    struct Search;
    void arrange(Index begin, Index end);
    void visit(Index begin, Index end, Search& search) const;

    std::span<const Point> points_;
    std::vector<Index> order_;       ///< the middle of each stretch parts it
    std::vector<std::uint8_t> axes_; ///< across which it does
};

/// The median distance from a point to the nearest other one; 0 if there is none.
double spacingOf(std::span<const Point> points);

} // namespace residua::fem
