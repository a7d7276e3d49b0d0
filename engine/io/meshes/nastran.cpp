// The mesh of Nastran's bulk data. An element's property numbers its region or its boundary.

#include "engine/io/limits.hpp"
#include "engine/io/meshes/mesh_builder.hpp"
#include "engine/io/meshes/nastran_cards.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"
#include "engine/mesh/geometry.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <numbers>
#include <set>

namespace residua {
namespace {

struct ElementKind {
    CellType type;
    std::size_t nodes; ///< at most; those after the corners may be left out
};

const std::map<std::string_view, ElementKind>& elementKinds() {
    static const auto kinds = [] {
        std::map<std::string_view, ElementKind> table;
        const auto add = [&](CellType type, std::size_t nodes, std::string_view names) {
            for (const std::string_view name : split(names, ' '))
                table[name] = {type, nodes};
        };
        add(CellType::line, 2, "crod cbar cbeam ctube");
        add(CellType::triangle, 3, "ctria3 ctriar cplstn3 cplsts3");
        add(CellType::triangle, 6, "ctria6 cplstn6 cplsts6");
        add(CellType::quad, 4, "cquad4 cquadr cshear cplstn4 cplsts4");
        add(CellType::quad, 8, "cquad8 cplstn8 cplsts8");
        add(CellType::quad, 9, "cquad cquad9");
        add(CellType::tetra, 10, "ctetra");
        add(CellType::pyramid, 13, "cpyram cpyra");
        add(CellType::prism, 15, "cpenta");
        add(CellType::hexahedron, 20, "chexa");
        return table;
    }();
    return kinds;
}

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

constexpr Index byDefault = -1;

struct GridPoint {
    NastranPlace place;
    Index system;
    Point local;
};

/// Given by its origin, a point on its z axis and one in its xz plane: as grid points, or in another system.
struct CoordinateSystem {
    NastranPlace place;
    char kind = 'r'; ///< rectangular, cylindrical or spherical
    std::optional<std::array<Index, 3>> grids;
    Index reference = 0;
    std::array<Point, 3> points = {};
    std::optional<std::array<Point, 4>> frame = {}; ///< the origin and the axes, once they are known
};

struct ListedElement {
    NastranPlace place;
    CellType type;
    Index property;
    std::size_t end; ///< of its nodes
};

using namespace fem;

class NastranReader {
public:
    explicit NastranReader(const Source& source) : source_(source) {}

    Input read() {
        const bool hasEnd = deck_.read(source_, [&](const NastranCard& card) { readCard(card); });
        // Cards may come in any order.
        MeshBuilder mesh;
        for (std::size_t k = 0; k < grids_.size(); ++k)
            mesh.addNode(gridNumbers_.ids()[k], placeOf(grids_[k], 0));
        std::size_t begin = 0;
        for (const ListedElement& element : elements_) {
            const std::span nodes(nodes_.data() + begin, element.end - begin);
            for (Index& node : nodes)
                node = positionOf(node, element.place);
            const Index cell = mesh.addCell(element.type, nodes);
            if (cell % (1 << 18) == 0)
                source_.control.report("Reading the cells", -1);
            if (element.property != 0)
                mesh.group(element.property).cells.push_back(cell);
            begin = element.end;
        }
        Input input = mesh.finish(source_);
        if (!leftOut_.empty())
            input.notes.push_back(
                fmt::format("Left out: the elements {}, which are no cells.", fmt::join(leftOut_, ", ")));
        if (hasModel_)
            input.notes.emplace_back("Only the mesh is read, and not the file's materials, supports and loads.");
        if (!hasEnd)
            input.notes.emplace_back("The file lacks the closing ENDDATA; check that no part of it is missing.");
        return input;
    }

private:
    void readCard(const NastranCard& card) {
        const std::string& name = card.name;
        if (name == "grid") {
            readGrid(card);
        } else if (const auto kind = elementKinds().find(name); kind != elementKinds().end()) {
            readElement(card, kind->second);
        } else if (name == "grdset") {
            defaultSystem_ = card.integer(1, "a coordinate system", 0);
        } else if (isOneOf(name, "cord2r cord2c cord2s")) {
            systems_[card.integer(0, "a system's number")] = {card.place,
                                                              name.back(),
                                                              {},
                                                              card.integer(1, "a coordinate system", 0),
                                                              {card.point(2), card.point(5), card.point(8)}};
        } else if (isOneOf(name, "cord1r cord1c cord1s")) {
            for (std::size_t k = 0; k <= 4 && !card.field(k).empty(); k += 4)
                systems_[card.integer(k, "a system's number")] = {card.place, name.back(),
                                                                  std::array{card.integer(k + 1, "a grid point"),
                                                                             card.integer(k + 2, "a grid point"),
                                                                             card.integer(k + 3, "a grid point")}};
        } else if (startsWithAny(name, {"ctri", "cqua", "ctet", "cpyr", "cpen", "chex", "cihex", "cwedge", "ctra"})) {
            card.place.fail(fmt::format("elements of the kind {} are not supported", excerpt(name)));
        } else if (startsWithAny(name, {"celas", "cdamp", "cmass", "conm", "conrod", "cbush", "cgap", "cvisc", "cweld",
                                        "cfast", "cbend", "rbe", "rbar", "rrod"})) {
            leftOut_.insert(excerpt(name));
        } else if (startsWithAny(name, {"mat", "spc", "force", "moment", "pload", "grav", "temp"})) {
            hasModel_ = true;
        }
    }

    void readGrid(const NastranCard& card) {
        const Index id = card.integer(0, "a grid point's number");
        const GridPoint grid{card.place, card.integer(1, "a coordinate system", byDefault), card.point(2)};
        if (gridNumbers_.add(id))
            grids_.push_back(grid);
        else if (const GridPoint& known = grids_[*gridNumbers_.find(id)];
                 known.system != grid.system || known.local != grid.local)
            card.place.fail(fmt::format("grid point {} is defined twice", id));
    }

    void readElement(const NastranCard& card, const ElementKind& kind) {
        const std::size_t corners = shapeOf(kind.type).corners;
        for (std::size_t k = 0; k < corners; ++k)
            nodes_.push_back(card.integer(2 + k, "a corner's grid point"));
        // The first corner stands in for a node that is absent.
        const std::size_t first = nodes_.size() - corners;
        bool hasMidNodes = false;
        for (std::size_t k = corners; k < kind.nodes; ++k) {
            const Index node = card.integer(2 + k, "a grid point", 0);
            hasMidNodes = hasMidNodes || node != 0;
            nodes_.push_back(node != 0 ? node : nodes_[first]);
        }
        if (!hasMidNodes)
            nodes_.resize(first + corners);
        elements_.push_back({card.place, kind.type, card.integer(1, "a property's number", 0), nodes_.size()});
    }

    Index positionOf(Index id, const NastranPlace& user) const {
        const auto position = gridNumbers_.find(id);
        if (!position)
            user.fail(fmt::format("grid point {} is not defined", id));
        return *position;
    }

    Point placeOf(const GridPoint& grid, int depth) {
        return inBasicSystem(grid.local, grid.system == byDefault ? defaultSystem_ : grid.system, grid.place, depth);
    }

    Point inBasicSystem(Point local, Index number, const NastranPlace& user, int depth) {
        if (number == 0)
            return local;
        const auto found = systems_.find(number);
        if (found == systems_.end())
            user.fail(fmt::format("coordinate system {} is not defined by a CORD1 or a CORD2 card", number));
        CoordinateSystem& system = found->second;
        if (!system.frame)
            system.frame = frameOf(system, depth + 1);
        constexpr double degree = std::numbers::pi / 180;
        const double radius = local[0], first = degree * local[1], second = degree * local[2];
        if (system.kind == 'c')
            local = {radius * std::cos(first), radius * std::sin(first), local[2]};
        else if (system.kind == 's')
            local = {radius * std::sin(first) * std::cos(second), radius * std::sin(first) * std::sin(second),
                     radius * std::cos(first)};
        const auto& [origin, x, y, z] = *system.frame;
        return origin + local[0] * x + local[1] * y + local[2] * z;
    }

    std::array<Point, 4> frameOf(const CoordinateSystem& system, int depth) {
        if (depth > limits::nesting)
            system.place.fail("this coordinate system is defined in terms of itself");
        std::array<Point, 3> given{};
        for (std::size_t k = 0; k < given.size(); ++k)
            given[k] = system.grids ? placeOf(grids_[positionOf((*system.grids)[k], system.place)], depth)
                                    : inBasicSystem(system.points[k], system.reference, system.place, depth);
        const Point z = fem::unit(given[1] - given[0]), y = fem::unit(fem::cross(z, given[2] - given[0]));
        if (!std::isnormal(fem::length(y)))
            system.place.fail("the three points of this coordinate system lie on one line");
        return {given[0], fem::cross(y, z), y, z};
    }

    const Source& source_;
    NastranDeck deck_;
    IdNumbering gridNumbers_;
    std::vector<GridPoint> grids_;
    std::map<Index, CoordinateSystem> systems_;
    Index defaultSystem_ = 0;
    std::vector<ListedElement> elements_;
    std::vector<Index> nodes_;
    std::set<std::string> leftOut_;
    bool hasModel_ = false;
};

} // namespace

bool isNastran(std::string_view bytes) {
    const std::string_view start = bytes.substr(0, 1 << 16);
    const auto has = [](std::string_view text, std::string_view words) { return text.find(words) != text.npos; };
    // A file that is meant to be included has only comments above its cards.
    return has("\n" + lowercase(start), "\nbegin bulk") ||
           (start.starts_with('$') && (has(start, "\nGRID    ") || has(start, "\nGRID*   ")));
}

Input readNastran(const Source& source) {
    return NastranReader(source).read();
}

} // namespace residua
