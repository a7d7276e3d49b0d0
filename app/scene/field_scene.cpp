#include "app/scene/field_scene.hpp"

#include <QPainter>

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkMath.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>

#include <algorithm>
#include <array>

namespace residua {
namespace {

/// Lines are thinner the more there are. Those far shorter than a pixel would vanish, so their ends are drawn instead.
void styleLines(SurfaceActor& skin, double pixelRatio) {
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

QColor translucent(QColor colour, float opacity) {
    colour.setAlphaF(opacity);
    return colour;
}

} // namespace

FieldScene::FieldScene()
    : skin_(renderer()), section_(renderer()), held_(renderer()), removed_(renderer()), creases_(renderer()) {
    section_.setLit(false);
    creases_.setLit(false);
    removed_.setLit(false);
}

void FieldScene::show(std::shared_ptr<const FieldPicture> picture) {
    picture_ = std::move(picture);
    const CutBody& shape = picture_->shape;
    skin_.setSurface(shape.skin);
    section_.setSurface(shape.section);
    held_.setSurface(shape.held);
    removed_.setSurface(shape.removed);
    creases_.setSurface(shape.body ? shape.body->creases : nullptr);
    paintBody();
}

void FieldScene::paintBody() {
    const auto& skin = skin_.surface();
    const bool lines = skin && skin->isLines();
    skin_.setLit(!isFlat() && !lines);
    if (picture_->scale && !isFlat() && !lines) { // gently, so that the colours still match the bar
        skin_.actor().GetProperty()->SetAmbient(0.74);
        skin_.actor().GetProperty()->SetDiffuse(0.34);
    }
    skin_.setLineWidth(pixelRatio_);
    skin_.actor().GetProperty()->SetRepresentationToSurface();
    if (lines)
        styleLines(skin_, pixelRatio_);
    if (picture_->scale) {
        skin_.paintShades(picture_->skinShades, picture_->scale->map);
        section_.paintShades(picture_->sectionShades, picture_->scale->map);
    } else {
        skin_.paintPlain(neutral_);
        section_.paintPlain(neutral_.darker(130));
    }
}

void FieldScene::lookAtBody() {
    const Body& body = *picture_->shape.body;
    const double size = body.box.extent(0) + body.box.extent(1) + body.box.extent(2);
    constexpr std::array<std::array<double, 3>, 3> towardsCut{{{1, -0.6, 0.5}, {0.6, -1, 0.5}, {0.4, -0.7, 1}}};
    lookFrom(towardsCut.at(body.solid ? body.bestCut.axis : 2), {0, 0, 1});
    for (int axis = 0; axis < 3; ++axis)
        if (!body.solid && body.box.extent(axis) <= 1e-9 * size)
            lookFaceOn(axis);
    paintBody();
}

void FieldScene::showEdges(bool shown) {
    for (SurfaceActor* actor : {&skin_, &section_, &held_})
        actor->showEdges(shown);
}

std::optional<SurfacePick> FieldScene::pickSkin(QPoint at) const {
    const double* ahead = renderer().GetActiveCamera()->GetDirectionOfProjection();
    const auto depth = [&](const SurfacePick& pick) { return vtkMath::Dot(ahead, pick.point.data()); };
    std::optional<SurfacePick> nearest;
    for (const SurfaceActor* actor : {&skin_, &held_, &removed_})
        if (auto pick = actor->pick(at); pick && (!nearest || depth(*pick) < depth(*nearest)))
            nearest = std::move(pick);
    return nearest;
}

void FieldScene::restyle(const Theme& theme, double pixelRatio) {
    Scene::restyle(theme, pixelRatio);
    neutral_ = theme.neutral;
    pixelRatio_ = pixelRatio;
    held_.paintPlain(neutral_);
    removed_.paintPlain(translucent(theme.muted, 0.04F));
    creases_.paintPlain(translucent(theme.dark ? theme.faint.lighter(115) : theme.muted, theme.dark ? 0.8F : 0.45F));
    for (SurfaceActor* actor : {&creases_, &section_, &held_})
        actor->setLineWidth(pixelRatio);
    paintBody();
}

void FieldScene::paintOverlay(QPainter& painter, QSizeF size, const Theme& theme) const {
    painter.setFont(themeFont(13));
    painter.setPen(theme.muted);
    painter.drawText(QPointF(20, 26),
                     QFontMetricsF(painter.font()).elidedText(picture_->caption, Qt::ElideRight, size.width() - 30));
    if (!picture_->scale)
        return;
    const QRectF bar = paintColourBar(painter, size, *picture_->scale, picture_->title, theme);
    if (const auto& held = picture_->shape.held; held && held->size() > 0) {
        const QRectF swatch(bar.left(), bar.bottom() + 16, bar.width(), bar.width());
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme.neutral);
        painter.drawRoundedRect(swatch, 3, 3);
        painter.setFont(themeFont(12));
        painter.setPen(theme.muted);
        painter.drawText(swatch.adjusted(bar.width() + 8, -4, colourBarWidth, 4), Qt::AlignVCenter,
                         picture_->shape.showsHeldValues ? "held at 0" : "held");
    }
}

} // namespace residua
