#pragma once

#include "app/render/scene/scene.hpp"
#include "app/views/field/field_picture.hpp"
#include "app/views/field/marks.hpp"
#include "app/views/field/surface_actor.hpp"

#include <deque>

namespace residua {

/// The scene of one run's field on the mesh, with a caption and marks. The colour bar is painted separately, since
/// several scenes may share it.
class FieldScene final : public Scene {
public:
    FieldScene();

    void show(std::shared_ptr<const FieldPicture> picture);
    const FieldPicture& shown() const { return *picture_; }
    /// Null shows none.
    void showConditions(std::shared_ptr<const std::vector<Mark>> marks);
    /// Turns the camera to the side from which the body is best seen.
    void lookAtBody();
    /// Zooms in on points, keeping some of their surroundings in sight.
    void closeIn(std::span<const Point> points, QSizeF size);
    /// The cut through a point that opens the body towards the camera.
    Cut cutThrough(const Point& point) const;

    /// Picks on the mesh's whole outer surface, including any part that is cut away. `at` is in VTK's display
    /// coordinates.
    std::optional<SurfacePick> pickSkin(QPoint at) const;
    /// The node nearest to what is seen there.
    std::optional<Index> pickNode(QPoint at) const;

    void restyle(const Theme& theme, double pixelRatio) override;
    void followCamera(QSizeF size) override;
    void paintOverlay(QPainter& painter, QSizeF size, const Theme& theme) const override;
    void adaptToPaper(QSizeF size) override;
    QMarginsF margins() const override { return picture_->series ? QMarginsF(8, 30, 8, 8) : QMarginsF(20, 40, 8, 20); }

private:
    void paintBody();
    void paintConditions();
    std::optional<SurfacePick> pickNearest(std::initializer_list<const SurfaceActor*> actors, QPoint at) const;

    SurfaceActor skin_, section_, held_, removed_, creases_, skinContours_, sectionContours_, cellEdges_;
    SurfaceActor room_; ///< unseen, but framed
    std::shared_ptr<const std::vector<Mark>> conditions_;
    std::deque<SurfaceActor> conditionActors_; ///< two for each mark
    std::shared_ptr<const FieldPicture> picture_ = std::make_shared<const FieldPicture>();
    Theme theme_ = lightTheme();
    double pixelRatio_ = 1;
};

/// Paints the colour bar of the first picture that has one, in a strip that is colourBarWidth wide.
void paintLegend(QPainter& painter, double height, std::span<const FieldPicture> pictures, const Theme& theme);

/// Equal cells of `size` for the pictures, in the rows and columns that show them largest.
std::vector<QRect> paneCells(std::span<const FieldPicture> pictures, QSize size);

} // namespace residua
