#include "app/cli/terminal.hpp"

#include "engine/run/treatments.hpp"
#include "kernels/base/stopwatch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace residua::cli {
namespace {

/// Columns on a terminal, for text with no wide characters.
std::size_t widthOf(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

} // namespace

bool runWithProgress(const Worker::Task& task) {
    catchInterrupts();
    const bool shows = isatty(STDERR_FILENO) != 0;
    const Stopwatch watch;
    bool completed = false, shown = false;
    Worker worker;
    worker.start([&](TaskControl& control) {
        task(control);
        completed = true;
    });
    while (!worker.waitUntilIdle(std::chrono::milliseconds(50))) {
        if (interruptRequested())
            worker.cancel();
        if (shows && watch.seconds() > 0.3) {
            const Worker::Status status = worker.status();
            const std::string share = status.fraction >= 0 ? fmt::format("  {:.0f}%", 100 * status.fraction) : "";
            // Not fmt::print, which throws once the terminal has gone.
            std::fputs(fmt::format("\r\033[K{}{}", status.stage, share).c_str(), stderr);
            shown = true;
        }
    }
    if (shown)
        std::fputs("\r\033[K", stderr);
    if (const auto failure = worker.status().failure)
        std::rethrow_exception(failure);
    if (!completed)
        throw Cancelled();
    return interruptRequested();
}

void printMessage(std::string_view message) {
    std::signal(SIGPIPE, SIG_IGN); // a message that nobody reads must not end the work
    std::fprintf(stderr, "residua: %.*s\n", static_cast<int>(message.size()), message.data());
}

ExitCode endInterrupted() {
    printMessage("Interrupted. These are the results so far.");
    return interrupted;
}

void printTable(const std::vector<std::vector<std::string>>& rows, std::string_view alignments) {
    std::vector<std::size_t> widths(alignments.size());
    for (const auto& row : rows)
        for (std::size_t k = 0; k < row.size(); ++k)
            widths[k] = std::max(widths[k], widthOf(row[k]));
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t k = 0; k < row.size(); ++k) {
            const std::string padding(widths[k] - widthOf(row[k]), ' ');
            line += "  " + (alignments[k] == 'r' ? padding + row[k] : row[k] + padding);
        }
        fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
    }
}

void printFindings(const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) {
        fmt::print("{}: {}{}{}\n", severityName(finding.severity), finding.message, finding.remedy.empty() ? "" : " ",
                   finding.remedy);
        if (finding.severity != Severity::note)
            for (const RemedyRun& run : finding.runs)
                fmt::print("  try: -m {}{}{}\n", run.method, flagsOf(run.treatments),
                           run.degree > 0 ? fmt::format(" --degree {}", run.degree) : "");
    }
}

} // namespace residua::cli
