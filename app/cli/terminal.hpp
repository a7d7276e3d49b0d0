#pragma once

#include "app/cli/command.hpp"
#include "engine/base/interrupt.hpp"
#include "engine/base/worker.hpp"
#include "engine/model/finding.hpp"
#include "engine/report/run_text.hpp"

namespace residua::cli {

/// A TaskControl that turns Ctrl+C into Cancelled, for figures, which are drawn on the main thread. Cancelling removes
/// their temporary files.
class Interruptible final : public TaskControl {
public:
    Interruptible() { catchInterrupts(); }
    void report(std::string_view /*stage*/, double /*fraction*/) override {
        if (interruptRequested())
            throw Cancelled();
    }
};

/// Runs a task on the engine thread and waits, with progress on a terminal. Ctrl+C cancels it; a second one ends the
/// program. Returns whether it was interrupted. Throws what the task throws, Cancelled too.
bool runWithProgress(const Worker::Task& task);

/// To standard error, after the program's name.
void printMessage(std::string_view message);

/// Says that the results are only those so far, and returns the exit code for that.
ExitCode endInterrupted();

/// Prints columns, each as wide as its widest cell. `alignments` has an 'l' or an 'r' for each.
void printTable(const std::vector<std::vector<std::string>>& rows, std::string_view alignments);

void printFindings(const std::vector<Finding>& findings);

} // namespace residua::cli
