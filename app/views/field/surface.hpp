#pragma once

// The polygons and lines by which a mesh is drawn, as plain values that any thread can make.

#include "engine/model/mesh.hpp"

#include <functional>
#include <optional>

namespace residua {

/// Polygons, lines or dots whose corners lie on a mesh's nodes or between two of them.
struct Surface {
    struct Corner {
        Index from = 0, to = 0; ///< nodes
        float share = 0;        ///< of the way from one to the other
        Index nearestNode() const { return share < 0.5F ? from : to; }
    };
    std::vector<Point> points;
    std::vector<Corner> corners; ///< one for each point

    std::vector<Index> start{0}; ///< size() + 1 positions in `members`
    std::vector<Index> members;  ///< each piece's points; all pieces are dots, all lines, or all polygons
    std::vector<Index> cells;    ///< the mesh's cell that each piece came from

    Index size() const { return static_cast<Index>(cells.size()); }
    std::span<const Index> operator[](Index piece) const {
        return {members.data() + start[piece], members.data() + start[piece + 1]};
    }
    bool isDots() const { return size() > 0 && start[1] == 1; }
    bool isLines() const { return size() > 0 && start[1] == 2; }
};

/// Cuts away what lies past a plane across one axis.
struct Cut {
    int axis = 0;
    double share = 0.5;     ///< of the way through the bounding box
    bool keepsLower = true; ///< the side with the smaller coordinates

    /// Through the middle, open towards a viewer at +x, -y, +z.
    static Cut across(int axis) { return {axis, 0.5, axis != 1}; }
    bool operator==(const Cut&) const = default;
};

struct Bounds {
    Point low{}, high{};
    double extent(int axis) const { return high[axis] - low[axis]; }
    bool operator==(const Bounds&) const = default;
};
Bounds boxOf(std::span<const Point> points);

/// A polygon's normal, as long as its area.
Point areaOf(const Surface& surface, Index piece);

/// The outer faces of a solid, the dots of a point cloud, or the cells of any other mesh.
Surface skinOf(const Mesh& mesh);
/// Facets of a mesh, such as a boundary's; those of second order in pieces between their nodes. Surface::cells then
/// counts the facets.
Surface surfaceOf(const Mesh& mesh, const Cells& facets);
/// The pieces that `keep` accepts.
Surface partOf(const Surface& surface, const std::function<bool(Index piece)>& keep);
/// The part of a surface that a cut keeps.
Surface clip(const Surface& skin, const Cut& cut, const Bounds& box);
/// The cross-section of a solid mesh at the cut.
Surface sectionOf(const Mesh& solid, const Cut& cut, const Bounds& box);
/// The feature edges: where a surface ends or folds sharply.
Surface creasesOf(const Surface& skin);
/// Adds to `lines` the edges of the polygons that do not lie between two pieces of one face of a cell.
void addCellOutlines(const Surface& surface, Surface& lines);
/// Merges the points that share a cube of side `grain`, but not within `clear` of `focus`, and drops what collapses.
Surface simplified(const Surface& surface, double grain, const std::optional<Point>& focus, double clear);
/// The lines along which `values`, one for each point of the polygons, pass through the ascending `levels`.
Surface contoursOf(const Surface& surface, std::span<const float> values, std::span<const float> levels);

} // namespace residua
