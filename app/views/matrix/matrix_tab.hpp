#pragma once

#include "app/session/page.hpp"

namespace residua {

Page* makeMatrixTab(Workspace& workspace);

} // namespace residua
