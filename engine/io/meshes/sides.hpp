#pragma once

#include "engine/model/cells.hpp"

namespace residua {

/// The edges or faces of a type of element, each as a list of the element's corners.
inline Cells sidesOf(std::initializer_list<std::initializer_list<Index>> lists) {
    using enum CellType;
    Cells cells;
    for (const auto corners : lists)
        cells.add(corners.size() == 2 ? line : corners.size() == 3 ? triangle : quad, corners);
    return cells;
}

} // namespace residua
