#pragma once

#include "app/views/field/field_scene.hpp"

namespace residua {

/// One for each piece of a body's skin. The other components pale while one is selected.
std::vector<QRgb> componentColours(const Surface& skin, const Study& study, std::optional<Index> selected,
                                   const Theme& theme, QColor single);

/// A body in the colours of its components.
class ComponentMesh {
public:
    const std::shared_ptr<FieldScene>& scene() const { return scene_; }

    /// Null shows nothing.
    void setFieldGeometry(const std::shared_ptr<const FieldGeometry>& geometry);
    /// Null without a body.
    const std::shared_ptr<const Surface>& skin() const { return painted_.surface(); }
    /// From componentColours().
    void paint(std::span<const QRgb> colours) { painted_.paintPieces(colours); }
    /// For a figure: the same with a line round each component and single vertices paler, as greyscale needs.
    void print(const Study& study, std::optional<Index> selected, const Theme& theme);
    /// `at` is in VTK's display coordinates.
    std::optional<Index> nodeAt(QPoint at) const;

private:
    std::shared_ptr<FieldScene> scene_ = std::make_shared<FieldScene>();
    SurfaceActor painted_{scene_->renderer()};
};

} // namespace residua
