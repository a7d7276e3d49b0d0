#pragma once

// The table of exports, which the window, the command line and the help text all read.

#include "engine/report/export_job.hpp"

namespace residua {

enum class ExportKind { figure, animation, report, data, study };

/// One kind of file that a study can be exported to.
struct ExportInfo {
    std::optional<Subject> subject; ///< unset if it serves both
    /// Such as ".csv". One such as ".table.csv" is also picked by ".csv" together with the view "table".
    std::string_view extension;
    std::string_view title;
    ExportKind kind;
    void (*write)(const ExportJob& job);

    /// The costly inputs of an export, which the command line prepares only on demand.
    struct Needs {
        bool places = false; ///< a layout for a matrix that has no mesh
        bool frames = false;
    } needs = {};
    /// Null if the window always offers it.
    bool (*appliesTo)(const Study& study) = nullptr;

    bool serves(Subject wanted) const { return subject.value_or(wanted) == wanted; }
};

std::span<const ExportInfo> exports();

/// A line for each ending, for the help.
std::string describeExports(std::optional<Subject> subject);

/// The export that a path's ending picks, with the view if that names a variant. Null if the subject has none.
const ExportInfo* findExport(Subject subject, std::string_view path, std::string_view view = {});

/// Writes one export. A failure leaves an earlier file whole. Throws InputError, DiskFull, NothingToExport or
/// Cancelled.
void exportStudy(const Study& study, ExportInfo row, Subject subject, const std::string& path,
                 const FigureOptions& options = {}, TaskControl& control = TaskControl::none());
/// The same with the row that findExport() picks.
void exportStudy(const Study& study, Subject subject, const std::string& path, const FigureOptions& options = {},
                 TaskControl& control = TaskControl::none());

/// Throws InputError, which lists the endings.
[[noreturn]] void refuseEnding(const std::string& path, std::optional<Subject> subject);

} // namespace residua
