#pragma once

#include "app/render/scene/colour_scale.hpp"
#include "app/views/field/surface.hpp"

#include <QColor>
#include <QPoint>

#include <memory>
#include <optional>

class vtkActor;    // NOLINT(readability-identifier-naming)
class vtkRenderer; // NOLINT(readability-identifier-naming)

namespace residua {

/// A place on a surface that the user pointed at.
struct SurfacePick {
    Index cell = 0;           ///< from Surface::cells
    std::vector<Index> nodes; ///< at the corners of the piece
    Index nearestNode = 0;
    Point point{};
};

/// A VTK actor for a Surface, which stays in the renderer for as long as this lives.
class SurfaceActor {
public:
    explicit SurfaceActor(vtkRenderer& renderer);
    ~SurfaceActor();

    /// Null shows nothing. Paint it afterwards, unless its colour is plain.
    void setSurface(std::shared_ptr<const Surface> surface);
    const std::shared_ptr<const Surface>& surface() const;

    /// One colour, which may be translucent.
    void paintPlain(const QColor& colour);
    /// One position from 0 to 1 in the map for each point of the surface, as from shadesOf().
    void paintShades(std::span<const float> shades, ColourMap map);
    /// The same, hatched below the scale's zero. A point p lies on the hatch line number `across` · p.
    void paintHatched(std::span<const float> shades, const ColourScale& scale, const Point& across);
    /// Categories: one colour for each piece, with no blending.
    void paintPieces(std::span<const QRgb> colours);

    /// Draws just these points of a surface of lines, in place of the lines; with none, the lines again.
    void showOnly(const std::vector<Index>& points);
    void showEdges(bool shown);
    /// In device pixels.
    void setLineWidth(double width);
    /// An unlit surface shows its colours exactly.
    void setLit(bool lit);
    /// Draws it over other surfaces that lie in the same place.
    void bringForward();

    /// `at` is in VTK's display coordinates.
    std::optional<SurfacePick> pick(QPoint at) const;
    vtkActor& actor() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// The place in the scale of each point of a surface.
std::vector<float> shadesOf(const Surface& surface, const ColourScale& scale,
                            const std::function<double(Index node)>& valueAt);

} // namespace residua
