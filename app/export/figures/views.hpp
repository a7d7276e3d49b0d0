#pragma once

// The table of views, which the export dialog, the command line and the report all read. It needs no Qt headers.

#include "engine/report/export_job.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

struct Animation;
struct Figure;

/// One named view that can be drawn from a study.
struct ViewInfo {
    Subject subject;
    std::string_view name; ///< for --view
    std::string_view title;
    /// A quick test of whether the study has the results that the view shows.
    bool (*appliesTo)(const Study& study);
    /// Makes the figure as Study::view says, on any thread. Call it only if the view applies. An empty title becomes
    /// the input's name.
    Figure (*draw)(const Study& study, TaskControl& control);
    /// Makes the view's animation; null if it has none. Throws NothingToExport.
    Animation (*animate)(const Study& study, TaskControl& control) = nullptr;
    /// Set unless a plain race makes its results: the flag of solve that does, or empty if only the window can.
    const char* madeBy = nullptr;
    bool comparesSystems = false; ///< it shows all of a study's, not the selected one
};

/// All views. The first of each subject is its overview.
std::span<const ViewInfo> views();

/// The view of that name, or with no name the subject's overview. Throws InputError, which lists the names.
const ViewInfo& viewNamed(std::string_view name, Subject subject);

/// Throws NothingToExport if the view does not apply, and Cancelled.
Figure drawView(const ViewInfo& view, const Study& study, TaskControl& control);
/// Throws InputError unless the view has an animation. The message lists those that have.
void checkMoves(const ViewInfo& view);
/// The view's animation. Throws what drawView() and checkMoves() do.
Animation animateView(const ViewInfo& view, const Study& study, TaskControl& control);

} // namespace residua
