#pragma once

#include "app/ui/theme.hpp"
#include "engine/components/components.hpp"

#include <QSizeF>

class QPainter;

namespace residua {

QString partName(BowTiePart part);
QColor partColour(BowTiePart part, const Components& components, const Theme& theme);
/// Paints the bow-tie diagram: the largest component, the vertices that reach it and those that it reaches, with their
/// sizes.
void paintBowTie(QPainter& painter, QSizeF size, const Components& components, const Theme& theme);

} // namespace residua
