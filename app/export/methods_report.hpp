#pragma once

#include "app/export/report.hpp"

namespace residua {

/// The selected system's runs in one table. Below it stands what a table cannot say, each sentence once.
std::vector<Report::Block> methodsReport(const Study& study);

} // namespace residua
