#include "app/views/field/field_scene.hpp"

#include "engine/mesh/geometry.hpp"

#include <QPainter>

#include <vtkActor.h>
#include <vtkActorCollection.h>
#include <vtkCamera.h>
#include <vtkMatrix4x4.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>

#include <algorithm>
#include <array>
#include <unordered_map>

namespace residua {
namespace {

using namespace fem; // for the arithmetic of points

/// Lines are thinner the more there are. Those far shorter than a pixel would vanish, so their ends are drawn instead.
void styleLines(SurfaceActor& skin, double pixelRatio) {
    skin.showOnly({});
    const double* bounds = skin.actor().GetBounds();
    std::array extents{bounds[1] - bounds[0], bounds[3] - bounds[2], bounds[5] - bounds[4]};
    std::ranges::sort(extents);
    const bool inARow = extents[1] < 0.01 * extents[2]; // as for a tridiagonal matrix
    const auto lines = skin.surface()->size();
    const double width = inARow ? 14 : lines > 20'000 ? 1 : lines > 4000 ? 1.6 : lines > 500 ? 2.6 : 4;
    skin.setLineWidth(width * pixelRatio);
    if (lines > (inARow ? 300 : 500'000)) {
        skin.actor().GetProperty()->SetRepresentationToPoints();
        skin.actor().GetProperty()->SetPointSize(static_cast<float>(std::max(width, 2.0) * pixelRatio));
    }
}

/// Of the points that fall on one pixel, the one that covers the others: the nearest, and of those the last drawn.
/// Software takes seconds to paint wide dots over one another, as those of a long tridiagonal matrix.
std::vector<Index> frontmostPoints(const Surface& lines, const vtkMatrix4x4& view, double pixelsAUnit) {
    const auto along = [&](int row, Index point) {
        return dot({view.GetElement(row, 0), view.GetElement(row, 1), view.GetElement(row, 2)}, lines.points[point]);
    };
    std::unordered_map<Point, std::size_t, PointHash> memberAt;
    for (std::size_t k = 0; k < lines.members.size(); ++k) {
        const Index point = lines.members[k];
        const Point pixel{std::round(pixelsAUnit * along(0, point)), std::round(pixelsAUnit * along(1, point)), 0};
        if (std::size_t& front = memberAt.try_emplace(pixel, k).first->second;
            along(2, point) >= along(2, lines.members[front]))
            front = k;
    }
    std::vector<bool> isInFront(lines.members.size());
    for (const auto& [pixel, member] : memberAt)
        isInFront[member] = true;
    std::vector<Index> points;
    for (std::size_t k = 0; k < lines.members.size(); ++k)
        if (isInFront[k])
            points.push_back(lines.members[k]);
    return points;
}

QColor translucent(QColor colour, float opacity) {
    colour.setAlphaF(opacity);
    return colour;
}

std::shared_ptr<const Surface> diagonalOf(const Bounds& box) {
    return std::make_shared<const Surface>(Surface{{box.low, box.high}, {{}, {}}, {0, 2}, {0, 1}, {0}});
}

Point towardsCamera(vtkRenderer& renderer) {
    const double* ahead = renderer.GetActiveCamera()->GetDirectionOfProjection();
    return {-ahead[0], -ahead[1], -ahead[2]};
}

/// Of a body that is seen face-on; any other counts as square.
double aspectOf(const FieldPicture& picture) {
    const FieldGeometry* geometry = picture.shape.geometry.get();
    if (geometry == nullptr || !geometry->flatAcross || picture.hasRelief)
        return 1;
    const double width = geometry->box.extent(*geometry->flatAcross == 0 ? 1 : 0);
    const double height = geometry->box.extent(*geometry->flatAcross == 2 ? 1 : 2);
    return height > width / 10 ? std::max(width / height, 0.1) : 10;
}

/// A few nodes get rings and many get dots, each with a white rim that stands out on any colour.
void paintMarks(QPainter& painter, const QPolygonF& points, const QColor& colour) {
    const bool rings = points.size() <= 12;
    const double radius = rings ? 8 : points.size() <= 200 ? 2.6 : 1.6;
    for (const bool rim : {true, false}) {
        const QColor ink = rim ? QColor(Qt::white) : colour;
        painter.setPen(rings ? QPen(ink, rim ? 5 : 2.2) : rim ? QPen(ink, 2) : QPen(Qt::NoPen));
        painter.setBrush(rings ? QBrush() : QBrush(ink));
        for (const QPointF& point : points)
            painter.drawEllipse(point, radius, radius);
    }
}

/// Just above or below the marks, within `room`.
void paintTag(QPainter& painter, const QString& text, const QPolygonF& points, bool above, const QColor& colour,
              const QRectF& room) {
    if (text.isEmpty() || points.isEmpty())
        return;
    painter.setFont(themeFont(11, QFont::Medium));
    const QPointF anchor = std::ranges::min(points, {}, [&](const QPointF& at) { return above ? at.y() : -at.y(); });
    QRectF tag(0, 0, QFontMetricsF(painter.font()).horizontalAdvance(text) + 14, 20);
    tag.moveCenter(anchor + QPointF(0, above ? -24 : 24));
    tag.moveTo(std::max(room.left(), std::min(tag.left(), room.right() - tag.width())),
               std::max(room.top(), std::min(tag.top(), room.bottom() - tag.height())));
    painter.setPen(QPen(Qt::white, 1));
    painter.setBrush(colour);
    painter.drawRoundedRect(tag, 6, 6);
    painter.drawText(tag, Qt::AlignCenter, text);
}

/// On a wash of the canvas, since the body may lie behind it.
void paintCaption(QPainter& painter, const FieldPicture& picture, double width, const Theme& theme) {
    const double left = picture.series ? 28 : 20;
    const auto write = [&](const QString& text, int pixels, const QColor& colour, double top) {
        painter.setFont(themeFont(pixels));
        const QFontMetricsF metrics(painter.font());
        const QString fitting = metrics.elidedText(text, Qt::ElideMiddle, width - left - 2);
        const QRectF line(left, top, metrics.horizontalAdvance(fitting) + 1, pixels + 5);
        painter.setPen(Qt::NoPen);
        painter.setBrush(translucent(theme.canvas, 0.88F));
        if (!text.isEmpty())
            painter.drawRoundedRect(line.adjusted(-4, 0, 4, 0), 4, 4);
        painter.setPen(colour);
        painter.drawText(line, Qt::AlignVCenter, fitting);
    };
    write(picture.caption, picture.series ? 12 : 13, theme.text, 8);
    write(picture.note, 11, theme.muted, 25);
    if (picture.series) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme.series(*picture.series));
        painter.drawEllipse(QPointF(left - 10, 17), 4.5, 4.5);
    }
}

} // namespace

FieldScene::FieldScene()
    : skin_(renderer()), section_(renderer()), held_(renderer()), removed_(renderer()), creases_(renderer()),
      skinContours_(renderer()), sectionContours_(renderer()), cellEdges_(renderer()), room_(renderer()) {
    for (SurfaceActor* actor : {&creases_, &removed_, &skinContours_, &sectionContours_, &cellEdges_, &room_})
        actor->setLit(false);
    skinContours_.bringForward();
    sectionContours_.bringForward();
    cellEdges_.bringForward();
    cellEdges_.paintPlain(QColor(140, 144, 152));
    room_.paintPlain(Qt::transparent);
}

void FieldScene::show(std::shared_ptr<const FieldPicture> picture) {
    if (picture->room != picture_->room)
        room_.setSurface(picture->room ? diagonalOf(*picture->room) : nullptr);
    picture_ = std::move(picture);
    const CutGeometry& shape = picture_->warped ? *picture_->warped : picture_->shape;
    skin_.setSurface(shape.skin);
    section_.setSurface(shape.section);
    held_.setSurface(shape.held);
    removed_.setSurface(shape.removed);
    creases_.setSurface(shape.geometry ? shape.geometry->creases : nullptr);
    skinContours_.setSurface(picture_->skinContours);
    sectionContours_.setSurface(picture_->sectionContours);
    for (SurfaceActor* actor : {&skin_, &section_, &held_})
        actor->showEdges(picture_->edges && !picture_->cellEdges);
    cellEdges_.setSurface(picture_->cellEdges);
    paintBody();
}

void FieldScene::paintBody() {
    const auto& skin = skin_.surface();
    const bool lines = skin && skin->isLines();
    for (SurfaceActor* actor : {&skin_, &section_}) {
        const bool lit = actor == &skin_ ? !isFlat() && !lines : picture_->warped.has_value();
        actor->setLit(lit);
        if (picture_->scale && lit) { // gently, so that the colours still match the bar
            actor->actor().GetProperty()->SetAmbient(0.74);
            actor->actor().GetProperty()->SetDiffuse(0.34);
        }
    }
    skin_.setLineWidth(pixelRatio_);
    skin_.actor().GetProperty()->SetRepresentationToSurface();
    if (lines)
        styleLines(skin_, pixelRatio_);
    if (!picture_->scale) {
        skin_.paintPlain(theme_.neutral);
        section_.paintPlain(theme_.neutral.darker(130));
        skinContours_.paintPlain(theme_.text);
        return;
    }
    skin_.paintShades(picture_->skinShades, picture_->scale->map);
    section_.paintShades(picture_->sectionShades, picture_->scale->map);
    for (SurfaceActor* actor : {&skinContours_, &sectionContours_})
        actor->paintPlain(picture_->scale->map == ColourMap::blueWhiteRed ? QColor(40, 44, 52) : QColor(Qt::white));
}

void FieldScene::showConditions(std::shared_ptr<const std::vector<Mark>> marks) {
    if (marks == conditions_)
        return;
    conditions_ = std::move(marks);
    conditionActors_.clear();
    for (std::size_t k = 0; conditions_ && k < conditions_->size(); ++k) {
        SurfaceActor& outline = conditionActors_.emplace_back(renderer());
        outline.setSurface((*conditions_)[k].outline);
        outline.setLit(false);
        outline.bringForward();
        conditionActors_.emplace_back(renderer()).setSurface((*conditions_)[k].glyphs);
    }
    paintConditions();
}

void FieldScene::paintConditions() {
    for (std::size_t k = 0; k < conditionActors_.size(); ++k) {
        conditionActors_[k].paintPlain(markColour(k / 2, theme_));
        conditionActors_[k].setLineWidth(3 * pixelRatio_);
    }
}

void FieldScene::lookAtBody() {
    const FieldGeometry& geometry = *picture_->shape.geometry;
    constexpr std::array<Point, 3> towardsCut{{{1, -0.6, 0.5}, {0.6, -1, 0.5}, {0.4, -0.7, 1}}};
    if (!geometry.flatAcross) {
        lookFrom(towardsCut.at(geometry.solid ? geometry.bestCut.axis : 2), {0, 0, 1});
    } else if (const int axis = *geometry.flatAcross; picture_->hasRelief) {
        Point direction{}, up{};
        direction[(axis + 1) % 3] = 0.45;
        direction[(axis + 2) % 3] = -1;
        direction[axis] = 0.75;
        up[axis] = 1;
        lookFrom(direction, up);
    } else {
        lookFaceOn(axis);
    }
    paintBody();
}

void FieldScene::closeIn(std::span<const Point> points, QSizeF size) {
    const FieldGeometry& geometry = *picture_->shape.geometry;
    const double spacing = geometry.diameter() / std::pow(nodeCount(*geometry.problem), geometry.solid ? 1 / 3.0 : 0.5);
    const Bounds box = boxOf(points);
    const double cellsAround = picture_->edges ? 2.5 : 20; // with their edges drawn, it is the cells that are looked at
    const double radius =
        std::max(0.8 * length(box.high - box.low), std::min(0.3 * geometry.diameter(), cellsAround * spacing));
    const double scale = radius * std::max(1.0, size.height() / size.width());
    vtkCamera& camera = *renderer().GetActiveCamera();
    if (points.empty() || scale <= 0 || scale >= camera.GetParallelScale())
        return;
    const Point middle = 0.5 * (box.low + box.high), eye = middle + camera.GetDistance() * towardsCamera(renderer());
    camera.SetPosition(eye.data());
    camera.SetFocalPoint(middle.data());
    camera.SetParallelScale(scale);
}

Cut FieldScene::cutThrough(const Point& point) const {
    constexpr double oblique = 0.45, rim = 1e-6;
    const CutGeometry& shape = picture_->shape;
    const Point towards = towardsCamera(renderer());
    int axis = shape.cutting.cut.value_or(shape.geometry->bestCut).axis;
    if (std::abs(towards[axis]) < oblique)
        axis = std::ranges::max({0, 1, 2}, {}, [&](int k) { return std::abs(towards[k]); });
    const Bounds& box = shape.geometry->box;
    return {axis, std::clamp((point[axis] - box.low[axis]) / box.extent(axis), rim, 1 - rim), towards[axis] > 0};
}

std::optional<SurfacePick> FieldScene::pickNearest(std::initializer_list<const SurfaceActor*> actors, QPoint at) const {
    const Point towards = towardsCamera(renderer());
    std::optional<SurfacePick> nearest;
    for (const SurfaceActor* actor : actors)
        if (auto pick = actor->pick(at); pick && (!nearest || dot(towards, pick->point - nearest->point) > 0))
            nearest = std::move(pick);
    return nearest;
}

std::optional<SurfacePick> FieldScene::pickSkin(QPoint at) const {
    return pickNearest({&skin_, &held_, &removed_}, at);
}

std::optional<Index> FieldScene::pickNode(QPoint at) const {
    const auto pick = pickNearest({&skin_, &held_, &section_}, at);
    if (!pick)
        return std::nullopt;
    const FieldGeometry& geometry = *picture_->shape.geometry;
    Index node = pick->nearestNode;
    if (geometry.grid && !picture_->warped) { // the cell itself, though the grid may be sampled
        const auto along = [&](int axis) { return static_cast<Index>(std::lround(pick->point[axis])); };
        node = (along(2) * geometry.grid->ny + along(1)) * geometry.grid->nx + along(0);
    }
    return node < nodeCount(*geometry.problem) ? std::optional(node) : std::nullopt;
}

void FieldScene::restyle(const Theme& theme, double pixelRatio) {
    Scene::restyle(theme, pixelRatio);
    theme_ = theme;
    pixelRatio_ = pixelRatio;
    held_.paintPlain(theme.neutral);
    removed_.paintPlain(translucent(theme.muted, 0.04F));
    creases_.paintPlain(translucent(theme.dark ? theme.faint.lighter(115) : theme.muted, theme.dark ? 0.8F : 0.45F));
    for (SurfaceActor* actor : {&creases_, &section_, &held_, &skinContours_, &sectionContours_})
        actor->setLineWidth(pixelRatio);
    paintBody();
    paintConditions();
}

/// Dots nearly touch their neighbours, so that they read as a surface.
void FieldScene::followCamera(QSizeF size) {
    constexpr double least = 2.5, most = 36;
    const FieldGeometry* geometry = picture_->shape.geometry.get();
    if (geometry == nullptr || !geometry->skin.isDots())
        return;
    const double apart = geometry->spacing * size.height() / (2 * renderer().GetActiveCamera()->GetParallelScale());
    const double width = std::clamp((geometry->solid ? 0.9 : 1.05) * apart, least, most);
    vtkActorCollection& actors = *renderer().GetActors(); // other views add their own
    actors.InitTraversal();
    while (vtkActor* actor = actors.GetNextActor())
        actor->GetProperty()->SetPointSize(static_cast<float>(width * pixelRatio_));
}

void FieldScene::adaptToPaper(QSizeF size) {
    vtkCamera& camera = *renderer().GetActiveCamera();
    const vtkMatrix4x4& view = *camera.GetViewTransformMatrix();
    const double magnification = size.height() / (2 * camera.GetParallelScale());
    if (skin_.actor().GetProperty()->GetRepresentation() == VTK_POINTS)
        skin_.showOnly(frontmostPoints(*skin_.surface(), view, magnification * pixelRatio_));
    if (!picture_->scale || !picture_->scale->hatched)
        return;
    const double linesAUnit = magnification / hatchSpacing;
    Point across{};
    for (int axis = 0; axis < 3; ++axis)
        across[axis] = linesAUnit * (view.GetElement(0, axis) - view.GetElement(1, axis));
    skin_.paintHatched(picture_->skinShades, *picture_->scale, across);
    section_.paintHatched(picture_->sectionShades, *picture_->scale, across);
}

void FieldScene::paintOverlay(QPainter& painter, QSizeF size, const Theme& theme) const {
    const QRectF view({}, size);
    for (const bool isPlace : {true, false}) {
        const MarkedNodes& marked = isPlace ? picture_->place : picture_->selected;
        QPolygonF points;
        for (const Point& point : marked.points)
            if (const QPointF at = project(point, size); view.contains(at))
                points << at;
        // The light theme's colours, as the rims are white in both.
        const QColor colour = isPlace ? lightTheme().bad : lightTheme().accent;
        paintMarks(painter, points, colour);
        if (!picture_->series) // side by side there is no room
            paintTag(painter, marked.label, points, isPlace, colour, view.adjusted(4, 44, -4, -4));
    }
    paintCaption(painter, *picture_, size.width(), theme);
    if (picture_->series) { // parts it from its neighbours when the body fills it
        painter.setPen(QPen(theme.canvas, 4));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(view);
    }
}

void paintLegend(QPainter& painter, double height, std::span<const FieldPicture> pictures, const Theme& theme) {
    const auto picture = std::ranges::find_if(pictures, [](const auto& each) { return each.scale.has_value(); });
    if (picture == pictures.end() || picture->title.isEmpty())
        return;
    const QRectF bar = paintColourBar(painter, {colourBarWidth, height}, *picture->scale, picture->title, theme);
    if (const auto& held = picture->shape.held; held && held->size() > 0) {
        const QRectF swatch(bar.left(), bar.bottom() + 16, bar.width(), bar.width());
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme.neutral);
        painter.drawRoundedRect(swatch, 3, 3);
        painter.setFont(themeFont(12));
        painter.setPen(theme.muted);
        painter.drawText(swatch.adjusted(bar.width() + 8, -4, colourBarWidth, 4), Qt::AlignVCenter,
                         picture->shape.cutting.showsHeldValues ? "held at 0" : "held");
    }
}

std::vector<QRect> paneCells(std::span<const FieldPicture> pictures, QSize size) {
    const int count = static_cast<int>(pictures.size());
    const double aspect = aspectOf(pictures.front());
    const auto cellOf = [&](int columns) {
        return QSize(size.width() / columns, size.height() / ((count + columns - 1) / columns));
    };
    const auto sideOf = [&](int columns) {
        return std::min(cellOf(columns).width() / aspect, cellOf(columns).height() - 32.0);
    };
    int columns = count;
    for (int fewer = count - 1; fewer > 0; --fewer)
        if (sideOf(fewer) > sideOf(columns))
            columns = fewer;
    const QSize cell = cellOf(columns);
    std::vector<QRect> cells(pictures.size());
    for (int k = 0; k < count; ++k)
        cells[k] = {QPoint(k % columns * cell.width(), k / columns * cell.height()), cell};
    return cells;
}

} // namespace residua
