#pragma once

#include "engine/study/lesson.hpp"

namespace residua {

/// Whether two steps open with the same picture and controls.
bool showSame(const LessonStep& one, const LessonStep& other);

/// The state in which the user left each step of the open lesson. It recognises a step after others have been added,
/// moved or deleted.
class KeptSteps {
public:
    void keep(const Lesson& lesson, std::size_t step, LessonStep left);
    /// The step as it was left, or else as it opens.
    const LessonStep& recall(const Lesson& lesson, std::size_t step) const;
    void forget(const Lesson& lesson, std::size_t step);
    void clear() { entries_.clear(); }

private:
    struct Entry {
        std::size_t place;
        LessonStep opened, left;

        bool isOf(const Lesson& lesson, std::size_t step) const;
    };

    std::vector<Entry> entries_;
};

} // namespace residua
