#pragma once

// How a playback shows what is known of a vertex. Shapes say all that colours do, so that it reads in greyscale.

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

/// Of a vertex that has no component yet.
Token tokenOf(const Moment::Vertex& vertex, const Theme& theme);

/// The patch that lies behind the vertices of a part, or of a colour of Colouring. Nine differ in shape or in shade.
Token patchOf(Index group, int look, const Theme& theme);
/// For each of a moment's groups. A group keeps its patch from step to step, unless another needs it.
std::map<Index, Token> patchesOf(const Moment& moment, const Theme& theme);

} // namespace residua
