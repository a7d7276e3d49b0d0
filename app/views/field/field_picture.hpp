#pragma once

// The costly part of drawing a field. Its results are plain data, so it runs off the GUI thread.

#include "app/render/scene/colour_scale.hpp"
#include "app/views/field/field_geometry.hpp"
#include "app/views/field/field_options.hpp"

namespace residua {

/// Nodes that are marked over the picture, even where the body hides them.
struct MarkedNodes {
    std::vector<Point> points;
    QString label;
};

/// One run's field at one iteration.
struct FieldPicture {
    CutGeometry shape;                 ///< before the warp
    std::optional<CutGeometry> warped; ///< what is drawn in its place
    std::optional<Bounds> room;        ///< for the body however it is cut or warped, so that the camera stays still
    bool hasRelief = false;            ///< the warp has raised the field out of its surface

    std::optional<ColourScale> scale; ///< unset if there are no values yet
    std::vector<float> skinShades, sectionShades;
    std::shared_ptr<const Surface> skinContours, sectionContours;
    bool edges = false;
    std::shared_ptr<const Surface> cellEdges; ///< null unless the pieces that are drawn are not the cells
    MarkedNodes place, selected;

    std::size_t run = 0;
    std::optional<int> series; ///< beside others, the run's colour for Theme::series()
    QString title;             ///< of the colour bar
    QString caption, note;
};

/// A picture for each run that the study's FieldOptions show, all on one colour scale; with no run, the uncoloured
/// mesh. The `known` geometry and the cut in `earlier` are reused if they still fit.
std::vector<FieldPicture> makeFieldPictures(const std::shared_ptr<const FieldGeometry>& known, const Study& study,
                                            const CutGeometry& earlier = {});

/// Such as "node 1,204" or "row 7", in the file's own numbering. Only a mesh's own nodes have numbers.
QString nodeName(const Problem& problem, Index node);
/// Such as "row 7", "rows 4–6" or "rows 4–6, 901"; empty if the node has none.
QString rowsText(const Problem& problem, Index node);

} // namespace residua
