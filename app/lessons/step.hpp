#pragma once

// Draws a lesson's step, and finds the runs that it refers to.

#include "app/lessons/exhibit.hpp"
#include "engine/study/lesson.hpp"
#include "engine/study/study.hpp"

#include <QStringList>

namespace residua {

/// The step's exhibit, or its view of its own problem. Throws InputError, NothingToExport or Cancelled.
ExhibitOutput showStep(const LessonStep& step, const Study& study, TaskControl& control);

// A view refers to runs by index, which changes with each race, so a step also records their titles.

/// The view of the study, with the titles of the runs that it shows.
ViewState withRunTitles(ViewState view, const Study& study);

/// A recorded view, matched against the study's current runs.
struct PlacedView {
    ViewState view;      ///< with the current indices of its runs
    QStringList missing; ///< the titles of the runs that were not found

    /// A sentence that names the missing runs.
    QString lack() const;
};
PlacedView placeRuns(const ViewState& recorded, const Runs& runs);

} // namespace residua
