#pragma once

#include "app/render/scene/shapes.hpp"
#include "engine/components/decomposition.hpp"
#include "engine/components/playback.hpp"
#include "engine/components/queries.hpp"

namespace residua {

/// What is highlighted in a drawing: the selected vertex, a pair of paths, or a step of playback.
struct Emphasis {
    std::optional<Index> vertex;
    RoundTrip trip;
    std::optional<Moment> moment; ///< colours the vertices by what an algorithm knew, instead of by component
};

/// The node-link diagram of a graph, with each component on a disc of its colour.
class DrawingScene final : public Scene {
public:
    /// A null drawing shows nothing.
    void setDrawing(std::shared_ptr<const Decomposition> decomposition, std::shared_ptr<const Drawing> drawing);
    void setEmphasis(Emphasis emphasis);
    /// A sentence above the drawing, for a figure. Its room does not depend on its length, so a film stands still.
    void setCaption(QString caption) { caption_ = std::move(caption); }
    /// The vertex at a pixel, or the nearest one on the disc that is there; of a folded component, its first.
    std::optional<Index> vertexAt(QPointF pixel, QSizeF size) const;
    /// Labels this vertex even if there is no room. Returns whether that is a change.
    bool setHovered(std::optional<Index> vertex) { return std::exchange(hovered_, vertex) != vertex; }

    void restyle(const Theme& theme, double pixelRatio) override;
    void paintOverlay(QPainter& painter, QSizeF size, const Theme& theme) const override;
    QMarginsF margins() const override { return {30, caption_.isEmpty() ? 22 : captionHeight + 12, 30, 46}; }
    bool paintsFlat() const override;
    void paintFlat(QPainter& painter, QSizeF size) const override;

private:
    static constexpr double captionHeight = 48;

    const Components& components() const { return *decomposition_->components; }
    Index componentOf(const Drawing::Node& node) const { return drawing_->groups[node.group].component; }
    double radiusOf(const Drawing::Node& node) const;
    bool isKnown(const Drawing::Node& node) const;

    /// Marks a component of several vertices as a source or a sink.
    struct Badge {
        Spot at;
        bool source;
    };
    std::vector<Badge> badges() const;

    void drawGroups();
    void drawPatches();
    void drawLinks();
    void drawNodes();
    void drawMoment();
    void drawEmphasis();
    void addArrow(const Drawing::Link& link, const QColor& colour, Shapes& lines, double headLength);
    std::vector<Index> nodesToName(const ViewTransform& transform, QSizeF size) const;
    void paintNames(QPainter& painter, QSizeF size, const Theme& theme) const;
    void paintLegend(QPainter& painter, QSizeF size, const Theme& theme) const;

    std::shared_ptr<const Decomposition> decomposition_;
    std::shared_ptr<const Drawing> drawing_;
    Emphasis emphasis_;
    QString caption_;
    std::optional<Index> hovered_;
    Theme theme_ = lightTheme();
    double pixelRatio_ = 1, nodeRadius_ = 0.25;
    Shapes discs_{renderer(), 0}, links_{renderer(), 1}, path_{renderer(), 2}, rings_{renderer(), 3},
        nodes_{renderer(), 4};
};

} // namespace residua
