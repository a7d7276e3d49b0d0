#pragma once

#include "app/ui/theme.hpp"
#include "engine/components/components.hpp"

#include <QSizeF>

class QPainter;

namespace residua {

QString partName(BowTiePart part);
QColor partColour(BowTiePart part, const Components& components, const Theme& theme);
/// Draws what leads into the largest component, the component, and what it leads to, with their sizes.
void paintBowTie(QPainter& painter, QSizeF size, const Components& components, const Theme& theme);

} // namespace residua
