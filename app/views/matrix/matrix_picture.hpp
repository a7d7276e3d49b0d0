#pragma once

#include "app/render/scene/colour_scale.hpp"
#include "app/views/matrix/matrix_choices.hpp"

#include <QImage>

namespace residua {

/// A pattern in colours. It may be made on any thread.
struct PatternImage {
    PatternImage(const Arrangement& arrangement, CellWindow cells, bool density, TaskControl& control,
                 const ColourChoice& colours = {});

    CellWindow window;
    bool byDensity;
    bool isEmpty = true;
    ColourScale scale;
    QImage image; ///< a pixel for each cell, clear where that is empty
};

/// The strip beside the matrix that shows one frame's residual, for the rows in view. It may be made on any thread.
struct ResidualSide {
    ResidualSide(const Arrangement& arrangement, CellWindow cells, const Run& run, const Frame& frame);

    CellWindow window;
    ColourScale scale; ///< the same for the whole run, unless the residual grows
    std::vector<double> largest;
    QString title;
};

/// A matrix with the residual along its side, for the window and for figures. Parts that are null are left out.
struct MatrixPicture {
    std::shared_ptr<const Arrangement> arrangement; ///< it has rows and columns
    std::optional<MatrixCamera> camera;
    /// `whole` fills in where the camera has left `detail`.
    std::shared_ptr<const PatternImage> whole, detail;
    std::shared_ptr<const ResidualSide> residual;
    bool hasSide = true;       ///< whether there is room for a residual
    std::vector<Index> marked; ///< positions, ascending
    QString markTitle;
    std::optional<Index> selected; ///< a position

    /// Takes the marks from a finding, or clears them.
    void mark(const Finding* finding);
    /// The camera that frames the marks.
    std::optional<MatrixCamera> cameraOnMarks() const;
    void select(const Study& study);

    MatrixTransform transform(QSizeF size) const;
    MatrixTransform wholeTransform(QSizeF size) const;
    /// Such as "Bandwidth 32 · a cell is 4 × 4 entries".
    QString caption() const;
    void paint(QPainter& painter, QSizeF size, const Theme& theme) const;
};

} // namespace residua
