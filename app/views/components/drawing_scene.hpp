#pragma once

#include "app/render/scene/shapes.hpp"
#include "app/views/components/colouring.hpp"
#include "engine/components/attributes.hpp"
#include "engine/components/decomposition.hpp"
#include "engine/components/playback.hpp"
#include "engine/components/queries.hpp"

namespace residua {

/// What is highlighted in a drawing: the selected vertex with its edges, a pair of paths, or a step of playback.
struct Emphasis {
    std::optional<Index> vertex;
    RoundTrip trip;
    std::optional<Moment> moment; ///< colours the vertices by what an algorithm knew, instead of by component
    bool isRun = false;           ///< whether `trip.there` leads from the initial state into a trap
};

class LabelPlacer;

/// The node-link diagram of a graph, with each component on a disc of its colour.
class DrawingScene final : public Scene {
public:
    /// A null drawing shows nothing. `colour` is a value of component_setting::colour.
    void setDrawing(std::shared_ptr<const Decomposition> decomposition, std::shared_ptr<const Drawing> drawing,
                    std::string_view colour = {});
    void setEmphasis(Emphasis emphasis);
    /// A sentence above the drawing, for a figure. Its room does not depend on its length, so a film stands still.
    void setCaption(QString caption) { caption_ = std::move(caption); }
    /// The vertex at a pixel, or the nearest one on the disc that is there; of a folded component, its first.
    std::optional<Index> vertexAt(QPointF pixel, QSizeF size) const;
    /// Labels this vertex even if there is no room. Returns whether that is a change.
    bool setHovered(std::optional<Index> vertex) { return std::exchange(hovered_, vertex) != vertex; }

    void restyle(const Theme& theme, double pixelRatio) override;
    void paintOverlay(QPainter& painter, QSizeF size, const Theme& theme) const override;
    QMarginsF margins() const override;
    bool paintsFlat() const override;
    void paintFlat(QPainter& painter, QSizeF size) const override;

private:
    static constexpr double captionHeight = 48, legendHeight = 26;

    const Components& components() const { return *decomposition_->components; }
    Index componentOf(const Drawing::Node& node) const { return drawing_->groups[node.group].component; }
    double radiusOf(const Drawing::Node& node) const;
    bool isKnown(const Drawing::Node& node) const;
    bool isCut(const Drawing::Link& link) const;
    /// The links along a path, with the edges that they stand for.
    std::vector<std::pair<Drawing::Link, Digraph::Edge>> linksAlong(const std::vector<Index>& path) const;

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
    void drawCut();
    void drawEmphasis();
    void drawEdgesOf(Index node);
    void addArrow(const Drawing::Link& link, const QColor& colour, Shapes& lines, double headLength);
    std::string nameOf(Index node) const;
    QPointF wayOfName(Index index) const;
    std::vector<Index> nodesInView(const ViewTransform& transform, QSizeF size) const;
    std::vector<Index> nodesOfInterest(const std::vector<Index>& visible) const;
    void paintPathLabels(LabelPlacer& placer, const ViewTransform& transform, const Theme& theme) const;
    void paintNames(QPainter& painter, QSizeF size, const Theme& theme) const;
    void paintColourKey(QPainter& painter, QSizeF size, const Theme& theme) const;
    void paintLegend(QPainter& painter, QSizeF size, const Theme& theme) const;

    std::shared_ptr<const Decomposition> decomposition_;
    std::shared_ptr<const Drawing> drawing_;
    AttributeColours colouring_;
    Emphasis emphasis_;
    std::optional<EdgeValues> pathValues_;
    QString caption_;
    std::optional<Index> hovered_;
    Theme theme_ = lightTheme();
    double pixelRatio_ = 1, nodeRadius_ = 0.25;
    Shapes discs_{renderer(), 0}, links_{renderer(), 1}, lit_{renderer(), 2}, cut_{renderer(), 3}, path_{renderer(), 4},
        rings_{renderer(), 5}, nodes_{renderer(), 6};
};

} // namespace residua
