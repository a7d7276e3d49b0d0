#include "engine/study/lesson.hpp"

#include "engine/study/recording/recorded_solve.hpp"
#include "engine/study/systems.hpp"
#include "engine/study/view.hpp"

#include <utility>

namespace residua {

bool isSameSystem(const StudySystem& one, const StudySystem& other) {
    // Recorded solves that were not kept all share one problem.
    return one.problem == other.problem && (!isHistoryOnly(one) || one.recorded == other.recorded);
}

std::optional<std::size_t> placeOfSystem(const StudySystem& system, const Study& study) {
    const std::vector<const StudySystem*> systems = systemsOf(study);
    const auto found = std::ranges::find_if(systems, [&](const auto* own) { return isSameSystem(*own, system); });
    return found != systems.end() ? std::optional<std::size_t>(found - systems.begin()) : std::nullopt;
}

std::shared_ptr<const Lesson> lessonWithResults(const Study& study) {
    if (!study.lesson)
        return nullptr;
    const auto resultsOf = [](const StudySystem& system) {
        return std::tie(system.runs, system.decomposition, system.spectra, system.sweep);
    };
    Lesson lesson = *study.lesson;
    for (LessonStep& step : lesson.steps) {
        const std::optional<std::size_t> place = step.system ? placeOfSystem(*step.system, study) : std::nullopt;
        if (const StudySystem* own = place ? systemsOf(study)[*place] : nullptr;
            own != nullptr && resultsOf(*own) != resultsOf(*step.system))
            step.system = std::make_shared<const StudySystem>(*own);
    }
    return lesson == *study.lesson ? study.lesson : std::make_shared<const Lesson>(std::move(lesson));
}

std::optional<StudySystem> turnTo(const StudySystem& system, Study& study) {
    if (const std::optional<std::size_t> place = placeOfSystem(system, study)) {
        selectSystem(study, *place);
        return std::nullopt;
    }
    StudySystem displaced = std::exchange<StudySystem>(study, system);
    study.replayed = nullptr;
    confine(study.view.selection, study);
    return displaced;
}

} // namespace residua
