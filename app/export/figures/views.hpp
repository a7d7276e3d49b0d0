#pragma once

// The table of views, which the export dialog, the command line and the report all read. It needs no Qt headers.

#include "engine/report/export_job.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

struct Animation;
struct Figure;

struct ViewInfo {
    Subject subject;
    std::string_view name; ///< for --view
    std::string_view title;
    /// Whether the study holds what it shows. It is quick.
    bool (*appliesTo)(const Study& study);
    /// Runs on any thread, only if the view applies, and follows Study::view. An empty title becomes the input's name.
    Figure (*draw)(const Study& study, TaskControl& control);
    /// Null if the view does not move. Throws NothingToExport.
    Animation (*animate)(const Study& study, TaskControl& control) = nullptr;
    bool madeInWindow = false; ///< only the window makes what it shows
};

/// The first of each subject is its overview.
std::span<const ViewInfo> views();

/// An empty name is the subject's overview. Throws InputError, with the names that there are.
const ViewInfo& viewNamed(std::string_view name, Subject subject);

/// Throws NothingToExport if the view does not apply, and Cancelled.
Figure drawView(const ViewInfo& view, const Study& study, TaskControl& control);
/// Throws InputError, with the views that do.
void checkMoves(const ViewInfo& view);
/// Throws what these two do.
Animation animateView(const ViewInfo& view, const Study& study, TaskControl& control);

} // namespace residua
