#pragma once

#include "app/render/figure.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

Figure convergenceFigure(const Study& study, TaskControl& control);
/// The same curves by work and by time.
Figure raceFigure(const Study& study, TaskControl& control);

bool hasSpectrumFigure(const Study& study);
Figure spectrumFigure(const Study& study, TaskControl& control);

bool hasSweepFigure(const Study& study);
Figure sweepFigure(const Study& study, TaskControl& control);

bool hasSpeedFigure(const Study& study);
Figure speedFigure(const Study& study, TaskControl& control);

bool hasBenchmarkFigure(const Study& study);
Figure benchmarkFigure(const Study& study, TaskControl& control);

} // namespace residua
