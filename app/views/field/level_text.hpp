#pragma once

// What the field view says of a multigrid hierarchy.

#include "app/ui/wording.hpp"
#include "engine/analysis/multigrid_levels.hpp"

#include <QString>

namespace residua {

/// Such as "1,204 unknowns, 17 entries a row, 12% of a cycle". Level 0 is the problem's own.
inline QString levelText(const Hierarchy& hierarchy, std::size_t level) {
    const MultigridLevel& own = hierarchy.levels[level];
    const double share = 100 * hierarchy.shareOf(level);
    return QString("%1, %2 a row, %3% of a cycle")
        .arg(countText(own.unknowns, "unknown", "unknowns"), countText(own.entries / own.unknowns, "entry", "entries"),
             share < 1 ? "under 1" : QString::number(qRound(share)));
}

} // namespace residua
