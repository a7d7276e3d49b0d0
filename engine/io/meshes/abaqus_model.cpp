// A step is taken only if every keyword, parameter and element before its end is known to be applied or to be harmless.

#include "engine/io/meshes/abaqus_model.hpp"

#include "engine/base/input_error.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

/// Headings, output, solver controls, and definitions that act only through a keyword that is refused.
constexpr std::string_view harmlessKeywords =
    "heading preprint assembly endassembly endstep restart output nodeoutput elementoutput energyoutput contactoutput "
    "integratedoutput integratedoutputsection nodeprint elprint energyprint contactprint sectionprint faceprint "
    "nodefile "
    "elfile energyfile contactfile sectionfile fileformat print monitor timepoints controls sectioncontrols "
    "solutiontechnique solvercontrols amplitude orientation distribution distributiontable physicalconstants "
    "surfaceinteraction surfacebehavior friction gapconductance specificheat latentheat expansion damping "
    "ngen nfill ncopy nmap elgen elcopy system";

/// The keywords that the step's reader takes, with the parameters that each may have.
const std::map<std::string_view, std::string_view>& appliedKeywords() {
    static const std::map<std::string_view, std::string_view> keywords{
        {"step", "name inc incf amplitude perturbation unsymm extrapolation convertsdi nlgeom"},
        {"static", "solver direct timereset totaltimeatstart"},
        {"heattransfer", "steadystate solver direct deltmx end timereset totaltimeatstart"},
        {"initialconditions", "type"},
        {"material", "name"},
        {"solidsection", "elset material orientation controls"},
        {"boundary", "op type"},
        {"cload", "op"},
        {"dload", "op follower constantresultant"},
        {"dsload", "op follower constantresultant"},
        {"cflux", "op"},
        {"dflux", "op"},
        {"dsflux", "op"},
        {"film", "op"},
        {"sfilm", "op"}};
    return keywords;
}

void checkKeyword(const AbaqusCard& card) {
    if (isOneOf(card.keyword, harmlessKeywords) || isOneOf(card.keyword, abaqusMaterialKeywords))
        return;
    const auto known = appliedKeywords().find(card.keyword);
    if (known == appliedKeywords().end())
        refuseCard(card, "is not supported; only a linear static or steady heat step on solid elements is");
    for (const auto& [name, written] : card.parameters) {
        const std::string value = lowercase(written);
        const bool isAllowed = name == "nlgeom" ? value == "no"
                               : name != "type"
                                   ? name.empty() || isOneOf(name, known->second)
                                   : value == (card.keyword == "boundary" ? "displacement" : "temperature");
        if (!isAllowed)
            refuseCard(card,
                       fmt::format("with the parameter {} is not supported",
                                   excerpt(value.empty() || value == name ? name : fmt::format("{}={}", name, value))));
    }
}

Physics physicsOfStep(std::span<const ScopedCard> cards, const AbaqusCard& step) {
    for (const auto& [card, prefix] : cards) {
        if (card->keyword == "static")
            return Physics::elasticity;
        if (card->keyword == "heattransfer" && !card->parameters.contains("steadystate"))
            refuseCard(*card, "without STEADY STATE is transient, which is not supported");
        if (card->keyword == "heattransfer")
            return Physics::poisson;
    }
    refuseCard(step, "has neither *STATIC nor *HEAT TRANSFER");
}

/// Whether a type is of one of the `families`, with only such letters after its number as choose an integration.
bool isPlainElement(std::string_view type, std::string_view families) {
    return std::ranges::any_of(split(families, ' '), [&](std::string_view family) {
        return type.starts_with(family) && type.size() > family.size() && isDigit(type[family.size()]) &&
               type.find_first_not_of("0123456789rihmst", family.size()) == type.npos && !type.starts_with("c3d27");
    });
}

bool isRound(std::string_view type) {
    return std::ranges::any_of(split("cax cgax dcax dccax acax cohax", ' '),
                               [&](std::string_view family) { return type.starts_with(family); });
}

bool isThin(std::string_view type) {
    return type.starts_with("cps");
}

void checkElements(const AbaqusContents& deck, Physics physics) {
    const auto refuse = [](const ElementBlock* block, const char* cause) {
        if (block != nullptr)
            refuseCard(*block->card, fmt::format("of the type {} {}", excerpt(block->card->parameter("type")), cause));
    };
    for (const ElementBlock& block : deck.blocks)
        if (!block.areCells)
            refuse(&block, "is not supported in a step");
    const std::string_view families =
        physics == Physics::elasticity ? "c3d cps cpe cax" : "c3d cps cpe cax dc3d dc2d dcax";
    refuse(deck.findBlock([&](std::string_view type) { return !isPlainElement(type, families); }),
           "is not supported in this step");
    if (deck.findBlock(std::not_fn(isRound)) != nullptr)
        refuse(deck.findBlock(isRound), "cannot be mixed with flat elements");
    if (physics == Physics::elasticity && deck.findBlock(std::not_fn(isThin)) != nullptr)
        refuse(deck.findBlock(isThin), "cannot be mixed with elements in plane strain");
}

void takeIdealisation(const AbaqusContents& deck, Mesh& mesh, std::vector<std::string>& notes) {
    const auto areAll = [&](bool (*holds)(std::string_view), const char* kind) {
        const bool some = deck.findBlock(holds) != nullptr, all = deck.findBlock(std::not_fn(holds)) == nullptr;
        if (some && !all)
            notes.push_back(fmt::format("Only some of the elements are {}, so none is taken as such.", kind));
        return all;
    };
    if (areAll(isRound, "axisymmetric"))
        mesh.idealisation = Idealisation::axisymmetric;
    else if (areAll(isThin, "in plane stress"))
        mesh.idealisation = Idealisation::planeStress;
}

} // namespace

void refuseCard(const AbaqusCard& card, const std::string& cause) {
    card.fail(fmt::format("{} {}", validUtf8(split(card.heading.lines, ',').front().substr(0, 60)), cause));
}

const ElementBlock* AbaqusContents::findBlock(const std::function<bool(std::string_view)>& holds) const {
    for (const ElementBlock& block : blocks)
        if (block.begin < block.end && positions.cells[block.begin] >= 0 &&
            holds(lowercase(block.card->parameter("type"))))
            return &block;
    return nullptr;
}

NodeSet AbaqusContents::nodeSetOf(std::string_view name, std::vector<Index> members) const {
    std::ranges::sort(members);
    members.erase(std::ranges::unique(members).begin(), members.end());
    NodeSet set{validUtf8(name), {}, static_cast<Index>(members.size())};
    for (const Index member : members)
        if (positions.nodes[member] >= 0)
            set.nodes.push_back(positions.nodes[member]);
    return set;
}

std::shared_ptr<const DeckStep> readAbaqusModel(const AbaqusContents& deck, Mesh& mesh,
                                                std::vector<std::string>& notes) {
    takeIdealisation(deck, mesh, notes);
    for (const auto& [key, set] : deck.nodes.sets)
        if (!set.isInternal && !deck.surfaces.contains(key))
            if (NodeSet own = deck.nodeSetOf(set.name, set.members); !own.nodes.empty())
                mesh.nodeSets.push_back(std::move(own));

    const auto keywordOf = [](const ScopedCard& each) -> const std::string& { return each.card->keyword; };
    const auto first = std::ranges::find(deck.cards, "step", keywordOf);
    if (first == deck.cards.end())
        return nullptr;
    DeckStep step{{}, "", static_cast<int>(std::ranges::count(deck.cards, "step", keywordOf)) - 1};
    const std::array sizes{mesh.boundaries.size(), mesh.regions.size(), mesh.nodeSets.size()};
    try {
        const auto end = std::ranges::find(first, deck.cards.end(), "endstep", keywordOf);
        const std::span cards(deck.cards.begin(), end);
        for (const ScopedCard& each : cards)
            checkKeyword(*each.card);
        if (end == deck.cards.end() || std::ranges::count(cards, "step", keywordOf) > 1)
            refuseCard(*first->card, "has no *END STEP; the file may be cut short");
        const Physics physics = physicsOfStep({first, end}, *first->card);
        checkElements(deck, physics);
        step.setup = readAbaqusStep(deck, cards, physics, mesh);
    } catch (const InputError& error) {
        // A study passes this on, so it names no folder.
        const std::string_view message = error.what();
        step.refusal = validUtf8(message.substr(folderOf(message.substr(0, message.find(": "))).size()));
        mesh.boundaries.resize(sizes[0]);
        mesh.regions.resize(sizes[1]);
        mesh.nodeSets.resize(sizes[2]);
    }
    return std::make_shared<const DeckStep>(std::move(step));
}

} // namespace residua
