#include "app/lessons/kept_steps.hpp"

#include <algorithm>

namespace residua {

bool showSame(const LessonStep& one, const LessonStep& other) {
    return one.exhibit == other.exhibit && one.settings == other.settings && one.controls == other.controls &&
           one.view == other.view && one.viewState == other.viewState &&
           (one.system && other.system ? isSameSystem(*one.system, *other.system) : one.system == other.system);
}

bool KeptSteps::Entry::isOf(const Lesson& lesson, std::size_t step) const {
    const auto fits = [&](std::size_t at) {
        return at < lesson.steps.size() && lesson.steps[at].title == opened.title && showSame(lesson.steps[at], opened);
    };
    return fits(step) && (step == place || !fits(place)); // of twins, the place decides
}

void KeptSteps::keep(const Lesson& lesson, std::size_t step, LessonStep left) {
    forget(lesson, step);
    entries_.push_back({step, lesson.steps[step], std::move(left)});
}

const LessonStep& KeptSteps::recall(const Lesson& lesson, std::size_t step) const {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.isOf(lesson, step); });
    return found != entries_.end() ? found->left : lesson.steps[step];
}

void KeptSteps::forget(const Lesson& lesson, std::size_t step) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.isOf(lesson, step); });
}

} // namespace residua
