#pragma once

#include "engine/io/source.hpp"

#include <functional>
#include <map>
#include <unordered_map>

namespace residua {

/// Numbers a file's ids from 0, in the order in which they are added.
class IdNumbering {
public:
    /// False if the id is there already.
    bool add(std::int64_t id);
    std::optional<Index> find(std::int64_t id) const;
    const std::vector<std::int64_t>& ids() const { return ids_; }

private:
    std::vector<std::int64_t> ids_;
    std::size_t consecutive_ = 0; ///< how many of the first ids count up by one, and so need no entry in the map
    std::unordered_map<std::int64_t, Index> others_;
};

/// Collects what a file lists, in any order of dimensions, and makes a Mesh of it.
class MeshBuilder {
public:
    /// Cells of any dimension. Those of the mesh's own become a region, and those of one less a boundary.
    struct Group {
        std::string name;
        int number = 0;
        std::vector<Index> cells;
        std::vector<Index> nodes;       ///< adds the facets on the outside of the mesh that have only these nodes
        std::vector<Index> outerFacets; ///< adds those of these cells that lie on the outside of the mesh
    };

    /// The positions in the mesh of the nodes and cells that were added; negative for those that are left out.
    struct Positions {
        std::vector<Index> nodes, cells;
    };
    using Amendment = std::function<void(Mesh&, const Positions&)>;

    /// Returns the node's position, by which cells refer to it.
    Index addNode(std::int64_t id, const Point& point);
    void moveNode(Index node, const Point& point) { points_[node] = point; }
    /// For a file that lists them apart from its cells: `extend` appends a cell's further nodes to its corners, and
    /// there are `others` that it leaves out.
    void addMidNodes(const std::function<void(CellType, std::vector<Index>&)>& extend, Index others);
    /// The corners come first, in VTK's order, and then any further nodes; see arrangeMidNodes(). Returns the cell's
    /// position.
    Index addCell(CellType type, std::span<const Index> nodes);
    /// Adds a triangle, a quadrilateral or the triangles of a larger polygon, and puts them in `group` if there is one.
    void addPolygon(std::span<const Index> corners, Group* group = nullptr);
    /// Adds the triangles of each three nodes in a row, all facing alike. A repeated node only turns the strip.
    void addStrip(std::span<const Index> nodes, Group* group = nullptr);
    /// The group of this name, made on first use and numbered in the order of first use.
    Group& namedGroup(std::string_view name, int scope = 0);
    /// The group with this number, made on first use. Groups in different scopes may share a number.
    Group& group(int number, int scope = 0);

    Index nodes() const { return static_cast<Index>(points_.size()); }
    const Cells& cells() const { return cells_; }

    /// Keeps the cells of the highest dimension, each once, and the nodes that they use. Cells that each have their own
    /// copies of their points are joined. `amend` may add to the mesh before it gets any mid nodes that the file leaves
    /// out.
    Input finish(const Source& source, const Amendment& amend = {});

private:
    /// Whether the file lists several cells of this dimension, and no two of them share a node.
    bool areCellsApart(int dim) const;
    /// If the cells are apart, makes them use one node wherever they have copies. Returns the number of copies.
    Index joinCells(int dim, TaskControl& control);
    /// Both return the new positions.
    std::vector<Index> collectNodes(Mesh& mesh, const Source& source) const;
    std::vector<Index> collectCells(Mesh& mesh, const std::vector<Index>& newNode, Input& input, TaskControl& control);

    std::vector<Point> points_;
    std::vector<std::int64_t> ids_;
    /// For each node, the highest dimension of a cell that has it other than as a corner.
    std::vector<std::uint8_t> higherOrderIn_;
    Index unlistedNodes_ = 0;
    bool hasFurtherNodes_ = false;
    std::vector<Index> originals_; ///< of each node, if cells were joined
    Cells cells_;
    /// For each cell, whether it is a further triangle of the polygon or the strip that the cell before it came from.
    std::vector<bool> continues_;
    std::map<std::pair<int, int>, Group> groups_;
    std::map<int, std::map<std::string, int, std::less<>>> numbersOfNames_;
};

} // namespace residua
