#pragma once

#include "app/render/figure.hpp"

namespace residua {

bool hasRuns(const Study& study);

/// The field beside the convergence chart, under each run's verdict.
Figure solveFigure(const Study& study, TaskControl& control);

/// A figure at each stored iteration of the selected run. Throws NothingToExport if there are not two.
Animation animateIterations(const Study& study, const std::function<Figure(const Study&, TaskControl&)>& draw);
Animation fieldAnimation(const Study& study, TaskControl& control);
Animation solveAnimation(const Study& study, TaskControl& control);

template <Figure (*Draw)(const Study&, TaskControl&)>
Animation overIterations(const Study& study, TaskControl& /*control*/) {
    return animateIterations(study, Draw);
}

} // namespace residua
