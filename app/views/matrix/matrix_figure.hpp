#pragma once

#include "app/render/figure.hpp"

namespace residua {

bool hasMatrix(const Study& study);
/// The matrix as its tab shows it.
Figure matrixFigure(const Study& study, TaskControl& control);

} // namespace residua
