#pragma once

// Views as files. These need no display and no Qt headers, and run on any thread while the main one handles events.
// They throw InputError for bad options, NothingToExport if the study lacks the view, and Cancelled.

#include "app/export/figures/styled_figure.hpp"
#include "app/export/report.hpp"
#include "engine/report/figure_options.hpp"

namespace residua {

struct Paper;

enum class FigureFormat { png, svg, pdf };

/// These validate the options early, so that a long solve does not end in an error.
void checkFigureOptions(const FigureOptions& options);
void checkAnimationOptions(const FigureOptions& options);

/// A view in the study's style, as the content of an image file. Without OpenGL its 3D scenes are left out, with a
/// warning on standard error.
std::string figureBytes(const Study& study, Subject subject, FigureFormat format, const FigureOptions& options,
                        TaskControl& control = TaskControl::none());

/// The same for a figure that has been made already, and has no 3D scenes.
std::string figureBytes(const Figure& figure, FigureFormat format, const Paper& paper, TaskControl& control);

enum class AnimationFormat { mp4, gif };

/// Writes a film of the selected run's iterations, or of the steps of an SCC algorithm. Also throws DiskFull.
void saveAnimation(const Study& study, Subject subject, AnimationFormat format, const FigureOptions& options,
                   const std::string& path, TaskControl& control = TaskControl::none());

/// The report as a PDF on numbered A4 pages, with the study's views as its pictures.
std::string pagedPdf(const Report& report, const Study& study, TaskControl& control = TaskControl::none());

} // namespace residua
