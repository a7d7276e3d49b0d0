#pragma once

// A view names runs by their places, which change with each race. So a step also records what they were.

#include "engine/study/study.hpp"

#include <QStringList>

namespace residua {

/// The view of the study, with the titles of the runs that it shows.
ViewState withRunTitles(ViewState view, const Study& study);

struct PlacedView {
    ViewState view;      ///< with each of its runs at the place that it has now
    QStringList missing; ///< the titles of those that have none

    QString lack() const;
};
PlacedView placeRuns(const ViewState& recorded, const Runs& runs);

} // namespace residua
