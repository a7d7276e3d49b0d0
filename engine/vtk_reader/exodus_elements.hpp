#pragma once

#include "engine/model/cells.hpp"

#include <optional>
#include <string>

namespace residua::vtk {

/// A type of element of Exodus II. However many nodes it has, its corners come first, in VTK's order.
struct ExodusElement {
    std::optional<CellType> type; ///< none for a particle or a superelement, which is no cell
    bool isTwoSided = false;      ///< whether its sides 1 and 2 are the element itself, and its edges follow
};

/// For a name such as "TETRA10", of which the first three letters count, in any case. Nothing if it is not known, or
/// has more corners than `nodes`.
std::optional<ExodusElement> exodusElement(std::string name, std::size_t nodes, std::size_t spaceDim);

/// The faces of a solid element, or the edges of a flat one, as lists of its corners in the order of their numbers.
const Cells& exodusSides(CellType type);

} // namespace residua::vtk
