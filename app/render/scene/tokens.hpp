#pragma once

// The markers that show a vertex's state while an SCC algorithm is played back. They differ in shape, for greyscale.

#include "app/ui/theme.hpp"
#include "engine/components/playback.hpp"

#include <map>

namespace residua {

/// A regular polygon with a corner at `angle`; with many corners, a disc.
struct Token {
    int corners;
    double angle;
    double size; ///< its radius, for as much ink as a disc of radius 1
    QColor colour;
};

/// The marker of a vertex that has no component yet.
Token tokenOf(const Moment::Vertex& vertex, const Theme& theme);

/// The background marker of a group of vertices: a part, or a colour of the Colouring algorithm. Nine differ in shape
/// or in shade.
Token patchOf(Index group, int look, const Theme& theme);
/// The background marker of each group. A group keeps its marker from step to step, unless another needs it.
std::map<Index, Token> patchesOf(const Moment& moment, const Theme& theme);

} // namespace residua
