#pragma once

// The matrix's sparsity pattern, as a tab and as a figure.

#include "app/render/figure.hpp"
#include "app/session/page.hpp"

namespace residua {

Page* makeMatrixTab(Workspace& workspace);

bool hasMatrix(const Study& study);
/// The matrix as its tab shows it.
Figure matrixFigure(const Study& study, TaskControl& control);

} // namespace residua
