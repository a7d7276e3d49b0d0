#include "app/views/components/choices.hpp"

#include "engine/components/cuts/cut.hpp"
#include "engine/components/names.hpp"
#include "engine/components/traps.hpp"
#include "engine/model/nodes.hpp"

#include <QStringList>

#include <algorithm>

namespace residua {
namespace {

constexpr std::array<const char*, 3> viewNames{"drawing", "matrix", "mesh"};

constexpr TextSetting playedSetting{"components.played", ComponentChoices::usualPlayed};
constexpr SwitchSetting roundsSetting{"components.chart", false, "rounds", ""},
    coordinatesSetting{"components.coordinates", true, "", "no"};

std::size_t trapCount(const Decomposition& split) {
    return split.traps ? split.traps->all.size() : 0;
}

/// Where the user has begun to cut, or else the largest.
std::optional<Index> tangleToOpen(const Decomposition& split) {
    if (!split.cut)
        return std::nullopt;
    if (const auto removed = groupedEnds(*split.graph, split.edits.removed); !removed.empty())
        return removed.back().source;
    const bool isTangled = split.components->count() < split.graph->adjacency.vertices();
    return isTangled ? std::optional(vertexToOpen(*split.components, {})) : std::nullopt;
}

/// Of a very long run, its end. A trap of several states is folded.
DrawingRequest requestForRun(const Decomposition& split, const Trap& trap) {
    constexpr std::ptrdiff_t mostStates = 2000;
    std::vector<Index> run = split.traps->runInto(trap);
    run.erase(run.begin(), run.end() - std::min(mostStates, std::ssize(run)));
    return {.vertices = {run.begin(), run.end() - 1},
            .folded = {split.components->of[trap.entry]},
            .inRows = true,
            .edges = edgesAlong(run)};
}

ComponentChoices defaultsFor(const Study& study) {
    const Decomposition& split = *study.decomposition;
    const bool drawable = isDrawable(split.graph->adjacency);
    ComponentChoices choices;
    constexpr Index mostFollowed = 200; // vertices among which the eye can follow a run
    choices.drawsRun = trapCount(split) > 0 && !split.cut && split.graph->adjacency.vertices() > mostFollowed;
    choices.opened = tangleToOpen(split);
    const bool drawn = split.components->count() == 0 || choices.drawsRun || (study.problem->input->graph && drawable);
    choices.view = drawn ? ComponentView::drawing : ComponentView::matrix;
    if (isDrawable(split.components->condensation))
        choices.folded.assign(split.components->count(), !drawable);
    return choices;
}

DrawingRequest shaped(DrawingRequest request, const ComponentChoices& choices) {
    request.useCoordinates = choices.usesCoordinates;
    request.aspect = choices.aspect;
    return request;
}

} // namespace

ComponentChoices componentChoicesOf(const Study& study) {
    const Decomposition& split = *study.decomposition;
    const auto text = [&](const TextSetting& setting) { return QString::fromStdString(viewSetting(study, setting)); };
    const auto numberBelow = [](const QString& word, std::int64_t end) {
        bool read = false;
        const std::int64_t number = word.toLongLong(&read);
        return read && number >= 0 && number < end ? std::optional(number) : std::nullopt;
    };
    const auto vertex = [&](const QString& word) { return numberBelow(word, split.graph->adjacency.vertices()); };

    ComponentChoices choices = defaultsFor(study);
    const bool hasMesh = study.problem->mesh || study.problem->input->grid;
    for (const ComponentView view : {ComponentView::drawing, ComponentView::matrix, ComponentView::mesh})
        if (text(component_setting::shown) == viewNames[static_cast<int>(view)] &&
            (view != ComponentView::mesh || hasMesh))
            choices.view = view;
    choices.chartsRounds = viewSetting(study, roundsSetting);
    std::vector<bool> folded = choices.folded;
    for (const QString& word : text(component_setting::refolded).split(' '))
        if (const auto component = numberBelow(word, std::ssize(folded)))
            folded[*component].flip();
    if (folded != choices.folded && isDrawable(split.graph->adjacency, *split.components, folded))
        choices.folded = folded;
    if (const QString opened = text(component_setting::opened);
        vertex(opened) || (opened == "none" && !choices.folded.empty()))
        choices.opened = vertex(opened);
    choices.trap = numberBelow(text(component_setting::trap), static_cast<std::int64_t>(trapCount(split))).value_or(0);
    if (const QString run = text(component_setting::run); !run.isEmpty())
        choices.drawsRun = run == "alone" && trapCount(split) > 0;
    choices.colour = viewSetting(study, component_setting::colour);
    choices.usesCoordinates = viewSetting(study, coordinatesSetting);
    if (const double aspect = text(component_setting::aspect).toDouble(); aspect >= 0.1 && aspect <= 10)
        choices.aspect = aspect;
    if (const auto from = vertex(text(component_setting::asked).section(' ', 0, 0)),
        to = vertex(text(component_setting::asked).section(' ', 1));
        from && to)
        choices.asked = {*from, *to};
    choices.played = viewSetting(study, playedSetting);
    if (const ComponentRun* run = playedRunOf(split, choices))
        choices.step = numberBelow(text(component_setting::step), std::ssize(run->recording->steps) + 1);
    return choices;
}

std::vector<std::pair<std::string, std::string>> settingsOf(const ComponentChoices& choices, const Study& study) {
    const ComponentChoices usual = defaultsFor(study);
    std::string refolded;
    for (std::size_t c = 0; c < choices.folded.size(); ++c)
        if (choices.folded[c] != usual.folded[c])
            refolded += (refolded.empty() ? "" : " ") + std::to_string(c);
    return {{component_setting::shown.key, choices.view != usual.view ? viewNames[static_cast<int>(choices.view)] : ""},
            {roundsSetting.key, roundsSetting.format(choices.chartsRounds)},
            {component_setting::refolded.key, refolded},
            {component_setting::opened.key, choices.opened == usual.opened ? ""
                                            : choices.opened               ? std::to_string(*choices.opened)
                                                                           : "none"},
            {component_setting::trap.key, choices.trap > 0 ? std::to_string(choices.trap) : ""},
            {component_setting::run.key, choices.drawsRun == usual.drawsRun ? ""
                                         : choices.drawsRun                 ? "alone"
                                                                            : "within"},
            {component_setting::colour.key, choices.colour},
            {coordinatesSetting.key, coordinatesSetting.format(choices.usesCoordinates)},
            {component_setting::aspect.key,
             choices.aspect != usual.aspect ? QString::number(choices.aspect).toStdString() : ""},
            {component_setting::asked.key,
             choices.asked ? std::to_string(choices.asked->first) + " " + std::to_string(choices.asked->second) : ""},
            {playedSetting.key, playedSetting.format(choices.played)},
            {component_setting::step.key, choices.step ? std::to_string(*choices.step) : ""}};
}

std::optional<Index> vertexAtNode(const Study& study, Index node, std::optional<Index> preferred) {
    if (!study.problem->mesh)
        return node < study.decomposition->graph->adjacency.vertices() ? std::optional(node) : std::nullopt;
    std::optional<Index> found;
    for (const Index row : rowsAtNodes(*study.problem, {&node, 1}))
        if (const Index vertex = row / rowsPerUnknown(*study.problem); !found || vertex == preferred)
            found = vertex;
    return found;
}

Index vertexToOpen(const Components& components, std::optional<Index> selected) {
    return selected.value_or(components.members(components.partStart[static_cast<int>(BowTiePart::core)])[0]);
}

std::vector<Index> shownRun(const Decomposition& split, const ComponentChoices& choices,
                            std::optional<Index> selected) {
    const bool isShown = trapCount(split) > 0 && !choices.asked && !choices.step && !selected &&
                         (choices.drawsRun || (!split.cut && !choices.opened));
    return isShown ? split.traps->runInto(split.traps->all[choices.trap]) : std::vector<Index>();
}

BlockOrder blockOrderOf(const Decomposition& split) {
    return split.cut ? BlockOrder{split.cut->order, split.cut->position}
                     : BlockOrder{split.components->order, split.components->position};
}

DrawingRequest drawingRequestFor(const Decomposition& split, const ComponentChoices& choices) {
    if (choices.drawsRun)
        return shaped(requestForRun(split, split.traps->all[choices.trap]), choices);
    if (choices.opened && split.cut)
        return shaped(oneTangle(split.graph->adjacency, groupedEnds(*split.graph, split.edits.removed),
                                split.cut->position, *choices.opened),
                      choices);
    return shaped(choices.opened ? oneComponent(split.graph->adjacency, *split.components, *choices.opened)
                                 : wholeGraph(*split.components, choices.folded),
                  choices);
}

std::optional<DrawingRequest> requestForPaths(const RoundTrip& trip, const Drawing* drawing,
                                              const ComponentChoices& choices) {
    DrawingRequest paths;
    paths.vertices = trip.there;
    paths.vertices.insert(paths.vertices.end(), trip.back.begin(), trip.back.end());
    const auto isShown = [&](Index v) {
        return drawing != nullptr && drawing->nodeOf[v] != Drawing::none &&
               drawing->nodes[drawing->nodeOf[v]].vertex == v;
    };
    if (std::ranges::all_of(paths.vertices, isShown) || std::ssize(paths.vertices) > Drawing::mostNodes)
        return std::nullopt;
    return shaped(std::move(paths), choices);
}

const ComponentRun* playedRunOf(const Decomposition& split, const ComponentChoices& choices) {
    const ComponentRun* chosen = nullptr;
    for (const ComponentRun& run : split.runs)
        if (!run.recording->steps.empty() && (chosen == nullptr || run.algorithm == choices.played))
            chosen = &run;
    return chosen;
}

} // namespace residua
