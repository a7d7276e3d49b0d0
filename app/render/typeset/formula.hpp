#pragma once

#include "app/render/typeset/box.hpp"

namespace residua {

/// Sets a formula in the subset of TeX that docs/lessons.md lists. A line may break between the pieces, of which each
/// but the last ends in a relation and its space. Throws InputError.
std::vector<Box> setFormula(const QString& tex, double size, bool displayed);

} // namespace residua
