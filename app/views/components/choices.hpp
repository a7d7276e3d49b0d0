#pragma once

#include "app/views/components/settings.hpp"
#include "engine/components/drawing.hpp"
#include "engine/components/queries.hpp"

namespace residua {

/// The display options of the components page. They are kept in the study's view settings, so the page and its figures
/// agree.
struct ComponentChoices {
    static constexpr double usualAspect = 1.3;
    static constexpr const char* usualPlayed = "fb";

    ComponentView view = ComponentView::drawing;
    bool chartsRounds = false;
    std::vector<bool> folded;    ///< empty if not even the condensation can be drawn
    std::optional<Index> opened; ///< a vertex of the component that is drawn on its own: in layers, if there is a cut
    std::size_t trap = 0;        ///< into which the run is shown
    bool drawsRun = false;       ///< alone, in place of the graph
    std::string colour;          ///< as component_setting::colour
    bool usesCoordinates = true;
    double aspect = usualAspect;                  ///< that the drawing is laid out for
    std::optional<std::pair<Index, Index>> asked; ///< the vertices between which the paths are shown
    std::string played = usualPlayed;
    std::optional<std::int64_t> step; ///< of playback; unset at the end
};

/// Reads them from a study, which must have components. A setting that is missing, unreadable or not valid for this
/// graph takes its default.
ComponentChoices componentChoicesOf(const Study& study);
/// The keys and texts that record them. A default is the empty text.
std::vector<std::pair<std::string, std::string>> settingsOf(const ComponentChoices& choices, const Study& study);

/// The vertex at a node of the mesh or the grid; none where the value is fixed. Of several, `preferred` or the first.
std::optional<Index> vertexAtNode(const Study& study, Index node, std::optional<Index> preferred = {});
/// The vertex whose component is drawn when the whole graph is too large: the selected one, or one of the largest
/// component.
Index vertexToOpen(const Components& components, std::optional<Index> selected);

/// The run into the chosen trap, unless something else is being shown; else empty.
std::vector<Index> shownRun(const Decomposition& split, const ComponentChoices& choices, std::optional<Index> selected);
/// That of the cut, if there is one.
BlockOrder blockOrderOf(const Decomposition& split);

DrawingRequest drawingRequestFor(const Decomposition& split, const ComponentChoices& choices);
/// A request to draw just the two paths, if the drawing (which may be null) lacks some of their vertices and they are
/// few enough.
std::optional<DrawingRequest> requestForPaths(const RoundTrip& trip, const Drawing* drawing,
                                              const ComponentChoices& choices);
/// The chosen run if it has steps, else the first that has; null if there is none.
const ComponentRun* playedRunOf(const Decomposition& split, const ComponentChoices& choices);

} // namespace residua
