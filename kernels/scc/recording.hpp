#pragma once

#include "kernels/base/portable.hpp"

#include <utility>
#include <vector>

namespace residua::scc {

enum class StepKind {
    trim,      ///< these have no way in or no way out, and are components alone
    pivots,    ///< one for each part
    forward,   ///< one level of a forward closure
    backward,  ///< one level of a backward closure
    ownColour, ///< each starts with a colour of its own
    colour,    ///< these took a stronger colour; `groups` has the vertex that each colour started from
    roots,     ///< these kept their own colour
    reached,   ///< OBF: where the next slice starts
    peel,      ///< OBF: these have no predecessor left, and are components alone
    slice,     ///< OBF: these become parts of their own; `groups` names them
    component, ///< these form components
    split,     ///< all vertices that are left; `groups` names their new parts
    visit,     ///< Tarjan: the search enters a vertex
};

struct Step {
    StepKind kind;
    Index round;
    std::vector<Index> vertices;
    std::vector<Index> groups;
};

/// What an algorithm did, for playback.
struct Recording {
    /// Steps stop being kept once they hold this many vertices in all.
    static constexpr std::size_t capacity = 2'000'000;

    /// Vertices without a component: at the start, and after each round.
    std::vector<Index> left;
    bool keepsSteps = false;
    bool cutShort = false;
    std::vector<Step> steps;

    void add(StepKind kind, std::vector<Index> vertices, std::vector<Index> groups = {}) {
        held_ += vertices.size();
        if (held_ > capacity) {
            keepsSteps = false;
            cutShort = true;
        } else if (!vertices.empty()) {
            steps.push_back({kind, static_cast<Index>(left.size()), std::move(vertices), std::move(groups)});
        }
    }

private:
    std::size_t held_ = 0;
};

} // namespace residua::scc
