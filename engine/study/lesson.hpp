#pragma once

#include "engine/study/lesson_settings.hpp"
#include "engine/study/study.hpp"

namespace residua {

/// Words of a step's text, and what must be true of the exhibit's measures for them to hold.
struct Claim {
    std::string words;
    std::string condition;
    ExhibitSettings when; ///< in place of the step's own

    bool operator==(const Claim&) const = default;
};

/// Its texts are plain but for $formulas$ and {placeholders}.
struct LessonStep {
    std::string title, text, tryThis, notice;

    /// From the table of exhibits. If it is empty, the step shows a view of the study that the lesson is part of.
    std::string exhibit;
    ExhibitSettings settings;
    std::vector<std::string> controls; ///< those that are offered, in order; if there are none, all the exhibit's
    std::vector<Claim> claims;

    std::string view; ///< from the table of views
    ViewState viewState;

    bool operator==(const LessonStep&) const = default;
};

struct Lesson {
    std::string name, title, summary;
    std::string problem = "poisson2d:16"; ///< the built-in problem of the study that a copy of the lesson is saved in
    std::size_t cover = 0;                ///< the step that the gallery shows
    std::vector<LessonStep> steps;

    bool operator==(const Lesson&) const = default;
};

} // namespace residua
