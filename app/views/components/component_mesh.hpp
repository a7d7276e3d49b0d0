#pragma once

#include "app/views/field/field_scene.hpp"

namespace residua {

/// A colour for each polygon of the mesh's surface, by its component. While one is selected the others are paler.
std::vector<QRgb> componentColours(const Surface& skin, const Study& study, std::optional<Index> selected,
                                   const Theme& theme, QColor single);

/// The mesh, coloured by component.
class ComponentMesh {
public:
    const std::shared_ptr<FieldScene>& scene() const { return scene_; }

    /// Null shows nothing.
    void setFieldGeometry(const std::shared_ptr<const FieldGeometry>& geometry);
    /// The mesh's outer surface; null without a geometry.
    const std::shared_ptr<const Surface>& skin() const { return painted_.surface(); }
    /// Applies the result of componentColours().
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
