#pragma once

#include "app/export/report.hpp"

#include <functional>

namespace residua {

/// One page that needs no other file, no script and no network. `svgOf` draws a view.
std::string htmlOf(const Report& report, const std::function<std::string(const std::string& view)>& svgOf);

} // namespace residua
