#pragma once

#include "app/session/page.hpp"

namespace residua {

/// The eigenvalues before and after preconditioning. It estimates them in the background, shown or not.
Page* makeSpectrumTab(Workspace& workspace);
/// Iterations against ω, the damping or the size.
Page* makeSweepTab(Workspace& workspace);
/// The raced methods on each device.
Page* makeSpeedTab(Workspace& workspace);
/// The raced methods on each of the study's problems. It applies once there are several.
Page* makeProblemsTab(Workspace& workspace);
/// The view that draws what that tab shows.
std::string problemsViewName(const Study& study);

/// Opens a dialog that measures this machine and charts it. Closing it cancels.
void showBenchmark(Workspace& workspace, QWidget* parent);

} // namespace residua
