#include "engine/study/contents/contents.hpp"

#include "engine/study/lesson.hpp"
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

static void transfer(const Node& node, LessonStep& step) {
    field(node, "title", step.title);
    field(node, "text", step.text);
    field(node, "try", step.tryThis);
    field(node, "notice", step.notice);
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

void transferPresentation(const Node& root, Study& study) {
    field(root, "notes", study.notes);
    field(root, "view", study.view);
    field(root, "lesson", study.lesson);
    if (root.reading())
        confine(study.view.selection, study);
}

} // namespace residua::saved
