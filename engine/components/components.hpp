#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/sparse/digraph.hpp"

#include <array>

namespace residua {

/// Where a component lies in the bow tie around the largest one, in the order of their numbers.
enum class BowTiePart {
    in,       ///< reaches the core
    core,     ///< the largest component
    tendrils, ///< neither reaches the core nor is reached from it, but hangs on those that do or are
    out,      ///< reached from the core
    apart,    ///< not connected to the core, even against the edges
};
constexpr int bowTieParts = 5;

/// A graph's strongly connected components, numbered from 0 so that every edge between two leads to the higher one.
struct Components {
    std::vector<Index> of;       ///< each vertex's component
    std::vector<Index> order;    ///< the vertices by component, and ascending within each: the block-triangular order
    std::vector<Index> position; ///< each vertex's place in `order`
    std::vector<Index> start{0}; ///< count() + 1 places in `order`
    Digraph condensation;        ///< without self-loops
    std::vector<Index> predecessors;                ///< how many each component has in the condensation
    std::vector<std::uint32_t> colours;             ///< 0xRRGGBB: grey for a single vertex; else unlike its neighbours'
    std::array<Index, bowTieParts + 1> partStart{}; ///< the first component of each BowTiePart

    struct SizeCount {
        Index size, components;
    };
    std::vector<SizeCount> histogram; ///< by ascending size

    Index count() const { return static_cast<Index>(start.size() - 1); }
    Index sizeOf(Index component) const { return start[component + 1] - start[component]; }
    std::span<const Index> members(Index component) const {
        return {order.data() + start[component], order.data() + start[component + 1]};
    }
    bool isSource(Index component) const { return predecessors[component] == 0; }
    bool isSink(Index component) const { return condensation.successors(component).empty(); }
    Index verticesIn(BowTiePart part) const {
        return start[partStart[static_cast<int>(part) + 1]] - start[partStart[static_cast<int>(part)]];
    }
};

/// `labels` has for each vertex the smallest vertex of its component. Throws Cancelled.
Components numberComponents(const Digraph& graph, std::span<const Index> labels,
                            TaskControl& control = TaskControl::none());

/// The colour of single vertices.
constexpr std::uint32_t singletonColour = 0x9aa3ad;
/// Colours that tell groups apart, as 0xRRGGBB. The first eight suit colour-blind readers.
std::uint32_t groupColour(Index index);

} // namespace residua
