#pragma once

// --set, --style and --curve, which change a study on its way to the files.

#include "app/cli/command.hpp"
#include "engine/report/figure_style.hpp"

namespace residua::cli {

std::vector<Flag> styleFlags(CommonOptions& options);
/// The settings and the built-in styles, for the help.
std::string describeStyles();
/// Each --style in turn, and last all of --set. Throws InputError.
std::vector<FigureStyle> givenStyles(const CommonOptions& options);
/// Says on standard error which curves --set names and the study lacks.
void warnOfUnknownCurves(const CommonOptions& options, const Study& study);

Flag curveFlag(CommonOptions& options);
/// Adds the histories of each --curve after the runs of its system. They are
/// judged by `tolerance`, or else by that of the system's runs. Throws InputError.
void addCurves(const CommonOptions& options, Study& study, std::optional<double> tolerance, TaskControl& control);
/// The files of --curve and --style, which no output may replace.
std::vector<std::string> figureFilesRead(const CommonOptions& options);

} // namespace residua::cli
