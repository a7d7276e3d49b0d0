#pragma once

#include "app/session/page.hpp"

namespace residua {

/// The field of a linear system, with its methods, their convergence and their verdicts.
Page* makeSolvePage(Workspace& workspace);

} // namespace residua
