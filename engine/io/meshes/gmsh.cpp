// Gmsh's MSH formats 2.2, 4.0 and 4.1, as text and in binary.

#include "engine/io/limits.hpp"
#include "engine/io/meshes/mesh_builder.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

struct ElementType {
    std::optional<CellType> cell; ///< none for a point
    int nodes = 0;
};

/// Gmsh's numbers for the complete and the serendipity elements of every order, with their counts of nodes.
std::map<int, ElementType> elementTypes() {
    std::map<int, ElementType> types{{15, {std::nullopt, 1}}};
    const auto add = [&](CellType cell, std::initializer_list<std::pair<int, int>> numbersAndNodes) {
        for (const auto& [number, nodes] : numbersAndNodes)
            types[number] = {cell, nodes};
    };
    // clang-format off
    add(CellType::line, {{1, 2}, {8, 3}, {26, 4}, {27, 5}, {28, 6}, {62, 7}, {63, 8}, {64, 9}, {65, 10}, {66, 11}});
    add(CellType::triangle, {{2, 3}, {9, 6}, {20, 9}, {21, 10}, {22, 12}, {23, 15}, {24, 15}, {25, 21}, {42, 28},
        {43, 36}, {44, 45}, {45, 55}, {46, 66}, {52, 18}, {53, 21}, {54, 24}, {55, 27}, {56, 30}});
    add(CellType::quad, {{3, 4}, {10, 9}, {16, 8}, {36, 16}, {37, 25}, {38, 36}, {39, 12}, {40, 16}, {41, 20}, {47, 49},
        {48, 64}, {49, 81}, {50, 100}, {51, 121}, {57, 24}, {58, 28}, {59, 32}, {60, 36}, {61, 40}});
    add(CellType::tetra, {{4, 4}, {11, 10}, {29, 20}, {30, 35}, {31, 56}, {32, 22}, {33, 28}, {71, 84}, {72, 120},
        {73, 165}, {74, 220}, {75, 286}, {79, 34}, {80, 40}, {81, 46}, {82, 52}, {83, 58}, {137, 16}});
    add(CellType::pyramid, {{7, 5}, {14, 14}, {19, 13}, {118, 30}, {119, 55}, {120, 91}, {121, 140}, {122, 204},
        {123, 285}, {124, 385}, {125, 21}, {126, 29}, {127, 37}, {128, 45}, {129, 53}, {130, 61}, {131, 69}});
    add(CellType::prism, {{6, 6}, {13, 18}, {18, 15}, {90, 40}, {91, 75}, {106, 126}, {107, 196}, {108, 288},
        {109, 405}, {110, 550}, {111, 24}, {112, 33}, {113, 42}, {114, 51}, {115, 60}, {116, 69}, {117, 78}});
    add(CellType::hexahedron, {{5, 8}, {12, 27}, {17, 20}, {92, 64}, {93, 125}, {94, 216}, {95, 343}, {96, 512},
        {97, 729}, {98, 1000}, {99, 32}, {100, 44}, {101, 56}, {102, 68}, {103, 80}, {104, 92}, {105, 104}});
    // clang-format on
    return types;
}

class GmshReader {
public:
    explicit GmshReader(const Source& source) : source_(source), in_(source) {}

    Input read() {
        while (in_.nextRecord() && in_.rest().starts_with("$Comments")) {
            readSection("Comments");
            endSection("Comments");
        }
        if (const std::string_view first = in_.word(); lowercase(first) != "$meshformat")
            in_.failExpecting("$MeshFormat, with which a Gmsh file starts", first);
        readFormat();
        endSection("MeshFormat");
        while (in_.nextRecord()) {
            const std::string_view heading = in_.word();
            if (!heading.starts_with('$'))
                in_.failExpecting("a section such as $Nodes", heading);
            in_.endLine();
            in_.line();
            readSection(heading.substr(1));
            endSection(heading.substr(1));
        }
        if (!hasElements_)
            in_.failExpecting("the section $Elements", {});
        return mesh_.finish(source_);
    }

private:
    void readFormat() {
        in_.requireRecord("the version");
        const double version = in_.real("the version");
        isVersion2_ = version >= 2 && version < 3;
        isVersion40_ = version == 4;
        if (!isVersion2_ && !isVersion40_ && version != 4.1)
            in_.fail(fmt::format("this is version {} of Gmsh's format; save the mesh as version 4.1 or 2.2", version));
        isBinary_ = in_.integer("the file type", 0, 1) == 1;
        sizeBytes_ = in_.integer("the size of a number");
        if (!isBinary_)
            return;
        if (sizeBytes_ != 8 && (isVersion2_ || sizeBytes_ != 4))
            in_.fail(fmt::format("numbers of {} bytes are not supported", sizeBytes_));
        in_.line();
        const std::string_view one = in_.take(4, "the number 1");
        in_.startBinary(one.front() == 1 ? std::endian::little : std::endian::big);
    }

    void readSection(std::string_view name) {
        const std::string key = lowercase(name);
        if (key == "physicalnames") {
            readNames();
        } else if (key == "entities" || key == "partitionedentities") {
            readEntities(key != "entities");
        } else if (key == "nodes" || key == "parametricnodes") {
            isVersion2_ ? readNodes2(key != "nodes") : readNodes4();
        } else if (key == "elements") {
            isVersion2_ ? readElements2() : readElements4();
            hasElements_ = true;
        } else {
            in_.take(in_.rest().find("$End" + std::string(name)), "the end of the section " + excerpt(name));
        }
    }

    void endSection(std::string_view name) {
        const std::string end = "$End" + std::string(name);
        in_.nextRecord();
        if (const std::string_view found = in_.word(); lowercase(found) != lowercase(end))
            in_.failExpecting(validUtf8(end), found);
    }

    // The fields of a record, which is a line of text or a run of bytes.
    void startRecord() {
        if (!isBinary_)
            in_.nextRecord();
    }
    void endRecord() {
        if (!isBinary_)
            in_.endLine();
    }
    int tag(std::string_view what) {
        const auto value = isBinary_ ? in_.binary<std::int32_t>(what) : in_.integer(what);
        if (value < -limits::items || value > limits::items)
            in_.fail(fmt::format("{} is out of range for {}", value, what));
        return static_cast<int>(value);
    }
    std::int64_t id(std::string_view what) {
        if (!isBinary_)
            return in_.integer(what);
        return isVersion2_ || sizeBytes_ == 4 ? in_.binary<std::int32_t>(what) : in_.binary<std::int64_t>(what);
    }
    /// Of a node or an element. In version 4.0 it is narrower than a count.
    std::int64_t itemNumber(std::string_view what) { return isVersion40_ ? tag(what) : id(what); }
    Index count(std::string_view items, std::int64_t bytesEach = 2) {
        return in_.checkCount(id("a count"), items, bytesEach);
    }
    double coordinate() { return isBinary_ ? in_.binary<double>("a coordinate") : in_.real("a coordinate"); }
    /// The count that some sections give as text even in a binary file.
    Index countLine(std::string_view items) {
        in_.nextRecord();
        const Index listed = in_.checkCount(in_.integer("a count"), items, 4);
        in_.endLine();
        in_.line();
        return listed;
    }

    void readNames() {
        for (Index left = countLine("names"); left > 0; --left) {
            in_.nextRecord();
            const auto dim = static_cast<int>(in_.integer("a dimension", 0, 3));
            const auto number = static_cast<int>(in_.integer("a group's number", -limits::items, limits::items));
            mesh_.group(std::abs(number), dim).name = unquote(trim(in_.line()));
        }
    }

    std::vector<int> tagList(std::string_view items) {
        std::vector<int> tags(count(items));
        for (int& value : tags)
            value = std::abs(tag("a tag"));
        return tags;
    }

    void readEntities(bool arePartitioned) {
        if (arePartitioned) {
            startRecord();
            id("the number of partitions");
            startRecord();
            for (Index ghosts = count("ghost entities"); ghosts > 0; --ghosts) {
                startRecord();
                tag("a ghost entity");
                tag("a partition");
            }
        }
        startRecord();
        const std::array counts{count("points"), count("curves"), count("surfaces"), count("volumes")};
        for (int dim = 0; dim <= 3; ++dim)
            for (Index left = counts[dim]; left > 0; --left)
                readEntity(dim, arePartitioned);
    }

    void readEntity(int dim, bool isPartitioned) {
        startRecord();
        const int entity = tag("an entity's tag");
        int parentDim = dim;
        if (isPartitioned) {
            parentDim = tag("a dimension");
            tag("a parent's tag");
            tagList("partitions");
        }
        // The bounding box is not used, and that of an empty entity is not finite.
        for (int k = 0; k < (dim == 0 && !isVersion40_ ? 3 : 6); ++k)
            isBinary_ ? in_.take(sizeof(double), "a bounding box") : in_.word();
        std::vector<int> groups = tagList("physical groups");
        // An interface between partitions repeats the groups of the volume that it cuts.
        if (parentDim == dim)
            groupsOfEntity_[{dim, entity}] = std::move(groups);
        if (dim > 0)
            tagList("bounding entities");
    }

    std::int64_t newNodeId() {
        startRecord();
        const std::int64_t node = itemNumber("a node's number");
        if (!nodeNumbers_.add(node))
            in_.fail(fmt::format("node {} is defined twice", node));
        return node;
    }

    void readNodes2(bool areParametric) {
        for (Index left = countLine("nodes"); left > 0; --left) {
            const std::int64_t node = newNodeId();
            mesh_.addNode(node, {coordinate(), coordinate(), coordinate()});
            if (areParametric) {
                const int dim = tag("a dimension");
                tag("an entity's tag");
                for (int parameter = 0; dim < 3 && parameter < dim; ++parameter)
                    coordinate();
            }
            endRecord();
        }
    }

    /// Calls readBlock(), which returns its number of items, for each block of a section of version 4.
    template <class ReadBlock>
    void readBlocks(std::string_view items, const ReadBlock& readBlock) {
        startRecord();
        const Index blocks = count("blocks");
        const Index announced = count(items, 4);
        if (!isVersion40_) {
            id("the lowest tag");
            id("the highest tag");
        }
        std::int64_t found = 0;
        for (Index block = 0; block < blocks; ++block) {
            startRecord();
            int dim = tag("an entity's dimension or tag"), entity = tag("an entity's dimension or tag");
            if (isVersion40_)
                std::swap(dim, entity);
            if (dim < 0 || dim > 3)
                in_.fail(fmt::format("an entity cannot have dimension {}", dim));
            found += readBlock(dim, entity);
        }
        if (found != announced)
            in_.fail(fmt::format("the section announces {} {}, but its blocks hold {}", announced, items, found));
    }

    void readNodes4() {
        readBlocks("nodes", [&](int dim, int /*entity*/) {
            const int parameters = tag("0 or 1") != 0 && (!isVersion40_ || dim != 3) ? dim : 0;
            const Index listed = count("nodes", 8);
            for (Index k = 0; k < listed && !isVersion40_; ++k)
                newNodeId();
            for (Index k = 0; k < listed; ++k) {
                if (isVersion40_)
                    newNodeId();
                else
                    startRecord();
                mesh_.addNode(nodeNumbers_.ids()[mesh_.nodes()], {coordinate(), coordinate(), coordinate()});
                for (int parameter = 0; parameter < parameters; ++parameter)
                    coordinate();
                endRecord();
            }
            return listed;
        });
    }

    ElementType elementType() {
        static const std::map<int, ElementType> types = elementTypes();
        const int number = tag("an element type");
        if (!types.contains(number))
            in_.fail(fmt::format("Gmsh's element type {} is not supported", number));
        return types.at(number);
    }

    void readElementNodes(const ElementType& type, std::int64_t element, std::span<const int> groups) {
        nodes_.clear();
        for (int k = 0; k < type.nodes; ++k) {
            const std::int64_t node = itemNumber("a node's number");
            const auto position = nodeNumbers_.find(node);
            if (!position)
                in_.fail(fmt::format("element {} uses node {}, which is not defined", element, node));
            nodes_.push_back(*position);
        }
        endRecord();
        if (!type.cell)
            return;
        const Index cell = mesh_.addCell(*type.cell, nodes_);
        for (const int group : groups)
            if (group != 0)
                mesh_.group(group, shapeOf(*type.cell).dim).cells.push_back(cell);
    }

    void readTagsAndNodes(const ElementType& type, std::int64_t element, Index tags) {
        const int group = tags > 0 ? std::abs(tag("a tag")) : 0;
        for (Index k = 1; k < tags; ++k)
            tag("a tag");
        readElementNodes(type, element, {&group, 1});
    }

    void readElements2() {
        for (Index left = countLine("elements"); left > 0;) {
            startRecord();
            if (isBinary_) {
                const ElementType type = elementType();
                const Index listed = count("elements"), tags = count("tags");
                if (listed > left)
                    in_.fail("the section holds more elements than it announces");
                for (Index k = 0; k < listed; ++k, --left)
                    readTagsAndNodes(type, id("an element's number"), tags);
            } else {
                const std::int64_t element = id("an element's number");
                const ElementType type = elementType();
                readTagsAndNodes(type, element, count("tags"));
                --left;
            }
        }
    }

    void readElements4() {
        readBlocks("elements", [&](int dim, int entity) {
            const ElementType type = elementType();
            const Index listed = count("elements", 2 * (type.nodes + 1));
            const std::vector<int>& groups = groupsOfEntity_[{dim, entity}];
            for (Index k = 0; k < listed; ++k) {
                startRecord();
                readElementNodes(type, itemNumber("an element's number"), groups);
            }
            return listed;
        });
    }

    const Source& source_;
    Scanner in_;
    bool isVersion2_ = false;
    bool isVersion40_ = false;
    bool isBinary_ = false;
    bool hasElements_ = false;
    std::int64_t sizeBytes_ = 0;
    std::map<std::pair<int, int>, std::vector<int>> groupsOfEntity_;
    IdNumbering nodeNumbers_;
    MeshBuilder mesh_;
    std::vector<Index> nodes_;
};

} // namespace

bool isGmsh(std::string_view bytes) {
    return firstLine(bytes) == "$meshformat";
}

Input readGmsh(const Source& source) {
    return GmshReader(source).read();
}

} // namespace residua
