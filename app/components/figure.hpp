#pragma once

#include "engine/components/decomposition.hpp"

namespace residua {

/// Writes a PNG of a decomposition: the drawing, or for a matrix or a large graph the block-triangular matrix, beside
/// the sizes of the components. It needs no display. Throws InputError if the file cannot be written.
void saveComponentsFigure(const Input& input, const Decomposition& split, const std::string& path);

} // namespace residua
