#include "engine/study/contents/contents.hpp"

#include "engine/study/contents/systems.hpp"
#include "engine/study/lesson.hpp"
#include "engine/study/systems.hpp"
#include "engine/study/view.hpp"

namespace residua::saved {

static void transferSettings(const Node& node, std::map<std::string, std::string, std::less<>>& settings) {
    for (const std::string& name : node.keys())
        settings.try_emplace(name);
    for (auto& [name, value] : settings)
        field(node, name, value, byType);
}

static void transfer(const Node& node, ViewState& view) {
    field(node, "run", view.selection.run);
    field(node, "iteration", view.selection.iteration);
    field(node, "node", view.selection.node);
    transferSettings(node["settings"], view.settings);
}

static void transfer(const Node& node, Question& question) {
    field(node, "text", question.text);
    field(node, "choices", question.choices);
    field(node, "answer", question.answer);
}

static void transfer(const Node& node, LessonStep& step) {
    field(node, "title", step.title);
    field(node, "text", step.text);
    field(node, "try", step.tryThis);
    field(node, "notice", step.notice);
    if (isThere(node, "question", step.question != Question()))
        transfer(node["question"], step.question);
    field(node, "exhibit", step.exhibit);
    if (step.exhibit.empty()) {
        field(node, "shows", step.view);
        field(node, "view", step.viewState);
    } else {
        transferSettings(node["settings"], step.settings.values);
        list(node, "controls", step.controls);
    }
}

static void transfer(const Node& node, Lesson& lesson) {
    field(node, "name", lesson.name);
    field(node, "title", lesson.title);
    field(node, "summary", lesson.summary);
    list(node, "steps", lesson.steps);
    node.require(!lesson.steps.empty(), "has no steps");
}

/// A step names one of the study's systems, or else one of those that only steps have.
static void transferSystemsOfSteps(const Node& node, Lesson& lesson, const Study& study, SystemTransfer* transfer) {
    const std::vector<const StudySystem*> own = systemsOf(study);
    SharedList<StudySystem> kept(node, "systems");
    std::vector<std::shared_ptr<const StudySystem>> written;
    for (std::size_t k = 0; k < lesson.steps.size(); ++k) {
        LessonStep& step = lesson.steps[k];
        const Node item = node["steps"].item(k);
        if (!step.exhibit.empty())
            continue;
        std::optional<std::size_t> place = step.system ? placeOfSystem(*step.system, study) : std::nullopt;
        field(item, "system", place);
        item.require(place < own.size(), "names a system that the study lacks");
        std::shared_ptr<const StudySystem> system = place ? nullptr : step.system;
        if (system) {
            const auto twin = std::ranges::find_if(written, [&](const auto& it) { return isSameSystem(*it, *system); });
            system = twin != written.end() ? *twin : written.emplace_back(system);
        }
        if (transfer != nullptr)
            kept.refer(item, "kept_system", system, [&](const Node& where, auto& value) {
                shared(where, value, std::bind_front(&SystemTransfer::transferSystem, transfer));
            });
        if (node.reading())
            step.system =
                system ? system : std::make_shared<const StudySystem>(*own[place.value_or(selectedSystem(study))]);
    }
}

void transferPresentation(const Node& root, Study& study, SystemTransfer* transfer) {
    field(root, "notes", study.notes);
    field(root, "view", study.view);
    field(root, "lesson", study.lesson, [&](const Node& node, Lesson& lesson) {
        saved::transfer(node, lesson);
        transferSystemsOfSteps(node, lesson, study, transfer);
    });
    if (root.reading())
        confine(study.view.selection, study);
}

} // namespace residua::saved
