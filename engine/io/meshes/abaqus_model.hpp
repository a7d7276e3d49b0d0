#pragma once

// What a deck says beyond its geometry: the kind of its elements, its node sets and its first step.

#include "engine/io/meshes/abaqus_catalogue.hpp"

#include <set>

namespace residua {

/// The options of a material that matter, if it is used.
constexpr std::string_view abaqusMaterialKeywords = "elastic conductivity density plastic cyclichardening "
                                                    "deformationplasticity hyperelastic hyperfoam viscoelastic creep";

struct ScopedCard {
    const AbaqusCard* card;
    std::string prefix; ///< "instance." for a card of a part
};

/// An *ELEMENT card, with the positions of its cells in the MeshBuilder.
struct ElementBlock {
    const AbaqusCard* card;
    Index begin, end;
    bool areCells; ///< else the type was left out
};

/// What has been read of a deck.
struct AbaqusContents {
    std::span<const ScopedCard> cards; ///< all that are no geometry
    std::span<const ElementBlock> blocks;
    AbaqusCatalogue &nodes, &elements;
    const std::set<std::string>& surfaces; ///< in lower case
    const MeshBuilder::Positions& positions;

    /// The first block that has a cell in the mesh and for whose type, in lower case, `holds` does. May be null.
    const ElementBlock* findBlock(const std::function<bool(std::string_view type)>& holds) const;
    /// The nodes that the mesh has of those at these positions in the MeshBuilder.
    NodeSet nodeSetOf(std::string_view name, std::vector<Index> members) const;
};

/// Gives the mesh its idealisation, its node sets and any further parts that the step needs. Null if there is no step.
std::shared_ptr<const DeckStep> readAbaqusModel(const AbaqusContents& deck, Mesh& mesh,
                                                std::vector<std::string>& notes);

/// The set-up that the cards up to the end of the first step describe. Throws InputError for one that it cannot
/// express.
ProblemSetup readAbaqusStep(const AbaqusContents& deck, std::span<const ScopedCard> cards, Physics physics, Mesh& mesh);

/// Fails with the keyword as it is written, followed by `cause`.
[[noreturn]] void refuseCard(const AbaqusCard& card, const std::string& cause);

} // namespace residua
