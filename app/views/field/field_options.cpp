#include "app/views/field/field_options.hpp"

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

/// Such as "1 0.5 lower".
std::string planeText(const std::optional<Cut>& cut) {
    return cut ? fmt::format("{} {} {}", cut->axis, cut->share, cut->keepsLower ? "lower" : "upper") : "";
}

double warpOf(const std::string& text) {
    double warp = 0;
    std::istringstream(text) >> warp;
    return std::clamp(warp, 0.0, 10.0);
}

std::string warpText(const double& warp) {
    return warp > 0 ? fmt::format("{:g}", warp) : "off";
}

std::optional<Field> fieldKindOf(const std::string& text) {
    const auto found = std::ranges::find(allFields(), text, &FieldInfo::name);
    return found != allFields().end() ? std::optional(found->field) : std::nullopt;
}

std::string fieldKindText(const std::optional<Field>& field) {
    return field ? std::string(allFields()[static_cast<std::size_t>(*field)].name) : "";
}

std::vector<Index> indexListOf(const std::string& text) {
    std::vector<Index> numbers;
    std::istringstream words(text);
    for (Index number = 0; words >> number;)
        if (number >= 0)
            numbers.push_back(number);
    return numbers;
}

std::string indexListText(const std::vector<Index>& numbers) {
    return fmt::format("{}", fmt::join(numbers, " "));
}

std::vector<std::size_t> shownRuns(const Study& study) {
    std::vector<std::size_t> runs;
    for (const Index run : viewSetting(study, field_setting::beside))
        if (run < std::ssize(study.runs) && runs.size() < mostPanes &&
            std::ranges::count(runs, static_cast<std::size_t>(run)) == 0)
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

/// A derived field that the problem lacks, as a stress does once the physics is heat, counts as no choice.
std::optional<Field> chosenFieldOf(const Study& study) {
    const std::optional<Field> field = viewSetting(study, field_setting::kind);
    return field && isDerived(*field) && (!study.problem || derivedComponents(*study.problem, *field) == 0)
               ? std::nullopt
               : field;
}

/// Unless a part is chosen it is the whole, but a complex solution shows its real part.
FieldPart shownPart(const Study& study, Field field) {
    if (!study.problem)
        return {};
    const std::vector<DofField>& fields = study.problem->dofs.fields;
    const auto named = std::ranges::find(fields, viewSetting(study, field_setting::name), &DofField::name);
    const std::size_t shown =
        named != fields.end() && study.problem->mesh && !isDerived(field) ? named - fields.begin() : 0;
    std::vector<FieldPart> parts = partsOf(*study.problem, field);
    std::erase_if(parts, [&](const FieldPart& part) { return part.field != shown || !isPartOf(part, field); });
    if (const auto chosen = std::ranges::find(parts, viewSetting(study, field_setting::part), &FieldPart::name);
        chosen != parts.end())
        return *chosen;
    return field == Field::solution || isDerived(field)
               ? parts.front()
               : *std::ranges::find(parts, FieldPart::Kind::whole, &FieldPart::kind);
}

} // namespace

namespace field_setting {
const CustomSetting<std::optional<Field>> kind{"field.kind", fieldKindOf, fieldKindText};
const CustomSetting<double> warp{"field.warp", warpOf, warpText};
const CustomSetting<std::optional<Cut>> plane{"field.plane", planeOf, planeText};
const CustomSetting<std::vector<Index>> beside{"field.beside", indexListOf, indexListText};
const CustomSetting<std::vector<Index>> place{"field.place", indexListOf, indexListText};
} // namespace field_setting

FrameRequest frameRequestOf(const Study& study) {
    FrameRequest request{shownRuns(study), study.view.selection.iteration};
    request.field = chosenFieldOf(study).value_or(automaticField(study, request));
    return request;
}

bool isPartOf(const FieldPart& part, Field field) {
    return part.kind != FieldPart::Kind::phase ||
           (field != Field::settled && field != Field::variance && field != Field::rank);
}

std::optional<Index> selectedNode(const Study& study) {
    const std::optional<Index> node = study.view.selection.node;
    return node && study.problem && *node >= 0 && *node < nodeCount(*study.problem) ? node : std::nullopt;
}

FieldOptions::FieldOptions(const Study& study)
    : chosenField(chosenFieldOf(study)), request(frameRequestOf(study)), part(shownPart(study, request.field)) {
    fitsRange = viewSetting(study, field_setting::fit);
    edges = viewSetting(study, field_setting::edges);
    contours = viewSetting(study, field_setting::contours);
    conditions = viewSetting(study, field_setting::marks);
    warp = viewSetting(study, field_setting::warp);
    cuts = viewSetting(study, field_setting::cut);
    slices = viewSetting(study, field_setting::slice);
    plane = viewSetting(study, field_setting::plane);
    placeName = viewSetting(study, field_setting::placeName);
    camera = viewSetting(study, field_setting::camera);
    place = viewSetting(study, field_setting::place);
    std::erase_if(place, [&](Index marked) { return !study.problem || marked >= nodeCount(*study.problem); });
    node = selectedNode(study);
}

std::int64_t lastShownIteration(const Study& study) {
    std::int64_t last = 0;
    for (const std::size_t run : shownRuns(study))
        last = std::max(last, lastIteration(*study.runs[run]));
    return last;
}

} // namespace residua
