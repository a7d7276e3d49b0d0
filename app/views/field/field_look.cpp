#include "app/views/field/field_look.hpp"

#include "engine/study/view.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

namespace residua {
namespace {

std::optional<Cut> planeOf(const std::string& text) {
    Cut cut;
    std::string side;
    std::istringstream words(text);
    if (!(words >> cut.axis >> cut.share >> side) || cut.axis < 0 || cut.axis > 2 || cut.share < 0 || cut.share > 1)
        return std::nullopt;
    cut.keepsLower = side == "lower";
    return cut;
}

double warpOf(const std::string& text) {
    double warp = 0;
    std::istringstream(text) >> warp;
    return std::clamp(warp, 0.0, 10.0);
}

std::vector<std::size_t> shownRuns(const Study& study) {
    std::vector<std::size_t> runs;
    for (const Index run : numbersBelow(viewSetting(study, field_setting::beside), std::ssize(study.runs)))
        if (runs.size() < mostPanes && std::ranges::count(runs, static_cast<std::size_t>(run)) == 0)
            runs.push_back(run);
    if (runs.size() < 2)
        runs.assign(study.view.selection.run < study.runs.size() ? 1 : 0, study.view.selection.run);
    return runs;
}

Field automaticField(const Study& study, const FrameRequest& request) {
    const auto isSolved = [&](std::size_t index) {
        const Run& run = *study.runs[index];
        return isSuccess(run.outcome.verdict) && request.iteration.value_or(run.iterations) >= run.iterations;
    };
    return std::ranges::all_of(request.runs, isSolved) ? Field::solution : Field::residual;
}

std::optional<Field> chosenFieldOf(const Study& study) {
    const auto found = std::ranges::find(allFields(), viewSetting(study, field_setting::kind), &FieldInfo::name);
    return found != allFields().end() ? std::optional(found->field) : std::nullopt;
}

} // namespace

FrameRequest frameRequestOf(const Study& study) {
    FrameRequest request{shownRuns(study), study.view.selection.iteration};
    request.field = chosenFieldOf(study).value_or(automaticField(study, request));
    return request;
}

std::optional<Index> selectedNode(const Study& study) {
    const std::optional<Index> node = study.view.selection.node;
    return node && study.problem && *node >= 0 && *node < nodeCount(*study.problem) ? node : std::nullopt;
}

FieldLook::FieldLook(const Study& study) : chosenField(chosenFieldOf(study)), request(frameRequestOf(study)) {
    const auto setting = [&](std::string_view name) { return viewSetting(study, name); };
    fitsRange = setting(field_setting::fit) == "on";
    edges = setting(field_setting::edges) == "on";
    contours = setting(field_setting::contours) == "on";
    conditions = setting(field_setting::marks) != "off";
    warp = warpOf(setting(field_setting::warp));
    cuts = setting(field_setting::cut) != "off";
    slices = setting(field_setting::slice) == "on";
    plane = planeOf(setting(field_setting::plane));
    placeName = setting(field_setting::placeName);
    camera = setting(field_setting::camera);

    place = numbersBelow(setting(field_setting::place), study.problem ? nodeCount(*study.problem) : 0);
    node = selectedNode(study);
}

std::int64_t lastShownIteration(const Study& study) {
    std::int64_t last = 0;
    for (const std::size_t run : shownRuns(study))
        last = std::max(last, lastIteration(*study.runs[run]));
    return last;
}

std::string planeText(const Cut& cut) {
    return fmt::format("{} {} {}", cut.axis, cut.share, cut.keepsLower ? "lower" : "upper");
}

std::string listText(std::span<const Index> numbers) {
    return fmt::format("{}", fmt::join(numbers, " "));
}

std::vector<Index> numbersBelow(const std::string& text, std::int64_t end) {
    std::vector<Index> numbers;
    std::istringstream words(text);
    for (Index number = 0; words >> number;)
        if (number >= 0 && number < end)
            numbers.push_back(number);
    return numbers;
}

} // namespace residua
