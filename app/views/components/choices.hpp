#pragma once

#include "engine/components/drawing.hpp"
#include "engine/components/queries.hpp"
#include "engine/study/study.hpp"

namespace residua {

enum class ComponentView { drawing, matrix, mesh };

/// How a decomposition is looked at. It is kept in the study's view settings, so the page and its figures agree.
struct ComponentChoices {
    static constexpr double usualAspect = 1.3;

    ComponentView view = ComponentView::drawing;
    bool chartsRounds = false;
    std::vector<bool> folded;    ///< empty if not even the condensation can be drawn
    std::optional<Index> opened; ///< a vertex of the component that is drawn on its own
    bool usesCoordinates = true;
    double aspect = usualAspect;                  ///< that the drawing is laid out for
    std::optional<std::pair<Index, Index>> asked; ///< why these vertices are together
    std::string played = "fb";
    std::optional<std::int64_t> step; ///< of playback; unset at the end
};

/// The study must have components. A setting that is missing, unreadable or not of this graph takes its default.
ComponentChoices componentChoicesOf(const Study& study);
/// By name; a default is the empty text.
std::vector<std::pair<std::string, std::string>> settingsOf(const ComponentChoices& choices, const Study& study);
/// The name of the setting that holds a view's camera.
std::string cameraSetting(ComponentView view);

/// The vertex at a node of the mesh or the grid; none where the value is fixed. Of several, `preferred` or the first.
std::optional<Index> vertexAtNode(const Study& study, Index node, std::optional<Index> preferred = {});
/// Whose component is drawn when the whole graph cannot be: the selected vertex, or one of the largest component.
Index vertexToOpen(const Components& components, std::optional<Index> selected);

DrawingRequest drawingRequestFor(const Decomposition& split, const ComponentChoices& choices);
/// The paths on their own, if the drawing (which may be null) lacks some of them and they are few enough to draw.
std::optional<DrawingRequest> requestForPaths(const RoundTrip& trip, const Drawing* drawing,
                                              const ComponentChoices& choices);
/// The chosen run if it has steps, else the first that has; null if there is none.
const ComponentRun* playedRunOf(const Decomposition& split, const ComponentChoices& choices);

} // namespace residua
