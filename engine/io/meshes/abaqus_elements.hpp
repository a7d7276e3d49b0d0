#pragma once

#include "engine/model/cells.hpp"

#include <optional>

namespace residua {

/// A type of element that is a cell. Its corners are listed first, except in a line, which lists its ends outermost.
struct AbaqusElement {
    CellType type;
    int nodes;
    /// How many more may follow: the node that orients a beam, or those of a solid with a variable number of nodes.
    int optionalNodes = 0;
    bool isShell = false;
};

/// For a name in lower case, such as "c3d8r". Nothing for a type that is no cell, or is not known.
std::optional<AbaqusElement> abaqusElement(std::string_view name);

/// Whether the type is known to fill no part of a body, as springs, masses, connectors and infinite elements do not.
bool isAbaqusFitting(std::string_view name);

/// The faces S1, S2, ... of a solid element, or the edges of a flat one, as lists of its corners.
const Cells& abaqusSides(CellType type);

} // namespace residua
