// Abaqus and CalculiX input files, flat or as parts with instances. Element sets become regions, and surfaces
// boundaries; in a file with no surfaces, node sets do.

#include "engine/io/meshes/abaqus_catalogue.hpp"
#include "engine/io/meshes/abaqus_elements.hpp"
#include "engine/io/meshes/abaqus_model.hpp"
#include "engine/io/meshes/mesh_builder.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numbers>
#include <set>
#include <utility>

namespace residua {
namespace {

using Line = AbaqusLine;
using Cards = std::span<const AbaqusCard>;

/// Where an instance stands: shifted, then turned about an axis.
struct Placement {
    Point shift{}, origin{}, axis{0, 0, 1};
    double angle = 0;

    Point operator()(Point p) const {
        std::ranges::transform(p, shift, p.begin(), std::plus{});
        if (angle == 0)
            return p;
        std::ranges::transform(p, origin, p.begin(), std::minus{});
        const double along = p[0] * axis[0] + p[1] * axis[1] + p[2] * axis[2];
        Point turned;
        for (std::size_t k = 0; k < 3; ++k) {
            const double across = axis[(k + 1) % 3] * p[(k + 2) % 3] - axis[(k + 2) % 3] * p[(k + 1) % 3];
            turned[k] =
                origin[k] + p[k] * std::cos(angle) + across * std::sin(angle) + axis[k] * along * (1 - std::cos(angle));
        }
        return turned;
    }
};

Placement placementOf(const AbaqusCard& instance) {
    Placement placement;
    instance.forEachLine([&](const Line& line) {
        if (line.fields.size() <= 3) {
            placement.shift = line.point(0);
            return;
        }
        Point& axis = placement.axis;
        placement.origin = line.point(0);
        std::ranges::transform(line.point(3), placement.origin, axis.begin(), std::minus{});
        const double length = std::hypot(axis[0], axis[1], axis[2]);
        if (length == 0)
            line.fail("the axis of the rotation has no length");
        for (double& component : axis)
            component /= length;
        placement.angle = line.real(6) * std::numbers::pi / 180;
    });
    return placement;
}

class AbaqusReader {
public:
    Input read(const Source& source) {
        const AbaqusDeck deck(source);
        hasFluidCavity_ = std::ranges::count(deck.cards(), "fluidproperty", &AbaqusCard::keyword) > 0;
        readModel(deck.cards());
        const auto addGroups = [&](const AbaqusCatalogue& catalogue, std::vector<Index> MeshBuilder::Group::* list) {
            for (const auto& [key, set] : catalogue.sets)
                if (!set.isInternal) {
                    auto& members = mesh_.namedGroup(set.name).*list;
                    members.insert(members.end(), set.members.begin(), set.members.end());
                }
        };
        addGroups(elements_, &MeshBuilder::Group::cells);
        if (!hasSurfaces_)
            addGroups(nodes_, &MeshBuilder::Group::nodes);
        std::shared_ptr<const DeckStep> step;
        Input input = mesh_.finish(source, [&](Mesh& mesh, const MeshBuilder::Positions& positions) {
            if (source.rules.readsModels)
                step =
                    readAbaqusModel({modelCards_, blocks_, nodes_, elements_, surfaceNames_, positions}, mesh, notes_);
        });
        input.step = step;
        std::ranges::move(notes_, std::back_inserter(input.notes));
        if (!skippedTypes_.empty())
            input.notes.push_back(fmt::format("Left out: the elements of type {}.", fmt::join(skippedTypes_, ", ")));
        if (!skippedSurfaces_.empty())
            input.notes.push_back(fmt::format("Left out: the surfaces {}, which list no faces or nodes.",
                                              fmt::join(skippedSurfaces_, ", ")));
        if (unknownMembers_ > 0)
            input.notes.push_back(
                fmt::format("Left out of sets: {} not defined above them.", counted(unknownMembers_, "member")));
        if (redefinitions_ > 0)
            input.notes.push_back(fmt::format("Nodes are defined again on {}; each takes its last place.",
                                              counted(redefinitions_, "line")));
        return input;
    }

private:
    void readModel(Cards cards) {
        std::map<std::string, Cards> parts;
        bool hasInstances = false;
        for (auto card = cards.begin(); card != cards.end(); ++card) {
            if (card->keyword != "part" && card->keyword != "instance") {
                readCard(*card, "", {});
                continue;
            }
            const auto end = std::ranges::find(card, cards.end(), "end" + card->keyword, &AbaqusCard::keyword);
            if (end == cards.end())
                card->fail(fmt::format("this {} is never ended; the file may be cut short", card->keyword));
            const Cards inside(card + 1, end);
            const std::string name(card->requireParameter("name"));
            if (card->keyword == "part") {
                parts[lowercase(name)] = inside;
            } else {
                const auto part = parts.find(lowercase(card->requireParameter("part")));
                if (part == parts.end())
                    card->fail(fmt::format("the part {} is not defined above", excerpt(card->parameter("part"))));
                readCards({part->second, inside}, name + ".", placementOf(*card));
                hasInstances = true;
            }
            card = end;
        }
        // A file that only describes parts shows each where it was drawn.
        if (!hasInstances)
            for (const auto& [name, inside] : parts)
                readCards({inside}, parts.size() == 1 ? "" : name + ".", {});
    }

    void readCards(std::initializer_list<Cards> runs, const std::string& prefix, const Placement& placement) {
        for (const Cards run : runs)
            for (const AbaqusCard& card : run)
                readCard(card, prefix, placement);
    }

    void readCard(const AbaqusCard& card, const std::string& prefix, const Placement& placement) {
        card.heading.source->reportProgress(card.heading.lines.begin());
        if (card.keyword == "node")
            readNodes(card, prefix, placement);
        else if (card.keyword == "element")
            readElements(card, prefix);
        else if (card.keyword == "nset" || card.keyword == "elset")
            readSet(card, prefix, card.keyword == "nset" ? nodes_ : elements_);
        else if (card.keyword == "surface")
            readSurface(card, prefix);
        else if (isOneOf(card.keyword, "ngen nfill ncopy nmap elgen elcopy system") && !card.data.empty())
            card.fail(
                fmt::format("*{} is not supported; list every node and element in global coordinates", card.keyword));
        else
            modelCards_.push_back({&card, prefix});
    }

    /// The set that a card puts its nodes or elements in; null if it names none.
    static AbaqusCatalogue::Set* setOf(AbaqusCatalogue& catalogue, const std::string& prefix, std::string_view name) {
        return name.empty() ? nullptr : &catalogue.set(prefix + std::string(name));
    }

    void readNodes(const AbaqusCard& card, const std::string& prefix, const Placement& placement) {
        if (const std::string system = lowercase(card.parameter("system")); !system.empty() && system != "r")
            card.fail("only rectangular coordinates are supported");
        AbaqusCatalogue::Set* set = setOf(nodes_, prefix, card.parameter("nset"));
        AbaqusCatalogue::Numbered& numbered = nodes_.byInstance[lowercase(prefix)];
        card.forEachLine([&](const Line& line) {
            const std::int64_t id = line.integer(0, "a node's number");
            const Point point = placement(line.point(1));
            const auto earlier = numbered.ids.find(id);
            const Index node = earlier ? numbered.positions[*earlier] : mesh_.addNode(id, point);
            if (earlier) {
                mesh_.moveNode(node, point);
                ++redefinitions_;
            } else {
                numbered.add(id, node);
            }
            if (set != nullptr)
                set->members.push_back(node);
        });
    }

    /// Nothing for a type that is left out.
    std::optional<AbaqusElement> elementOf(const AbaqusCard& card) {
        const std::string type = lowercase(card.requireParameter("type"));
        const auto skips = card.heading.source->rules.skipsElement;
        // This is a tetrahedron of fluid in CalculiX, and a wall of a cavity in Abaqus.
        if (isAbaqusFitting(type) || (type == "f3d4" && hasFluidCavity_) || (skips != nullptr && skips(type))) {
            skippedTypes_.insert(validUtf8(card.parameter("type")));
            return std::nullopt;
        }
        const auto element = abaqusElement(type);
        if (!element)
            card.fail(fmt::format("elements of the type {} are not supported", excerpt(card.parameter("type"))));
        return element;
    }

    void readElements(const AbaqusCard& card, const std::string& prefix) {
        AbaqusCatalogue::Set* set = setOf(elements_, prefix, card.parameter("elset"));
        const auto element = elementOf(card);
        blocks_.push_back({&card, mesh_.cells().size(), mesh_.cells().size(), element.has_value()});
        if (!element)
            return;
        AbaqusCatalogue::Numbered& numbered = elements_.byInstance[lowercase(prefix)];
        const AbaqusCatalogue::Numbered& defined = nodes_.byInstance[lowercase(prefix)];
        const int most = element->nodes + element->optionalNodes;
        // A beam fits on one line, so a comma after its last node announces nothing.
        const int awaited = element->type == CellType::line ? element->nodes : most;
        std::optional<std::int64_t> id;
        std::vector<Index> nodes;
        card.forEachLine([&](const Line& line) {
            const std::size_t first = id ? 0 : 1;
            id = id ? *id : line.integer(0, "an element's number");
            for (const std::string_view field : std::span(line.fields).subspan(first)) {
                const auto number = toInteger(field);
                if (const auto place = number ? defined.ids.find(*number) : std::nullopt)
                    nodes.push_back(defined.positions[*place]);
                else if (std::ssize(nodes) >= element->nodes && (field.empty() || number == 0))
                    nodes.push_back(nodes.front()); // stands in for an optional node that is absent
                else if (number || !nodes_.resolve(prefix, field, nodes))
                    line.fail(fmt::format("element {} uses node {}, which is not defined above", *id, excerpt(field)));
            }
            constexpr std::size_t fullLine = 8;
            if (line.text.ends_with(',') ? std::ssize(nodes) < awaited
                                         : std::ssize(nodes) < element->nodes && line.fields.size() > fullLine)
                return;
            if (std::ssize(nodes) < element->nodes || std::ssize(nodes) > most)
                line.fail(fmt::format("element {} has {}, but its type has {}", *id, counted(std::ssize(nodes), "node"),
                                      std::ssize(nodes) > most ? most : element->nodes));
            const Index cell = addElement(*element, nodes);
            blocks_.back().end = cell + 1;
            if (!numbered.add(*id, cell))
                line.fail(fmt::format("element {} is defined twice", *id));
            if (set != nullptr)
                set->members.push_back(cell);
            id.reset();
            nodes.clear();
        });
        if (const auto& [source, lines] = card.data.empty() ? card.heading : card.data.back(); id)
            source->fail(lines.end(), fmt::format("element {} lacks nodes; the file may be cut short", *id));
    }

    Index addElement(const AbaqusElement& element, std::span<Index> nodes) {
        // The middle node of a line is listed between its ends.
        if (element.type == CellType::line) {
            nodes = nodes.first(element.nodes);
            std::swap(nodes[1], nodes.back());
        }
        const Index cell = mesh_.addCell(element.type, nodes);
        if (element.isShell)
            shells_.push_back(cell);
        return cell;
    }

    void readSet(const AbaqusCard& card, const std::string& prefix, AbaqusCatalogue& catalogue) {
        const std::int64_t unknownBefore = unknownMembers_;
        const std::string_view instance = card.parameter("instance");
        const std::string scope = instance.empty() ? prefix : std::string(instance) + ".";
        std::vector<Index> members;
        if (const std::string_view elset = card.parameter("elset"); card.keyword == "nset" && !elset.empty()) {
            std::vector<Index> cells;
            unknownMembers_ += elements_.resolve(scope, elset, cells) ? 0 : 1;
            for (const Index cell : cells)
                std::ranges::copy(mesh_.cells().nodesOf(cell), std::back_inserter(members));
        }
        card.forEachLine([&](const Line& line) {
            if (card.parameters.contains("generate"))
                catalogue.generate(scope, line, members);
            else
                for (const std::string_view field : line.fields)
                    unknownMembers_ += field.empty() || catalogue.resolve(scope, field, members) ? 0 : 1;
        });
        AbaqusCatalogue::Set& set = catalogue.set(prefix + std::string(card.requireParameter(card.keyword)));
        set.isInternal = card.parameters.contains("internal");
        set.add(members);
        set.lacksMembers = set.lacksMembers || unknownMembers_ > unknownBefore;
    }

    Index addSide(Index cell, Index side) {
        const Cells& sides = abaqusSides(mesh_.cells().types[cell]);
        std::vector<Index> corners;
        for (const Index corner : sides[side])
            corners.push_back(mesh_.cells()[cell][corner]);
        return mesh_.addCell(sides.types[side], corners);
    }

    void addFace(MeshBuilder::Group& group, Index cell, const Line& line) {
        const std::string face = lowercase(line.field(1));
        const Index sides = abaqusSides(mesh_.cells().types[cell]).size();
        if (face.empty() || face == "edge") {
            for (Index side = 0; side < sides; ++side)
                group.outerFacets.push_back(addSide(cell, side));
            return;
        }
        // CalculiX calls a shell's two faces S1 and S2, and its edges S3 and on.
        const Index broad = face[0] == 's' && std::ranges::binary_search(shells_, cell) ? 2 : 0;
        const Index number = face.size() == 2 && (face[0] == 's' || face[0] == 'e') ? face[1] - '0' : 0;
        if (isOneOf(face, "spos sneg sp sn") || sides == 0 || (number >= 1 && number <= broad))
            group.cells.push_back(cell);
        else if (number >= 1 && number <= broad + sides)
            group.cells.push_back(addSide(cell, number - broad - 1));
        else
            line.fail(fmt::format("expected a face from S1 to S{}, found {}", broad + sides, excerpt(line.field(1))));
    }

    void readSurface(const AbaqusCard& card, const std::string& prefix) {
        const std::string type = lowercase(card.parameter("type"));
        if ((!type.empty() && type != "element" && type != "node") || card.parameters.contains("combine")) {
            skippedSurfaces_.insert(validUtf8(prefix + std::string(card.parameter("name"))));
            return;
        }
        hasSurfaces_ = true;
        surfaceNames_.insert(lowercase(prefix + std::string(card.requireParameter("name"))));
        MeshBuilder::Group& group = mesh_.namedGroup(prefix + std::string(card.requireParameter("name")));
        card.forEachLine([&](const Line& line) {
            std::vector<Index> cells;
            const bool isKnown = type == "node" ? nodes_.resolve(prefix, line.fields[0], group.nodes)
                                                : elements_.resolve(prefix, line.fields[0], cells);
            if (!isKnown && skippedTypes_.empty())
                line.fail(fmt::format("the surface uses {}, which is not defined above", excerpt(line.fields[0])));
            for (const Index cell : cells)
                addFace(group, cell, line);
        });
    }

    MeshBuilder mesh_;
    AbaqusCatalogue nodes_, elements_;
    std::vector<ScopedCard> modelCards_;
    std::vector<ElementBlock> blocks_;
    std::set<std::string> surfaceNames_;
    std::vector<std::string> notes_;
    std::vector<Index> shells_; ///< ascending
    bool hasSurfaces_ = false, hasFluidCavity_ = false;
    std::set<std::string> skippedTypes_, skippedSurfaces_;
    std::int64_t unknownMembers_ = 0, redefinitions_ = 0;
};

} // namespace

bool isAbaqus(std::string_view bytes) {
    return firstLine(bytes).starts_with("*heading");
}

Input readAbaqus(const Source& source) {
    return AbaqusReader().read(source);
}

} // namespace residua
