#pragma once

#include "engine/run/study.hpp"

namespace residua {

/// Writes a PNG with the field beside the convergence chart. It needs no display; without OpenGL it draws the chart
/// alone and says so on standard error. Throws InputError if the file cannot be written.
void saveSolveFigure(const Study& study, const std::string& path);

} // namespace residua
