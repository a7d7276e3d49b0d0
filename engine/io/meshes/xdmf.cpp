// XDMF as FEniCSx, FEniCS and meshio write it: unstructured grids whose arrays are in the XML or in HDF5 files.

#include "engine/io/held_array.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/meshes/mesh_builder.hpp"
#include "engine/io/meshes/vtk_records.hpp"
#include "engine/io/outside_files.hpp"
#include "engine/io/parallel_lines.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/xml_file.hpp"

#include <fmt/format.h>

#include <utility>

namespace residua {
namespace {

struct Shape {
    std::string_view name;
    std::optional<CellType> type; ///< none for points and polygons
    std::int64_t nodes;           ///< 0 if the file says how many
};

/// By the numbers that a mixed topology gives them.
const std::map<Index, Shape>& shapes() {
    using enum CellType;
    static const std::map<Index, Shape> table{
        {1, {"polyvertex", {}, 0}},    {2, {"polyline", line, 0}},   {3, {"polygon", {}, 0}},
        {4, {"tri", triangle, 3}},     {5, {"quad", quad, 4}},       {6, {"tet", tetra, 4}},
        {7, {"pyramid", pyramid, 5}},  {8, {"wedge", prism, 6}},     {9, {"hex", hexahedron, 8}},
        {34, {"edge", line, 3}},       {35, {"quad", quad, 9}},      {36, {"tri", triangle, 6}},
        {37, {"quad", quad, 8}},       {38, {"tet", tetra, 10}},     {39, {"pyramid", pyramid, 13}},
        {40, {"wedge", prism, 15}},    {41, {"wedge", prism, 18}},   {48, {"hex", hexahedron, 20}},
        {49, {"hex", hexahedron, 24}}, {50, {"hex", hexahedron, 27}}};
    return table;
}

/// In lower case. Versions 2 and 3 of the format have different names for some attributes.
std::string setting(const pugi::xml_node& element, const char* name, const char* otherwise = "",
                    const char* otherName = "") {
    return lowercase(element.attribute(name).as_string(element.attribute(otherName).as_string(otherwise)));
}

/// Cells, and the attribute that numbers their groups if there is one.
struct TaggedCells {
    pugi::xml_node topology, tags;
};

class XdmfReader {
public:
    explicit XdmfReader(const Source& source) : source_(source), xml_(source) {}

    Input read() {
        const pugi::xml_node grid = xml_.root().select_node(".//Grid[Topology and Geometry/DataItem]").node();
        if (!grid)
            xml_.fail(xml_.root(), "the file holds no <Grid> with its own <Topology> and <Geometry>");
        if (setting(grid.parent(), "GridType") == "collection" &&
            setting(grid.parent(), "CollectionType") != "temporal" && !grid.next_sibling("Grid").empty())
            xml_.fail(grid.parent(), "a mesh of several grids is not supported; merge them, or save it as .pvtu");
        const pugi::xml_node geometry = grid.child("Geometry");
        std::vector<TaggedCells> lists{{grid.child("Topology"), tagsOf(grid, false)}};
        bool hasOtherMeshes = false;
        for (const pugi::xml_node& other : xml_.root().child("Domain").children("Grid")) {
            if (other == grid || !other.child("Topology"))
                continue;
            if (hasGeometry(other, geometry))
                lists.push_back({other.child("Topology"), tagsOf(other, true)});
            else
                hasOtherMeshes = true;
        }

        std::vector needed{geometry};
        for (const TaggedCells& list : lists)
            needed.insert(needed.end(), {list.topology, list.tags});
        loadArrays(needed);
        addNodes(geometry);
        for (int scope = 0; const TaggedCells& list : lists)
            addCells(list, scope++);
        arrays_.clear();
        Input input = mesh_.finish(source_);
        if (hasOtherMeshes)
            input.notes.emplace_back("The file holds several meshes; the first is used.");
        return input;
    }

private:
    /// Whether a grid lies on these points, by a reference to them or to their dataset.
    bool hasGeometry(const pugi::xml_node& grid, const pugi::xml_node& geometry) const {
        const pugi::xml_node own = grid.child("Geometry");
        if (const pugi::xml_node item = own.child("DataItem"))
            return trim(item.child_value()) == trim(geometry.child_value("DataItem"));
        std::string path(trim(own.empty() ? childNamed(grid, "include").attribute("xpointer").value()
                              : setting(own, "Reference") == "xml" ? own.child_value()
                                                                   : own.attribute("Reference").value()));
        if (path.starts_with("xpointer("))
            path.erase(0, path.find('('));
        try {
            return grid.select_node(path.c_str()).node() == geometry;
        } catch (const pugi::xpath_exception&) {
            xml_.fail(grid, fmt::format("this grid has no geometry, and {} leads to none", excerpt(path)));
        }
    }

    /// A grid that `onlyTags` the mesh's cells or facets need not declare its values as integers.
    static pugi::xml_node tagsOf(const pugi::xml_node& grid, bool onlyTags) {
        const auto isOnCells = [](const pugi::xml_node& it) {
            return isElement(it, "Attribute") && setting(it, "Center") == "cell" &&
                   setting(it, "AttributeType", "scalar", "Type") == "scalar";
        };
        for (const char* name : vtk::groupArrays)
            if (const auto named = grid.find_child_by_attribute("Attribute", "Name", name); isOnCells(named))
                return named;
        return grid.find_child([&](const pugi::xml_node& it) {
            return isOnCells(it) &&
                   (onlyTags || isOneOf(setting(it.child("DataItem"), "NumberType", "float", "DataType"), "int uint"));
        });
    }

    HeldArray inlineArray(const pugi::xml_node& item) const {
        // The source's own bytes, so that a fault has its line.
        std::string_view text(xml_.placeOf(item.first_child()), source_.bytes.end());
        text = item.first_child().type() == pugi::node_pcdata ? text.substr(0, text.find('<')) : text.substr(0, 0);
        const auto values = std::make_shared<std::vector<double>>();
        parseInParallel(source_, text, Quotes::plain, *values, [&](std::string_view piece, auto& found) {
            for (Scanner in(source_, piece); in.nextRecord();)
                found.push_back(in.real("a number"));
        });
        const std::string_view bytes(reinterpret_cast<const char*>(values->data()), sizeof(double) * values->size());
        return {item.parent().name(), std::make_shared<const Bytes>(values, bytes), {bytes, {}, std::endian::native}};
    }

    /// Each HDF5 file is opened once, for all its datasets.
    void loadArrays(const std::vector<pugi::xml_node>& holders) {
        std::map<std::string, std::pair<std::vector<pugi::xml_node>, std::vector<std::string>>> inFiles;
        for (const pugi::xml_node& holder : holders) {
            if (!holder)
                continue;
            const pugi::xml_node item = holder.child("DataItem");
            const std::string format = setting(item, "Format", "xml");
            if (!item || !item.attribute("Reference").empty() || !isOneOf(format, "xml hdf") ||
                setting(item, "ItemType", "uniform") != "uniform")
                xml_.fail(holder,
                          "expected a plain <DataItem> in the format XML or HDF; save the mesh with one of these");
            if (format != "hdf") {
                arrays_.emplace(holder, inlineArray(item));
                continue;
            }
            const std::string_view place = trim(item.child_value());
            const std::size_t colon = std::min(place.find(":/", 2), place.rfind(':'));
            if (colon == std::string_view::npos)
                xml_.fail(item, fmt::format("expected FILE:DATASET, found {}", excerpt(place)));
            auto& [itsHolders, datasets] = inFiles[pathBeside(source_.name, place.substr(0, colon))];
            itsHolders.push_back(holder);
            datasets.emplace_back(place.substr(colon + 1));
        }
        for (const auto& [path, wanted] : inFiles) {
            SharedBytes content;
            const Source file = openNamedFile(source_, xml_.placeOf(wanted.first[0].child("DataItem")), path, content);
            for (std::size_t k = 0; const HeldArray& array : readHdf5(file, "XDMF's HDF5", wanted.second))
                arrays_.emplace(wanted.first[k++], array);
        }
        for (const auto& [holder, array] : arrays_)
            checkDimensions(holder.child("DataItem"), array);
    }

    void checkDimensions(const pugi::xml_node& item, const HeldArray& array) const {
        const std::string_view dimensions = item.attribute("Dimensions").value();
        double announced = 1;
        for (const std::string_view extent : split(dimensions, ' '))
            announced *= extent.empty() ? 1 : toReal(extent).value_or(-1);
        if (array.data.isComplex || announced != static_cast<double>(array.size()))
            xml_.fail(item, fmt::format("the dimensions {} are announced, but the array has {}", excerpt(dimensions),
                                        counted(array.size(), array.data.isComplex ? "complex value" : "value")));
    }

    void addNodes(const pugi::xml_node& geometry) {
        const std::string type = setting(geometry, "GeometryType", "xyz", "Type");
        if (!isOneOf(type, "xy xyz"))
            xml_.fail(geometry, fmt::format("the geometry must be XY or XYZ, not {}", excerpt(type)));
        const std::size_t dim = type == "xy" ? 2 : 3;
        const std::vector<double> values = arrays_.at(geometry).reals(source_);
        if (values.size() % dim != 0)
            xml_.fail(geometry, fmt::format("{} coordinates are no whole number of points", values.size()));
        for (std::size_t k = 0; k < values.size(); k += dim)
            mesh_.addNode(mesh_.nodes(), {values[k], values[k + 1], dim == 3 ? values[k + 2] : 0});
    }

    /// Nothing for a mixed topology.
    std::optional<Shape> shapeOfAll(const pugi::xml_node& topology) const {
        const std::string type = setting(topology, "TopologyType", "", "Type");
        if (type == "mixed")
            return std::nullopt;
        const auto known =
            std::ranges::find_if(shapes(), [&](const auto& entry) { return type.starts_with(entry.second.name); });
        if (known == shapes().end() || type.find("spectral") != std::string::npos)
            xml_.fail(topology, fmt::format("the topology {} is not supported", excerpt(type)));
        Shape shape = known->second;
        if (const std::size_t mark = type.find('_'); mark != std::string::npos)
            shape.nodes = toInteger(type.substr(mark + 1)).value_or(0);
        else if (shape.nodes == 0)
            shape.nodes = topology.attribute("NodesPerElement").as_llong(shape.type ? 2 : 1);
        return shape;
    }

    void addCell(const Shape& shape, std::span<const Index> nodes, MeshBuilder::Group* group) {
        if (shape.name == "polygon") {
            mesh_.addPolygon(nodes, group);
            return;
        }
        const std::size_t each = shape.name == "polyline" ? 2 : nodes.size();
        for (std::size_t first = 0; shape.type && first + each <= nodes.size(); ++first)
            if (const Index cell = mesh_.addCell(*shape.type, nodes.subspan(first, each)); group != nullptr)
                group->cells.push_back(cell);
    }

    void addCells(const TaggedCells& list, int scope) {
        const auto fail = [&](const std::string& cause) { xml_.fail(list.topology, cause); };
        const std::optional<Shape> common = shapeOfAll(list.topology);
        std::vector<Index> numbers = arrays_.at(list.topology).indices(source_, limits::items);
        const std::vector<double> tags = list.tags ? arrays_.at(list.tags).reals(source_) : std::vector<double>();
        const Index base = std::max(list.topology.attribute("BaseOffset").as_int(), 0);
        std::size_t cell = 0;
        for (std::span rest(numbers); !rest.empty(); ++cell) {
            if (cell % (1 << 18) == 0)
                source_.control.report("Reading the cells", -1);
            const auto take = [&](std::size_t count) {
                if (count > rest.size())
                    fail(fmt::format("the topology ends within cell {}, counted from 0", cell));
                return std::exchange(rest, rest.subspan(count)).first(count);
            };
            if (!common && !shapes().contains(rest.front()))
                fail(fmt::format("cell {}, counted from 0, has type {}, which is not supported", cell, rest.front()));
            const Shape shape = common ? *common : shapes().at(take(1).front());
            const std::int64_t count = common || shape.nodes > 0 ? shape.nodes : take(1).front();
            const bool isPolygon = shape.name == "polygon";
            if (count < (shape.type  ? shapeOf(*shape.type).corners
                         : isPolygon ? 3
                                     : 1) ||
                (isPolygon && count > limits::polygonCorners))
                fail(fmt::format("a cell has a number of points, {}, that does not suit its type", count));
            const std::span nodes = take(count);
            for (Index& node : nodes)
                if (node -= base; node < 0 || node >= mesh_.nodes())
                    fail(fmt::format("cell {} uses point {}, both counted from 0, but the file has {}", cell, node,
                                     counted(mesh_.nodes(), "point")));
            const bool isTagged =
                cell < tags.size() && std::abs(tags[cell]) <= limits::items && tags[cell] == std::floor(tags[cell]);
            addCell(shape, nodes, isTagged ? &mesh_.group(static_cast<int>(tags[cell]), scope) : nullptr);
        }
        if (const auto announced = list.topology.attribute("NumberOfElements"); announced.as_ullong(cell) != cell)
            fail(fmt::format("{} cells are announced, but the topology has {}", excerpt(announced.value()), cell));
        if (!list.tags.empty() && tags.size() != cell)
            xml_.fail(list.tags, fmt::format("there are {} tags for {} cells", tags.size(), cell));
    }

    const Source& source_;
    XmlFile xml_;
    std::map<pugi::xml_node, HeldArray> arrays_; ///< by the element that holds the <DataItem>
    MeshBuilder mesh_;
};

} // namespace

bool isXdmf(std::string_view bytes) {
    return bytes.substr(0, 4096).find("<Xdmf") != std::string_view::npos;
}

Input readXdmf(const Source& source) {
    return XdmfReader(source).read();
}

} // namespace residua
