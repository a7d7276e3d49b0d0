// Abaqus and CalculiX input files, flat or as parts with instances. Element sets become regions, and surfaces
// boundaries; in a file with no surfaces, node sets do.

#include "engine/io/meshes/abaqus_deck.hpp"
#include "engine/io/meshes/abaqus_elements.hpp"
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

using Cards = std::span<const AbaqusCard>;

/// The fields of a data line.
struct Line {
    const Source& source;
    std::string_view text;
    std::vector<std::string_view> fields;

    [[noreturn]] void fail(const std::string& cause) const { source.fail(text.begin(), cause); }
    std::string_view field(std::size_t k) const { return k < fields.size() ? fields[k] : std::string_view(); }

    std::int64_t integer(std::size_t k, std::string_view what) const {
        const auto value = toInteger(field(k));
        if (!value)
            fail(fmt::format("expected {}, found {}", what, field(k).empty() ? "nothing" : excerpt(field(k))));
        return *value;
    }
    /// A blank field is zero.
    double real(std::size_t k) const {
        const auto value = field(k).empty() ? 0.0 : toReal(field(k));
        if (!value || !std::isfinite(*value))
            fail(whyNotReal(field(k), "a coordinate"));
        return *value;
    }
    Point point(std::size_t first) const { return {real(first), real(first + 1), real(first + 2)}; }
};

template <class Visit>
void forEachLine(const AbaqusCard& card, const Visit& visit) {
    std::size_t seen = 0;
    for (const auto& [source, lines] : card.data)
        for (Scanner in(*source, lines); in.nextRecord();) {
            if (++seen % (1 << 14) == 0)
                source->reportProgress(in.position());
            const std::string_view text = trim(in.line());
            Line line{*source, text, split(text, ',')};
            while (!line.fields.empty() && line.fields.back().empty())
                line.fields.pop_back();
            if (!line.fields.empty())
                visit(line);
        }
}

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
    forEachLine(instance, [&](const Line& line) {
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

/// The nodes or the elements of a model, by their numbers within each instance, and the sets of them.
struct Catalogue {
    struct Numbered {
        IdNumbering ids;
        std::vector<Index> positions; ///< in the MeshBuilder; -1 for an element that is left out
    };
    struct Set {
        std::string name;
        std::vector<Index> members;
        bool isInternal = false;
    };

    std::string_view noun;
    std::map<std::string, Numbered> byInstance = {}; ///< by "instance." in lower case; "" is the model itself
    std::map<std::string, Set> sets = {};

    Set& set(const std::string& name) { return sets.try_emplace(lowercase(name), Set{name, {}}).first->second; }

    /// Appends what a field stands for: a number, a set, or either after "instance.". False if it is not defined.
    bool resolve(const std::string& prefix, std::string_view field, std::vector<Index>& members) const {
        const std::string name = lowercase(prefix + std::string(unquote(field)));
        if (const auto known = sets.find(name); known != sets.end()) {
            requireMemory(2.0 * sizeof(Index) * static_cast<double>(members.size()));
            members.insert(members.end(), known->second.members.begin(), known->second.members.end());
            return true;
        }
        const std::size_t start = name.rfind('.') + 1;
        const auto instance = byInstance.find(name.substr(0, start));
        const auto id = toInteger(std::string_view(name).substr(start));
        const auto place = id && instance != byInstance.end() ? instance->second.ids.find(*id) : std::nullopt;
        if (place && instance->second.positions[*place] >= 0)
            members.push_back(instance->second.positions[*place]);
        return place.has_value();
    }

    /// Appends those of first, first + step, ... last that are defined.
    void generate(const std::string& prefix, const Line& line, std::vector<Index>& members) {
        const std::int64_t first = line.integer(0, "a number"), last = line.integer(1, "a number");
        const std::int64_t step = line.fields.size() > 2 ? line.integer(2, "a step") : 1;
        if (first < 0 || last < first || step < 1)
            line.fail("expected a first number, a last one that is no smaller, and a positive step");
        const Numbered& numbered = byInstance[lowercase(prefix)];
        const auto add = [&](std::int64_t id) {
            if (const auto place = numbered.ids.find(id); place && numbered.positions[*place] >= 0)
                members.push_back(numbered.positions[*place]);
        };
        if (const std::int64_t steps = (last - first) / step; steps < std::ssize(numbered.positions))
            for (std::int64_t k = 0; k <= steps; ++k)
                add(first + k * step);
        else
            for (const std::int64_t id : numbered.ids.ids())
                if (id >= first && id <= last && (id - first) % step == 0)
                    add(id);
    }
};

class AbaqusReader {
public:
    Input read(const Source& source) {
        const AbaqusDeck deck(source);
        readModel(deck.cards());
        const auto addGroups = [&](const Catalogue& catalogue, std::vector<Index> MeshBuilder::Group::* list) {
            for (const auto& [key, set] : catalogue.sets)
                if (!set.isInternal) {
                    auto& members = mesh_.namedGroup(set.name).*list;
                    members.insert(members.end(), set.members.begin(), set.members.end());
                }
        };
        addGroups(elements_, &MeshBuilder::Group::cells);
        if (!hasSurfaces_)
            addGroups(nodes_, &MeshBuilder::Group::nodes);
        nodes_ = elements_ = {}; // to make room for the mesh
        Input input = mesh_.finish(source);
        if (!skippedTypes_.empty())
            input.notes.push_back(fmt::format("Left out: the elements of type {}.", fmt::join(skippedTypes_, ", ")));
        if (!skippedSurfaces_.empty())
            input.notes.push_back(fmt::format("Left out: the surfaces {}, which list no faces or nodes.",
                                              fmt::join(skippedSurfaces_, ", ")));
        if (unknownMembers_ > 0)
            input.notes.push_back(
                fmt::format("Left out of sets: {} not defined above them.", counted(unknownMembers_, "member")));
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
    }

    /// Records a new node or element, and puts it in the set that its card names.
    static auto recorder(Catalogue& catalogue, const std::string& prefix, std::string_view setName) {
        Catalogue::Set* set = setName.empty() ? nullptr : &catalogue.set(prefix + std::string(setName));
        return [set, noun = catalogue.noun, &numbered = catalogue.byInstance[lowercase(prefix)]](
                   const Line& line, std::int64_t id, Index position) {
            if (!numbered.ids.add(id))
                line.fail(fmt::format("{} {} is defined twice", noun, id));
            numbered.positions.push_back(position);
            if (set != nullptr && position >= 0)
                set->members.push_back(position);
        };
    }

    void readNodes(const AbaqusCard& card, const std::string& prefix, const Placement& placement) {
        if (const std::string system = lowercase(card.parameter("system")); !system.empty() && system != "r")
            card.fail("only rectangular coordinates are supported");
        const auto record = recorder(nodes_, prefix, card.parameter("nset"));
        forEachLine(card, [&](const Line& line) {
            const std::int64_t id = line.integer(0, "a node's number");
            record(line, id, mesh_.addNode(id, placement(line.point(1))));
        });
    }

    void readElements(const AbaqusCard& card, const std::string& prefix) {
        const auto element = abaqusElement(lowercase(card.requireParameter("type")));
        const auto record = recorder(elements_, prefix, card.parameter("elset"));
        if (!element) {
            skippedTypes_.insert(validUtf8(card.parameter("type")));
            return;
        }
        const Catalogue::Numbered& defined = nodes_.byInstance[lowercase(prefix)];
        std::optional<std::int64_t> id;
        std::vector<Index> nodes;
        forEachLine(card, [&](const Line& line) {
            const std::size_t first = id ? 0 : 1;
            id = id ? *id : line.integer(0, "an element's number");
            for (std::size_t k = first; k < line.fields.size(); ++k) {
                const auto number = toInteger(line.fields[k]);
                if (const auto place = number ? defined.ids.find(*number) : std::nullopt)
                    nodes.push_back(defined.positions[*place]);
                else if (number || !nodes_.resolve(prefix, line.fields[k], nodes))
                    line.fail(fmt::format("element {} uses node {}, which is not defined above", *id,
                                          excerpt(line.fields[k])));
            }
            constexpr std::size_t fullLine = 8;
            if (std::ssize(nodes) < element->nodes && (line.text.ends_with(',') || line.fields.size() > fullLine))
                return;
            if (std::ssize(nodes) != element->nodes)
                line.fail(fmt::format("element {} has {}, but its type has {}", *id, counted(std::ssize(nodes), "node"),
                                      element->nodes));
            // The middle node of a line is listed between its ends.
            if (element->type == CellType::line)
                std::swap(nodes[1], nodes.back());
            const Index cell = mesh_.addCell(element->type, nodes);
            record(line, *std::exchange(id, std::nullopt), cell);
            if (element->isShell)
                shells_.push_back(cell);
            nodes.clear();
        });
        if (const auto& [source, lines] = card.data.empty() ? card.heading : card.data.back(); id)
            source->fail(lines.end(), fmt::format("element {} lacks nodes; the file may be cut short", *id));
    }

    void readSet(const AbaqusCard& card, const std::string& prefix, Catalogue& catalogue) {
        const std::string_view instance = card.parameter("instance");
        const std::string scope = instance.empty() ? prefix : std::string(instance) + ".";
        std::vector<Index> members;
        if (const std::string_view elset = card.parameter("elset"); card.keyword == "nset" && !elset.empty()) {
            std::vector<Index> cells;
            unknownMembers_ += elements_.resolve(scope, elset, cells) ? 0 : 1;
            for (const Index cell : cells)
                std::ranges::copy(mesh_.cells()[cell], std::back_inserter(members));
        }
        forEachLine(card, [&](const Line& line) {
            if (card.parameters.contains("generate"))
                catalogue.generate(scope, line, members);
            else
                for (const std::string_view field : line.fields)
                    unknownMembers_ += field.empty() || catalogue.resolve(scope, field, members) ? 0 : 1;
        });
        Catalogue::Set& set = catalogue.set(prefix + std::string(card.requireParameter(card.keyword)));
        set.isInternal = card.parameters.contains("internal");
        set.members.insert(set.members.end(), members.begin(), members.end());
        std::ranges::sort(set.members);
        set.members.erase(std::ranges::unique(set.members).begin(), set.members.end());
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
        MeshBuilder::Group& group = mesh_.namedGroup(prefix + std::string(card.requireParameter("name")));
        forEachLine(card, [&](const Line& line) {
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
    Catalogue nodes_{"node"}, elements_{"element"};
    std::vector<Index> shells_; ///< ascending
    bool hasSurfaces_ = false;
    std::set<std::string> skippedTypes_, skippedSurfaces_;
    std::int64_t unknownMembers_ = 0;
};

} // namespace

bool isAbaqus(std::string_view bytes) {
    return firstLine(bytes).starts_with("*heading");
}

Input readAbaqus(const Source& source) {
    return AbaqusReader().read(source);
}

} // namespace residua
