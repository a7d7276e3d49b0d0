#pragma once

#include "app/render/scene/colour_scale.hpp"
#include "app/render/scene/shapes.hpp"
#include "app/views/components/choices.hpp"
#include "app/views/matrix/matrix_transform.hpp"
#include "engine/components/names.hpp"

namespace residua {

/// The adjacency matrix in block-triangular order, with the components framed along its diagonal and the parts of the
/// bow tie along its sides. With a cut it takes the cut's order, in which only the cut's edges lie below the diagonal.
class MatrixScene final : public Scene {
public:
    /// Cells a side of a density image: about two pixels each, so that a single edge shows.
    static constexpr int cells = 256;

    /// Shows the empty matrix; null shows nothing.
    void setDecomposition(std::shared_ptr<const Decomposition> decomposition);
    /// The image of the whole matrix, or a finer one of a part, which is laid over it.
    void setImage(std::shared_ptr<const DensityImage> image);
    void setSelected(std::optional<Index> vertex) { selected_ = vertex; }

    /// The camera on a vertex's component, if there is a cut; else the empty one, which frames all.
    std::string viewpointOn(std::optional<Index> vertex) const;
    MatrixWindow visibleWindow(QSizeF size) const;
    /// The vertex whose row is at a pixel.
    std::optional<Index> vertexAt(QPointF pixel, QSizeF size) const;

    void restyle(const Theme& theme, double pixelRatio) override;
    void paintOverlay(QPainter& painter, QSizeF size, const Theme& theme) const override;
    QMarginsF margins() const override;

private:
    const Components& components() const { return *decomposition_->components; }
    Index vertices() const { return decomposition_->graph->adjacency.vertices(); }
    Spot spotOf(double row, double column) const { return Spot(column, -row) / static_cast<double>(vertices()); }
    MatrixTransform transformFor(QSizeF size) const;
    void drawImage(const DensityImage* image, Shapes& shapes) const;
    void drawBlocks();
    void paintParts(QPainter& painter, const MatrixTransform& transform, const Theme& theme) const;
    void paintNames(QPainter& painter, const MatrixTransform& transform, QSizeF size, bool onRight,
                    const Theme& theme) const;
    void paintCutTargets(QPainter& painter, const MatrixTransform& transform, const Theme& theme) const;
    bool hasNames() const { return decomposition_ && !decomposition_->graph->names.empty(); }

    std::shared_ptr<const Decomposition> decomposition_;
    std::shared_ptr<const DensityImage> whole_, detail_;
    std::optional<ShortNames> names_;
    std::optional<Index> selected_;
    Theme theme_ = lightTheme();
    double pixelRatio_ = 1;
    Shapes wholePicture_{renderer(), 0}, detailPicture_{renderer(), 1}, blocks_{renderer(), 2};
};

} // namespace residua
