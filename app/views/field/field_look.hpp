#pragma once

#include "app/views/field/surface.hpp"
#include "engine/study/replayer.hpp"

namespace residua {

/// The names of the field view's entries in ViewState::settings. A switch is "on" or "off".
namespace field_setting {
constexpr std::string_view prefix = "field.";
constexpr auto kind = "field.kind"; ///< FieldInfo::name
constexpr auto fit = "field.fit", edges = "field.edges", contours = "field.contours", marks = "field.marks";
constexpr auto warp = "field.warp"; ///< a factor on the usual amount; 0 for none
constexpr auto cut = "field.cut", slice = "field.slice";
constexpr auto plane = "field.plane";   ///< from planeText()
constexpr auto beside = "field.beside"; ///< runs, from zero
constexpr auto place = "field.place";   ///< nodes, from zero
constexpr auto placeName = "field.place-name";
constexpr auto camera = "field.camera"; ///< from Scene::viewpoint()
} // namespace field_setting

constexpr std::size_t mostPanes = 4;

/// The field, the iteration, and the runs that are shown: none, the selected one, or two to four side by side.
FrameRequest frameRequestOf(const Study& study);
/// Unset if the problem has no such node.
std::optional<Index> selectedNode(const Study& study);

/// How a study's field is shown: its view settings, read and checked against its problem and its runs.
struct FieldLook {
    explicit FieldLook(const Study& study);

    std::optional<Field> chosenField; ///< unset: the residual, and the solution once it is found
    FrameRequest request;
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

/// Such as "1 0.5 lower".
std::string planeText(const Cut& cut);
/// With spaces between them.
std::string listText(std::span<const Index> numbers);
/// Those of the numbers in such a text that lie from zero up to `end`.
std::vector<Index> numbersBelow(const std::string& text, std::int64_t end);

} // namespace residua
