#pragma once

// The table of algorithms for strongly connected components, which the window, the command line and the help read.

#include "kernels/base/task_control.hpp"
#include "kernels/exec/executor.hpp"
#include "kernels/scc/recording.hpp"
#include "kernels/sparse/digraph.hpp"

#include <algorithm>
#include <string_view>

namespace residua::scc {

struct Labelling {
    std::vector<Index> labels; ///< for each vertex, the smallest vertex of its component
    Recording recording;
    double seconds = 0;
    double transferSeconds = 0; ///< the part of `seconds` spent copying the graph to a GPU and the labels back
    Index leftToTarjan = 0;     ///< vertices that `auto` handed to the serial search after its parallel stages
};

/// The arguments of an SCC algorithm, and the place for its result.
struct Task {
    Executor& exec;
    const Digraph& graph;
    TaskControl& control;
    Labelling& result;

    /// Reports the stage, with the share of the vertices that have their component.
    void report(std::string_view stage) const {
        control.report(stage, 1 - result.recording.left.back() / std::max(1.0, 1.0 * graph.vertices()));
    }
};

struct Algorithm {
    std::string_view name;  ///< on the command line
    std::string_view title; ///< in the window
    std::string_view summary;
    bool serial; ///< runs on one CPU core, whatever the executor
    void (*run)(const Task&);
};

std::span<const Algorithm> algorithms();
/// Throws std::invalid_argument with the choices.
const Algorithm& algorithmNamed(std::string_view name);

/// Runs an algorithm. A step of the TaskControl is one level of a traversal. Throws OutOfMemory, DeviceError or
/// Cancelled.
Labelling label(const Algorithm& algorithm, Executor& exec, const Digraph& graph,
                TaskControl& control = TaskControl::none(), bool recordSteps = false);

void runTarjan(const Task& task);
void runForwardBackward(const Task& task);
void runColouring(const Task& task);
void runObf(const Task& task);
void runAuto(const Task& task);
/// `auto` with all its parallel stages, also where the serial search alone would be faster.
void runAllStages(const Task& task);

} // namespace residua::scc
