#pragma once

// What `residua scc` prints.

#include "engine/components/decomposition.hpp"

namespace residua::cli {

void printComponentsAsJson(const Decomposition& split);
void printComponentsAsText(const Input& input, const Decomposition& split);

} // namespace residua::cli
