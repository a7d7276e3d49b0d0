#pragma once

#include "app/export/report.hpp"

namespace residua {

/// The report's part on a decomposition that has its components, but for the figures.
std::vector<Report::Block> componentReport(const Study& study);

} // namespace residua
