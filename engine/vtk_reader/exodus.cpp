// Exodus II: element blocks are regions and side sets are boundaries; in a file with no side sets, node sets are.
// The arrays are read through netCDF, because VTK's reader takes the wrong nodes for types that it has no cell for.

#include "engine/io/limits.hpp"
#include "engine/vtk_reader/exodus_elements.hpp"
#include "engine/vtk_reader/netcdf_file.hpp"
#include "engine/vtk_reader/records.hpp"

#include <strings.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace residua::vtk {
namespace {

enum Scope { blockScope = 1, sideSetScope, nodeSetScope };

/// An element block, a side set or a node set.
struct Entity {
    std::string suffix; ///< of its variables' names: its place in the file, from 1
    long long id;
    std::string name;
};

struct Block {
    Entity entity;
    std::optional<ExodusElement> element; ///< none for polygons
    long long firstElement = 0;           ///< side sets count the elements through all blocks
    std::vector<long long> nodes = {};    ///< from 0
    std::vector<std::size_t> start = {0}; ///< size() + 1 positions in `nodes`

    long long size() const { return std::ssize(start) - 1; }
    std::span<const long long> operator[](long long k) const {
        return std::span(nodes).subspan(start[k], start[k + 1] - start[k]);
    }
};

class ExodusReader {
public:
    explicit ExodusReader(const NetcdfFile& file) : file_(file), spaceDim_(file_.length("num_dim")) {}

    void convert() {
        writeNodes();
        for (const Entity& entity : entities("eb", "num_el_blk"))
            if (file_.length("num_el_in_blk" + entity.suffix) > 0)
                blocks_.push_back(readBlock(entity));
        writeBlocks();
        const std::vector<Entity> sideSets = entities("ss", "num_side_sets");
        for (const Entity& set : sideSets)
            writeSideSet(set);
        if (sideSets.empty())
            for (const Entity& set : entities("ns", "num_node_sets"))
                writeNodeSet(set);
    }

private:
    std::vector<Entity> entities(const std::string& kind, const std::string& dimension) const {
        const std::vector<long long> ids = file_.integers(kind + "_prop1");
        std::vector<std::string> names = file_.names(kind + "_names");
        names.resize(file_.length(dimension));
        std::vector<Entity> list(names.size());
        for (long long k = 0; k < std::ssize(names); ++k)
            list[k] = {std::to_string(k + 1), k < std::ssize(ids) ? ids[k] : k + 1, names[k]};
        return list;
    }

    void writeNodes() const {
        const std::size_t nodes = file_.length("num_nodes");
        if (nodes == 0 || spaceDim_ < 1 || spaceDim_ > 3)
            fail("this netCDF file is not an Exodus mesh");
        // Older files hold the axes one after another in one variable.
        std::vector<double> coordinates = file_.reals("coord");
        if (coordinates.empty())
            for (const char axis : std::string_view("xyz", spaceDim_))
                std::ranges::copy(file_.reals(std::string("coord") + axis), std::back_inserter(coordinates));
        if (coordinates.size() != nodes * spaceDim_)
            fail("the file lacks coordinates of its nodes");
        const std::vector<long long> ids = file_.integers("node_num_map");
        for (std::size_t node = 0; node < nodes; ++node) {
            std::array<double, 3> point{};
            for (std::size_t axis = 0; axis < spaceDim_; ++axis)
                point[axis] = coordinates[axis * nodes + node];
            writeNode(node < ids.size() ? ids[node] : static_cast<long long>(node) + 1, point);
        }
    }

    Block readBlock(const Entity& entity) const {
        const std::string title = "element block " + std::to_string(entity.id), lists = "connect" + entity.suffix;
        const std::string type = file_.text(lists, "elem_type");
        if (file_.has("facconn" + entity.suffix) && !file_.has(lists))
            fail(title + " holds general polyhedra (NFACED), which are not supported");
        const std::size_t elements = file_.length("num_el_in_blk" + entity.suffix);
        const std::size_t nodesEach = file_.length("num_nod_per_el" + entity.suffix);
        Block block{entity, exodusElement(type, nodesEach, spaceDim_),
                    blocks_.empty() ? 0 : blocks_.back().firstElement + blocks_.back().size(), file_.integers(lists)};
        if (block.element)
            for (std::size_t k = 1; k <= elements; ++k)
                block.start.push_back(k * nodesEach);
        else if (strcasecmp(type.c_str(), "nsided") == 0)
            for (const long long corners : file_.integers("ebepecnt" + entity.suffix)) {
                if (corners < 3 || std::cmp_greater(corners, limits::polygonCorners))
                    fail(title + " has a polygon of " + std::to_string(corners) + " corners");
                block.start.push_back(block.start.back() + corners);
            }
        else
            fail(title + " has the type \"" + type + "\" with " + std::to_string(nodesEach) +
                 " nodes, which is not supported");
        if (block.start.back() != block.nodes.size() || std::cmp_not_equal(block.size(), elements))
            fail(title + " does not list the nodes of its " + std::to_string(elements) + " elements");
        countFromZero(block.nodes, title);
        return block;
    }

    void countFromZero(std::vector<long long>& nodes, const std::string& title) const {
        const std::size_t all = file_.length("num_nodes");
        for (long long& node : nodes) {
            if (node < 1 || std::cmp_greater(node, all))
                fail(title + " uses node " + std::to_string(node) + ", but the file has " + std::to_string(all));
            --node;
        }
    }

    /// In the order of their ids, as ParaView numbers the cells.
    void writeBlocks() const {
        std::vector<std::size_t> order(blocks_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](std::size_t k) { return blocks_[k].entity.id; });
        for (const std::size_t k : order) {
            const Block& block = blocks_[k];
            startGroup(blockScope, block.entity.id, block.entity.name);
            for (long long element = 0; element < block.size(); ++element)
                if (!block.element)
                    writePolygon(block[element]);
                else if (block.element->type)
                    writeCell(*block.element->type, block[element]);
        }
    }

    /// False if the element has no such side.
    static bool writeSide(const Block& block, std::span<const long long> nodes, long long side) {
        if (!block.element) {
            if (side > std::ssize(nodes))
                return false;
            writeCell(CellType::line, std::array{nodes[side - 1], nodes[side % std::ssize(nodes)]});
            return true;
        }
        const auto& [type, isTwoSided] = *block.element;
        if (!type)
            return true;
        if (isTwoSided && side <= 2) {
            writeCell(*type, nodes);
            return true;
        }
        const Cells& sides = exodusSides(*type);
        const long long place = side - (isTwoSided ? 3 : 1);
        if (place >= sides.size())
            return false;
        std::vector<long long> corners;
        for (const Index corner : sides[static_cast<Index>(place)])
            corners.push_back(nodes[corner]);
        writeCell(sides.types[place], corners);
        return true;
    }

    void writeSideSet(const Entity& set) const {
        const std::string title = "side set " + std::to_string(set.id);
        const std::vector<long long> elements = file_.integers("elem_ss" + set.suffix);
        const std::vector<long long> sides = file_.integers("side_ss" + set.suffix);
        if (elements.size() != sides.size())
            fail(title + " does not list a side for each of its elements");
        startGroup(sideSetScope, set.id, set.name);
        for (std::size_t k = 0; k < elements.size(); ++k) {
            const auto block = std::ranges::lower_bound(blocks_, elements[k], {},
                                                        [](const Block& of) { return of.firstElement + of.size(); });
            if (elements[k] < 1 || sides[k] < 1 || block == blocks_.end() ||
                !writeSide(*block, (*block)[elements[k] - 1 - block->firstElement], sides[k]))
                fail(title + " lists side " + std::to_string(sides[k]) + " of element " + std::to_string(elements[k]) +
                     ", which the mesh does not have");
        }
    }

    void writeNodeSet(const Entity& set) const {
        std::vector<long long> nodes = file_.integers("node_ns" + set.suffix);
        countFromZero(nodes, "node set " + std::to_string(set.id));
        startGroup(nodeSetScope, set.id, set.name);
        writeMembers(nodes);
    }

    const NetcdfFile& file_;
    std::size_t spaceDim_;
    std::vector<Block> blocks_; ///< those with elements, in the file's order
};

} // namespace

void convertExodus(const NetcdfFile& file) {
    ExodusReader(file).convert();
}

} // namespace residua::vtk
