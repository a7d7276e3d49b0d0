#pragma once

#include "app/session/view_settings.hpp"
#include "app/views/field/field_part.hpp"
#include "app/views/field/surface.hpp"
#include "engine/study/replayer.hpp"

namespace residua {

/// The field view's settings.
namespace field_setting {
constexpr std::string_view prefix = "field.";
constexpr SwitchSetting fit{"field.fit"}, edges{"field.edges"}, contours{"field.contours"}, slice{"field.slice"};
constexpr SwitchSetting marks{"field.marks", true}, cut{"field.cut", true};
constexpr TextSetting camera{"field.camera"};          ///< from Scene::viewpoint()
constexpr TextSetting placeName{"field.place-name"};   ///< the code of the finding that `place` marks
constexpr TextSetting name{"field.name"};              ///< of the DofField that is shown
constexpr TextSetting part{"field.part"};              ///< a FieldPart::name
extern const CustomSetting<std::optional<Field>> kind; ///< unset for automatic
extern const CustomSetting<double> warp;               ///< a factor on the usual amount; 0 for none
extern const CustomSetting<std::optional<Cut>> plane;
extern const CustomSetting<std::vector<Index>> beside; ///< the runs that are shown side by side, from zero
extern const CustomSetting<std::vector<Index>> place;  ///< the nodes that are marked, from zero
} // namespace field_setting

constexpr std::size_t mostPanes = 4;

/// The field, the iteration, and the runs that are shown: none, the selected one, or two to four side by side.
FrameRequest frameRequestOf(const Study& study);
/// Whether the part has a meaning in that field. Iteration numbers have no phase.
bool isPartOf(const FieldPart& part, Field field);
/// The selected node; unset if there is none or the problem has no such node.
std::optional<Index> selectedNode(const Study& study);

/// The field view's settings, read from a study and checked against its problem and its runs.
struct FieldOptions {
    explicit FieldOptions(const Study& study);

    std::optional<Field> chosenField; ///< unset: the residual, and the solution once it is found
    FrameRequest request;
    FieldPart part;
    bool fitsRange; ///< to this iteration's values, not to the run's
    bool edges, contours, conditions;
    double warp;
    bool cuts, slices;        ///< of a solid; a slice is the cut's face alone
    std::optional<Cut> plane; ///< unset: FieldGeometry::bestCut
    std::optional<Index> node;
    std::vector<Index> place;
    std::string placeName, camera;
};

/// Where the timeline of the shown runs ends.
std::int64_t lastShownIteration(const Study& study);

} // namespace residua
