#pragma once

#include "app/render/figure.hpp"

namespace residua {

bool hasRuns(const Study& study);

/// The field beside the convergence chart, under each run's verdict.
Figure solveFigure(const Study& study, Monitor& monitor);

/// A figure at each stored iteration of the selected run. Throws NothingToExport if there are not two.
Animation animateIterations(const Study& study, const std::function<Figure(const Study&, Monitor&)>& draw);
Animation fieldAnimation(const Study& study, Monitor& monitor);
Animation solveAnimation(const Study& study, Monitor& monitor);

template <Figure (*Draw)(const Study&, Monitor&)>
Animation overIterations(const Study& study, Monitor& /*monitor*/) {
    return animateIterations(study, Draw);
}

} // namespace residua
