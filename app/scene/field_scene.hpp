#pragma once

#include "app/scene/field_picture.hpp"
#include "app/scene/scene.hpp"
#include "app/scene/surface_actor.hpp"

namespace residua {

/// A field on its body, with a caption and a colour bar.
class FieldScene final : public Scene {
public:
    FieldScene();

    void show(std::shared_ptr<const FieldPicture> picture);
    const FieldPicture& shown() const { return *picture_; }
    /// Turns the camera to the side from which the body is best seen.
    void lookAtBody();
    void showEdges(bool shown);
    /// The nearest place of the body's whole skin. `at` is in VTK's display coordinates.
    std::optional<SurfacePick> pickSkin(QPoint at) const;

    void restyle(const Theme& theme, double pixelRatio) override;
    void paintOverlay(QPainter& painter, QSizeF size, const Theme& theme) const override;
    QMarginsF margins() const override { return {20, 40, colourBarWidth + 8, 20}; }

private:
    void paintBody();

    SurfaceActor skin_, section_, held_, removed_, creases_;
    std::shared_ptr<const FieldPicture> picture_ = std::make_shared<const FieldPicture>();
    QColor neutral_;
    double pixelRatio_ = 1;
};

} // namespace residua
