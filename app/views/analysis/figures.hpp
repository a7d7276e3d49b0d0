#pragma once

#include "app/render/figure.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

Figure convergenceFigure(const Study& study, Monitor& monitor);
/// The same curves by work and by time.
Figure raceFigure(const Study& study, Monitor& monitor);

bool hasSpectrumFigure(const Study& study);
Figure spectrumFigure(const Study& study, Monitor& monitor);

bool hasSweepFigure(const Study& study);
Figure sweepFigure(const Study& study, Monitor& monitor);

bool hasSpeedFigure(const Study& study);
Figure speedFigure(const Study& study, Monitor& monitor);

bool hasBenchmarkFigure(const Study& study);
Figure benchmarkFigure(const Study& study, Monitor& monitor);

} // namespace residua
