#include "app/views/components/choices.hpp"

#include "engine/model/nodes.hpp"

#include <QStringList>

#include <algorithm>

namespace residua {
namespace {

constexpr std::array<const char*, 3> viewNames{"drawing", "matrix", "mesh"};

// Those that are text are checked against the graph when they are read, and some take their default from it.
constexpr TextSetting shownSetting{"components.view"}, refoldedSetting{"components.refolded"},
    openedSetting{"components.opened"}, aspectSetting{"components.aspect"}, askedSetting{"components.asked"},
    stepSetting{"components.step"}, playedSetting{"components.played", ComponentChoices::usualPlayed};
constexpr SwitchSetting roundsSetting{"components.chart", false, "rounds", ""},
    coordinatesSetting{"components.coordinates", true, "", "no"};

ComponentChoices defaultsFor(const Study& study) {
    const Decomposition& split = *study.decomposition;
    const bool drawable = isDrawable(split.graph->adjacency);
    ComponentChoices choices;
    const bool drawn = split.components->count() == 0 || (study.problem->input->graph && drawable);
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
        if (text(shownSetting) == viewNames[static_cast<int>(view)] && (view != ComponentView::mesh || hasMesh))
            choices.view = view;
    choices.chartsRounds = viewSetting(study, roundsSetting);
    std::vector<bool> folded = choices.folded;
    for (const QString& word : text(refoldedSetting).split(' '))
        if (const auto component = numberBelow(word, std::ssize(folded)))
            folded[*component].flip();
    if (folded != choices.folded && isDrawable(split.graph->adjacency, *split.components, folded))
        choices.folded = folded;
    choices.opened = vertex(text(openedSetting));
    choices.usesCoordinates = viewSetting(study, coordinatesSetting);
    if (const double aspect = text(aspectSetting).toDouble(); aspect >= 0.1 && aspect <= 10)
        choices.aspect = aspect;
    if (const auto from = vertex(text(askedSetting).section(' ', 0, 0)),
        to = vertex(text(askedSetting).section(' ', 1));
        from && to)
        choices.asked = {*from, *to};
    choices.played = viewSetting(study, playedSetting);
    if (const ComponentRun* run = playedRunOf(split, choices))
        choices.step = numberBelow(text(stepSetting), std::ssize(run->recording->steps) + 1);
    return choices;
}

std::vector<std::pair<std::string, std::string>> settingsOf(const ComponentChoices& choices, const Study& study) {
    const ComponentChoices usual = defaultsFor(study);
    std::string refolded;
    for (std::size_t c = 0; c < choices.folded.size(); ++c)
        if (choices.folded[c] != usual.folded[c])
            refolded += (refolded.empty() ? "" : " ") + std::to_string(c);
    return {{shownSetting.key, choices.view != usual.view ? viewNames[static_cast<int>(choices.view)] : ""},
            {roundsSetting.key, roundsSetting.format(choices.chartsRounds)},
            {refoldedSetting.key, refolded},
            {openedSetting.key, choices.opened ? std::to_string(*choices.opened) : ""},
            {coordinatesSetting.key, coordinatesSetting.format(choices.usesCoordinates)},
            {aspectSetting.key, choices.aspect != usual.aspect ? QString::number(choices.aspect).toStdString() : ""},
            {askedSetting.key,
             choices.asked ? std::to_string(choices.asked->first) + " " + std::to_string(choices.asked->second) : ""},
            {playedSetting.key, playedSetting.format(choices.played)},
            {stepSetting.key, choices.step ? std::to_string(*choices.step) : ""}};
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

DrawingRequest drawingRequestFor(const Decomposition& split, const ComponentChoices& choices) {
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
