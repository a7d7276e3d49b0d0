#pragma once

#include "app/export/report.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

/// The bytes of a PDF on numbered A4 pages, with the study's views as its pictures. It needs no display, and runs on
/// any thread while the main one handles events. Throws Cancelled.
std::string pagedPdf(const Report& report, const Study& study, TaskControl& control = TaskControl::none());

} // namespace residua
