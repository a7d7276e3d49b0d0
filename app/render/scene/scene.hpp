#pragma once

#include "app/ui/theme.hpp"

#include <QImage>
#include <QMarginsF>

#include <array>
#include <memory>
#include <string>

class QPainter;
class vtkRenderer; // NOLINT(readability-identifier-naming)

namespace residua {

/// A VTK renderer and its camera, usable with or without a widget. Text is painted over it by QPainter, so that it is
/// sharp at any size.
class Scene {
public:
    Scene();
    virtual ~Scene();
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;

    vtkRenderer& renderer() const { return *renderer_; }

    /// Whether it is 2D: it is then seen face-on, and dragging pans it rather than rotating it.
    bool isFlat() const { return flat_; }
    void lookFaceOn(int acrossAxis = 2);
    /// Looks at the middle from a direction.
    void lookFrom(std::array<double, 3> direction, std::array<double, 3> up);
    /// Makes the actors fill a view of this size, less its margins().
    void frame(QSizeF size);
    /// The camera, as text for a study's view settings. Its zoom is relative to the framed view, so it suits any size.
    std::string viewpoint(QSizeF size) const;
    /// Restores a camera from viewpoint(); the actors must be there. Returns false, and changes nothing, if the text is
    /// unreadable.
    bool lookAs(std::string_view viewpoint, QSizeF size);

    /// Called before drawing when the theme or the number of device pixels to a pixel has changed. Overrides call this.
    virtual void restyle(const Theme& theme, double pixelRatio);
    /// Called before each drawing in a view of this size, for what is measured in pixels and follows the zoom.
    virtual void followCamera(QSizeF /*size*/) {}
    /// Paints colour bars, legends and labels.
    virtual void paintOverlay(QPainter& /*painter*/, QSizeF /*size*/, const Theme& /*theme*/) const {}
    /// The room that the overlay needs.
    virtual QMarginsF margins() const { return {24, 24, 24, 24}; }

    /// Where a point of the scene falls in a view of this size.
    QPointF project(std::array<double, 3> point, QSizeF size) const;

    /// Adds what a print without colours needs. A figure calls it once the camera is set for a view of this size.
    virtual void adaptToPaper(QSizeF /*size*/) {}
    /// A flat scene of few enough shapes paints them itself in a figure, as vectors, in place of VTK's image.
    virtual bool paintsFlat() const { return false; }
    virtual void paintFlat(QPainter& /*painter*/, QSizeF /*size*/) const {}

private:
    /// The camera's parallel scale when it is framed from where it stands; 0 if there is nothing to frame.
    double framedScale(QSizeF size) const;

    vtkRenderer* renderer_;
    bool flat_ = true;
};

} // namespace residua
