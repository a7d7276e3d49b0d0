// The materials, sections, supports and loads of a deck, as a set-up. Loads add up, and a later support wins.

#include "engine/io/meshes/abaqus_places.hpp"
#include "engine/mesh/geometry.hpp"

#include <fmt/ranges.h>
#include <utility>

namespace residua {
namespace {

using namespace fem; // for the arithmetic of points
using Line = AbaqusLine;

double numberOf(const Line& line, std::size_t field) {
    const auto value = line.field(field).empty() ? 0.0 : fortranToReal(line.field(field));
    if (!value || !std::isfinite(*value))
        line.fail(whyNotReal(line.field(field), "a number"));
    return *value;
}

Point directionOf(const Line& line) {
    const Point direction = unit({numberOf(line, 3), numberOf(line, 4), numberOf(line, 5)});
    if (direction == Point{})
        line.fail("the load has no direction");
    return direction;
}

/// The first `count` constants of a material's option, which must be isotropic and the same at all temperatures.
Point constantsOf(const AbaqusCard& card, int count) {
    for (const auto& [name, value] : card.parameters)
        if (!name.empty() && (name != "type" || !isOneOf(lowercase(value), "iso isotropic")))
            refuseCard(card,
                       fmt::format("with the parameter {} is not supported", excerpt(name + "=" + lowercase(value))));
    Point constants{};
    int lines = 0;
    card.forEachLine([&](const Line& line) {
        for (int k = 0; k < count; ++k)
            constants[k] = numberOf(line, k);
        ++lines;
    });
    if (lines != 1)
        refuseCard(card, lines == 0 ? "has no values" : "depends on the temperature, which is not supported");
    return constants;
}

class StepReader {
public:
    StepReader(const AbaqusContents& deck, Physics physics, Mesh& mesh)
        : deck_(deck), mesh_(mesh), places_(deck, mesh), isElastic_(physics == Physics::elasticity),
          components_(isElastic_ ? mesh.dim : 1), materialOf_(mesh.cells.size()),
          thicknesses_(mesh.cells.size(), Point{1}), sources_(mesh.cells.size()) {
        setup_.physics = physics;
    }

    ProblemSetup read(std::span<const ScopedCard> cards) {
        readMaterials(cards);
        for (const auto& [card, prefix] : cards)
            if (card->keyword == "solidsection")
                readSection(*card, prefix);
        (isElastic_ ? setup_.materials : setup_.coefficients) =
            places_.byRegion(mediaOfCells(), isElastic_ ? 2 : 1, std::nullopt);
        setup_.thicknesses = places_.byRegion(thicknesses_, 1, Point{1});

        const AbaqusCard* step = nullptr;
        std::size_t initialFixes = 0;
        for (const auto& [card, prefix] : cards) {
            if (card->keyword == "step") {
                step = card;
                initialFixes = setup_.fixes.size();
            }
            if (card->keyword == "boundary" && lowercase(card->parameter("op")) == "new")
                setup_.fixes.erase(setup_.fixes.begin(),
                                   setup_.fixes.begin() + static_cast<std::ptrdiff_t>(std::exchange(initialFixes, 0)));
            readConditions(*card, prefix);
        }
        for (auto& [key, facets] : faceLoads_) {
            const auto& [isFilm, component, value] = key;
            (isFilm ? setup_.films : setup_.fluxes)
                .push_back({places_.addBoundary(std::move(facets)), component, value});
        }
        places_.joinSingleNodes(setup_.fixes);
        places_.joinSingleNodes(setup_.loads);
        setup_.sources = places_.byRegion(sources_, components_, Point{});
        if (setup_.sources.empty())
            setup_.sources.push_back({"", Assignment::all, "0"});
        if (setup_.fixes.empty() && setup_.films.empty())
            refuseCard(*step, "holds no node, so its solution is not unique");
        return std::move(setup_);
    }

private:
    /// The cards of a material by their keywords, with its own under "material".
    using Material = std::map<std::string, const AbaqusCard*>;

    void readMaterials(std::span<const ScopedCard> cards) {
        Material* open = nullptr;
        for (const auto& [card, prefix] : cards) {
            if (card->keyword == "material")
                open = &materials_[lowercase(card->requireParameter("name"))];
            if (open != nullptr && (card->keyword == "material" || isOneOf(card->keyword, abaqusMaterialKeywords)))
                (*open)[card->keyword] = card;
        }
    }

    void readSection(const AbaqusCard& card, const std::string& prefix) {
        const auto fail = [&](const std::string& cause) { refuseCard(card, "cannot be applied: " + cause); };
        const auto material = materials_.find(lowercase(card.requireParameter("material")));
        if (material == materials_.end())
            fail(fmt::format("the material {} is not defined", excerpt(card.parameter("material"))));
        double thickness = 1;
        if (mesh_.dim == 2 && !mesh_.isAxisymmetric())
            card.forEachLine([&](const Line& line) { thickness = line.field(0).empty() ? 1 : numberOf(line, 0); });
        if (thickness <= 0)
            fail("its thickness is not positive");
        for (const Index cell : places_.cells(prefix, card.requireParameter("elset"), fail)) {
            materialOf_[cell] = &material->second;
            thicknesses_[cell] = {thickness};
        }
    }

    static const AbaqusCard& optionOf(const Material& material, const std::string& keyword, const char* title) {
        if (!material.contains(keyword))
            refuseCard(*material.at("material"), fmt::format("lacks {}, which the step needs", title));
        return *material.at(keyword);
    }

    Point mediumOf(const Material& material) const {
        for (const auto& [keyword, card] : material)
            if (isElastic_ && !isOneOf(keyword, "material elastic conductivity density"))
                refuseCard(*card, "is not supported; only a linear elastic material is");
        const AbaqusCard& card = isElastic_ ? optionOf(material, "elastic", "*ELASTIC")
                                            : optionOf(material, "conductivity", "*CONDUCTIVITY");
        const Point medium = constantsOf(card, isElastic_ ? 2 : 1);
        if (medium[0] <= 0 || medium[1] <= -1 || medium[1] >= 0.5)
            refuseCard(card, isElastic_ ? "needs a positive modulus, and a ratio above -1 and below 0.5"
                                        : "must be positive");
        return medium;
    }

    std::vector<Point> mediaOfCells() const {
        std::map<const Material*, Point> known;
        std::vector<Point> media(materialOf_.size(), Point{NAN});
        for (const ElementBlock& block : deck_.blocks)
            for (const Index cell : std::span(deck_.positions.cells).subspan(block.begin, block.end - block.begin)) {
                if (cell < 0)
                    continue;
                if (materialOf_[cell] == nullptr)
                    refuseCard(*block.card, "has an element that is in no *SOLID SECTION");
                if (!std::isnan(media[cell][0]))
                    refuseCard(*block.card, "has an element on the nodes of another, which is not supported");
                if (!known.contains(materialOf_[cell]))
                    known[materialOf_[cell]] = mediumOf(*materialOf_[cell]);
                media[cell] = known[materialOf_[cell]];
            }
        return media;
    }

    void readConditions(const AbaqusCard& card, const std::string& prefix) {
        const bool isForce = isOneOf(card.keyword, "cload dload dsload");
        if (!isForce && !isOneOf(card.keyword, "boundary cflux dflux dsflux film sfilm"))
            return;
        if (card.keyword != "boundary" && isForce != isElastic_)
            refuseCard(card,
                       isElastic_ ? "does not apply to a static step" : "does not apply to a step of heat transfer");
        card.forEachLine([&](const Line& line) {
            if (card.keyword == "boundary")
                readSupport(line, prefix);
            else if (card.keyword.starts_with('c'))
                readPointLoad(line, prefix);
            else if (!readBodyLoad(line, prefix))
                readFaceLoad(card, line, prefix);
        });
    }

    /// The first and the last degree of freedom of each range that a line holds.
    static std::vector<std::pair<std::int64_t, std::int64_t>> heldRangesOf(const Line& line) {
        static const std::map<std::string, std::vector<std::pair<std::int64_t, std::int64_t>>> named{
            {"encastre", {{1, 6}}}, {"pinned", {{1, 3}}}, {"xsymm", {{1, 1}}},          {"ysymm", {{2, 2}}},
            {"zsymm", {{3, 3}}},    {"xasymm", {{2, 3}}}, {"yasymm", {{1, 1}, {3, 3}}}, {"zasymm", {{1, 2}}}};
        if (const auto found = named.find(lowercase(line.field(1))); found != named.end())
            return found->second;
        const std::int64_t first = line.integer(1, "a degree of freedom, or a word such as ENCASTRE");
        return {{first, line.field(2).empty() ? first : std::max(first, line.integer(2, "a degree of freedom"))}};
    }

    /// Solid elements have no rotations, and each physics ignores the other's degrees of freedom.
    void readSupport(const Line& line, const std::string& prefix) {
        const double value = numberOf(line, 3);
        const auto hold = [&](int component) {
            setup_.fixes.push_back({places_.nodes(prefix, line, false), static_cast<Assignment::Component>(component),
                                    fmt::to_string(value)});
        };
        for (const auto& [first, last] : heldRangesOf(line)) {
            const bool isTemperature = first == 0 || (first <= 11 && last >= 11);
            if (isElastic_ && value != 0 && (isTemperature || last > mesh_.dim))
                line.fail(fmt::format(
                    "*BOUNDARY prescribes degree of freedom {}, which these elements lack in a static step", last));
            if (!isElastic_) {
                if (isTemperature)
                    hold(Assignment::all);
            } else if (first <= 1 && last >= mesh_.dim) {
                hold(Assignment::all);
            } else {
                for (std::int64_t dof = std::max<std::int64_t>(first, 1);
                     dof <= std::min<std::int64_t>(last, mesh_.dim); ++dof)
                    hold(static_cast<int>(dof) - 1);
            }
        }
    }

    void readPointLoad(const Line& line, const std::string& prefix) {
        const std::int64_t dof = line.field(1).empty() && !isElastic_ ? 11 : line.integer(1, "a degree of freedom");
        const double value = numberOf(line, 2);
        if (value == 0)
            return;
        if (isElastic_ ? dof < 1 || dof > mesh_.dim : dof != 11 && dof != 0)
            line.fail(fmt::format("{} acts on degree of freedom {}, which these elements lack",
                                  isElastic_ ? "*CLOAD" : "*CFLUX", dof));
        setup_.loads.push_back({places_.nodes(prefix, line, true),
                                isElastic_ ? static_cast<Assignment::Component>(dof - 1) : Assignment::all,
                                fmt::to_string(value)});
    }

    /// False if the line is of another kind.
    bool readBodyLoad(const Line& line, const std::string& prefix) {
        const std::string label = lowercase(line.field(1));
        if (!isOneOf(label, isElastic_ ? "grav bx by bz br" : "bf"))
            return false;
        const bool isAxial = label == "by" || (label == "bz" && mesh_.isAxisymmetric());
        const Point load = numberOf(line, 2) * (label == "grav" ? directionOf(line)
                                                : isAxial       ? Point{0, 1, 0}
                                                : label == "bz" ? Point{0, 0, 1}
                                                                : Point{1, 0, 0});
        requireInPlane(line, load);
        std::map<const Material*, double> densities;
        for (const Index cell :
             places_.cells(prefix, line.field(0), [&](const std::string& cause) { line.fail(cause); })) {
            const auto [density, isNew] = densities.try_emplace(materialOf_[cell], 1);
            if (isNew && label == "grav")
                density->second = constantsOf(optionOf(*materialOf_[cell], "density", "*DENSITY"), 1)[0];
            sources_[cell] = sources_[cell] + density->second * load;
        }
        return true;
    }

    void requireInPlane(const Line& line, const Point& load) const {
        if (mesh_.dim == 2 && load[2] != 0)
            line.fail("the load points out of the plane of the elements");
    }

    /// Its label is a kind, which a face's number follows unless the line names a surface.
    void readFaceLoad(const AbaqusCard& card, const Line& line, const std::string& prefix) {
        std::string kind = lowercase(line.field(1));
        const int face = !kind.empty() && isDigit(kind.back()) ? kind.back() - '0' : -1;
        kind.resize(kind.size() - (face >= 0 ? 1 : 0));
        const bool isFilm = card.keyword.ends_with("film");
        if (!isOneOf(kind, isFilm ? "f" : isElastic_ ? "p trvec" : "s"))
            line.fail(fmt::format("{} of the kind {} is not supported",
                                  validUtf8(split(card.heading.lines, ',').front()), excerpt(line.field(1))));
        Assignment load{"", Assignment::all, fmt::to_string(numberOf(line, 2))};
        if (kind == "p") {
            load = {"", Assignment::normal, fmt::to_string(0 - numberOf(line, 2))};
        } else if (kind == "trvec") {
            const Point traction = numberOf(line, 2) * directionOf(line);
            requireInPlane(line, traction);
            load.value = fmt::to_string(fmt::join(std::span(traction).first(components_), ","));
        } else if (isFilm) {
            if (numberOf(line, 3) < 0)
                line.fail("the film coefficient is negative");
            load.value = fmt::format("{},{}", numberOf(line, 3), numberOf(line, 2));
        }

        Cells facets;
        if (face >= 0)
            places_.addFaces(prefix, line, face, facets);
        else if (load.place = places_.surface(prefix, line); load.place.empty())
            line.fail(fmt::format("{} is not defined as a surface of faces", excerpt(line.field(0))));
        if (kind == "p" && !places_.areOuter(face >= 0 ? facets : places_.facetsOf(load.place)))
            line.fail("a pressure on a face inside the body is not supported");
        for (const FacetKey& key :
             isFilm ? sortedKeys(face >= 0 ? facets : places_.facetsOf(load.place)) : std::vector<FacetKey>())
            if (!filmed_.insert(key).second)
                line.fail(
                    "this face already has a film; programs differ on whether a second adds to it or replaces it");
        if (face < 0)
            (isFilm ? setup_.films : setup_.fluxes).push_back(load);
        for (Index facet = 0; facet < facets.size(); ++facet)
            faceLoads_[{isFilm, load.component, load.value}].add(facets.types[facet], facets[facet]);
    }

    const AbaqusContents& deck_;
    const Mesh& mesh_;
    AbaqusPlaces places_;
    bool isElastic_;
    int components_;
    ProblemSetup setup_;
    std::map<std::string, Material> materials_;
    std::vector<const Material*> materialOf_;
    std::vector<Point> thicknesses_, sources_;
    /// The faces that are given element by element, by whether their load is a film, its component and its value.
    std::map<std::tuple<bool, Assignment::Component, std::string>, Cells> faceLoads_;
    std::set<FacetKey> filmed_;
};

} // namespace

ProblemSetup readAbaqusStep(const AbaqusContents& deck, std::span<const ScopedCard> cards, Physics physics,
                            Mesh& mesh) {
    return StepReader(deck, physics, mesh).read(cards);
}

} // namespace residua
