#pragma once

// Views as files. These need no display and no Qt headers, and run on any thread while the main one handles events.
// They throw InputError for bad options, NothingToExport if the study lacks the view, and Cancelled.

#include "app/export/figures/views.hpp"
#include "engine/report/figure_options.hpp"

namespace residua {

enum class FigureFormat { png, svg, pdf };

/// For before a long solve.
void checkFigureOptions(const FigureOptions& options);
void checkAnimationOptions(const FigureOptions& options);

/// Without OpenGL the scenes are left out, which is said on standard error.
std::string figureBytes(const Study& study, Subject subject, FigureFormat format, const FigureOptions& options,
                        TaskControl& control = TaskControl::none());

enum class AnimationFormat { mp4, gif };

/// The selected run's iterations, or the steps of the algorithm that is played back. Throws DiskFull too.
void saveAnimation(const Study& study, Subject subject, AnimationFormat format, const FigureOptions& options,
                   const std::string& path, TaskControl& control = TaskControl::none());

} // namespace residua
