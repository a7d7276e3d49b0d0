#pragma once

#include "engine/components/components.hpp"
#include "engine/components/edits.hpp"
#include "engine/model/machine.hpp"
#include "engine/model/problem.hpp"
#include "kernels/exec/device.hpp"
#include "kernels/scc/recording.hpp"

#include <functional>

namespace residua {

struct EdgeCut;
struct Traps;

/// One algorithm's run. All algorithms find the same components.
struct ComponentRun {
    std::string algorithm;
    Device device;
    Index count = 0, largest = 0, nontrivial = 0;
    double seconds = 0;
    double transferSeconds = 0; ///< the part of `seconds` spent copying to and from a GPU
    Index leftToTarjan = 0;     ///< above 0, the run was hybrid: so many vertices were finished on one CPU core
    std::string note;           ///< why it did not run where it was asked to
    std::shared_ptr<const scc::Recording> recording;
    std::shared_ptr<const Machine> madeOn = {}; ///< null unless it was read from a saved study
};

struct Decomposition {
    std::shared_ptr<const Graph> graph;           ///< as edited
    std::vector<ComponentRun> runs;               ///< those that have ended
    std::shared_ptr<const Components> components; ///< null if it was cancelled before they were numbered
    double numberingSeconds = 0;
    bool cancelled = false;
    GraphEdits edits = {};
    std::shared_ptr<const Traps> traps = {}; ///< null without an initial state
    std::shared_ptr<const EdgeCut> cut = {}; ///< null unless it has been asked for
};

struct DecomposeOptions {
    std::vector<std::string> algorithms{"auto"};
    std::optional<Device> device; ///< unset: the GPU if there is one and the graph repays waking it
    std::optional<std::size_t> gpuMemory;
    /// Runs each algorithm a second time, untimed, to keep its steps.
    bool recordSteps = false;
    /// Those that the graph has been through, for the result.
    GraphEdits edits = {};
    /// Gets the results so far after each run, on the caller's thread.
    std::function<void(const Decomposition&)> publish;
};

/// Throws InputError for an unknown algorithm, and DeviceError for a device that does not exist.
void validate(const DecomposeOptions& options);

/// Runs the algorithms one after another. Cancelling is not an exception: the runs that had ended are returned.
/// Throws what validate() does, and OutOfMemory if the graph does not fit the host either.
Decomposition decompose(std::shared_ptr<const Graph> graph, const DecomposeOptions& options = {},
                        TaskControl& control = TaskControl::none());

/// An edge i → j for each non-zero entry; vertices are named as rows are, from 1. Throws InputError unless square.
Graph graphOf(const Matrix& matrix);
/// The problem's graph, or that of its matrix. The unknowns of an assembled mesh are named after their nodes.
std::shared_ptr<const Graph> graphOf(const Problem& problem);

} // namespace residua
