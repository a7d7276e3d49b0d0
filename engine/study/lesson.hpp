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

/// What the student predicts before a step shows its picture.
struct Question {
    std::string text;    ///< empty if the step asks nothing
    std::string choices; ///< one on each line; with none, a number is asked for
    std::string answer;  ///< the letter of the right choice, or else a number or a {placeholder}

    bool operator==(const Question&) const = default;
};

/// Its texts are plain but for $formulas$ and {placeholders}.
struct LessonStep {
    std::string title, text, tryThis, notice;
    Question question;

    /// From the table of exhibits. If it is empty, the step shows a view of the study that the lesson is part of.
    std::string exhibit;
    ExhibitSettings settings;
    std::vector<std::string> controls; ///< those that are offered, in order; if there are none, all the exhibit's
    std::vector<Claim> claims;

    std::string view; ///< from the table of views
    ViewState viewState;
    /// The problem that the view is of, with the results that it had when the study last left it.
    std::shared_ptr<const StudySystem> system;

    bool operator==(const LessonStep&) const = default;
};

struct Lesson {
    std::string name, title, summary;
    std::string problem = "poisson2d:16"; ///< the built-in problem of the study that a copy of the lesson is saved in
    std::size_t cover = 0;                ///< the step that the gallery shows
    std::vector<LessonStep> steps;

    bool operator==(const Lesson&) const = default;
};

/// Whether the two are one problem of one study, whatever their results.
bool isSameSystem(const StudySystem& one, const StudySystem& other);
/// Its place among the study's systems; unset if the study has gone on to other problems.
std::optional<std::size_t> placeOfSystem(const StudySystem& system, const Study& study);

/// The study's lesson, in which each step whose problem the study still has takes that problem's present results. Call
/// it before the study leaves a problem. It is the same pointer if nothing changes.
std::shared_ptr<const Lesson> lessonWithResults(const Study& study);

/// Makes the study stand for this system. If that is none of its own, it takes the selected one's place, and the
/// displaced one is returned.
std::optional<StudySystem> turnTo(const StudySystem& system, Study& study);

} // namespace residua
