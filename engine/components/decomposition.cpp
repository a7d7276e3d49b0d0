#include "engine/components/decomposition.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/room.hpp"
#include "engine/base/text.hpp"
#include "engine/components/traps.hpp"
#include "kernels/base/stopwatch.hpp"
#include "kernels/exec/gpu_choice.hpp"
#include "kernels/scc/algorithms.hpp"

#include <fmt/format.h>

#include <utility>

namespace residua {
namespace {

Device chooseDevice(const Digraph& graph, const DecomposeOptions& options) {
    // The serial search does this many vertices and edges in about the time that the driver takes to start.
    constexpr std::int64_t repaysWaking = 5'000'000;
    if (options.device)
        return *options.device;
    const bool large = std::int64_t{graph.vertices()} + graph.edges() >= repaysWaking;
    const std::size_t bytes = sizeof(Index) * (std::size_t{2} * graph.edges() + std::size_t{8} * graph.vertices());
    return large ? bestGpu(bytes).value_or(Device::cpu()) : Device::cpu();
}

scc::Labelling labelOn(Device device, const scc::Algorithm& algorithm, const Digraph& graph,
                       const DecomposeOptions& options, TaskControl& control) {
    Executor exec(device, device.isGpu() ? options.gpuMemory.value_or(Executor::noBudget) : Executor::noBudget);
    if (device.isGpu()) {
        // CUDA loads a kernel at its first launch, which would count against whichever algorithm came first.
        scc::label(algorithm, exec, Digraph{{0, 3, 6, 9}, {0, 1, 2, 0, 1, 2, 0, 1, 2}});
    }
    scc::Labelling result = scc::label(algorithm, exec, graph, control);
    if (options.recordSteps)
        result.recording = scc::label(algorithm, exec, graph, control, true).recording;
    return result;
}

/// Fills in the run, and returns its labels.
std::vector<Index> perform(ComponentRun& run, const Digraph& graph, const DecomposeOptions& options,
                           TaskControl& control) {
    const scc::Algorithm& algorithm = scc::algorithmNamed(run.algorithm);
    run.device = algorithm.serial ? Device::cpu() : chooseDevice(graph, options);
    if (algorithm.serial && options.device && options.device->isGpu())
        run.note = fmt::format("{} is serial, so it ran on the CPU.", algorithm.title);
    scc::Labelling result;
    try {
        result = labelOn(run.device, algorithm, graph, options, control);
    } catch (const DeviceError& fault) {
        if (!run.device.isGpu())
            throw;
        run.device = Device::cpu();
        run.note = fmt::format("{} {} ran on the CPU instead.", fault.what(), algorithm.title);
        result = labelOn(run.device, algorithm, graph, options, control);
    }
    run.seconds = result.seconds;
    run.transferSeconds = result.transferSeconds;
    run.leftToTarjan = result.leftToTarjan;
    run.recording = std::make_shared<const scc::Recording>(std::move(result.recording));

    std::vector<Index> sizes(result.labels.size());
    for (const Index label : result.labels) {
        run.largest = std::max(run.largest, ++sizes[label]);
        run.count += int{sizes[label] == 1};
        run.nontrivial += int{sizes[label] == 2};
    }
    return std::move(result.labels);
}

} // namespace

void validate(const DecomposeOptions& options) {
    try {
        for (const std::string& name : options.algorithms)
            scc::algorithmNamed(name);
    } catch (const std::invalid_argument& unknown) {
        throw InputError(unknown.what());
    }
    if (options.device)
        const Executor mustExist(*options.device);
}

Decomposition decompose(std::shared_ptr<const Graph> graph, const DecomposeOptions& options, TaskControl& control) {
    validate(options);
    Decomposition result;
    result.graph = std::move(graph);
    result.edits = options.edits;
    const Digraph& adjacency = result.graph->adjacency;
    try {
        for (const std::string& name : options.algorithms) {
            ComponentRun run;
            run.algorithm = name;
            const std::vector<Index> labels = perform(run, adjacency, options, control);
            result.runs.push_back(std::move(run));
            if (!result.components) {
                const Stopwatch watch;
                result.components = std::make_shared<const Components>(numberComponents(adjacency, labels, control));
                result.numberingSeconds = watch.seconds();
                if (result.graph->initial)
                    result.traps = std::make_shared<const Traps>(findTraps(*result.graph, *result.components, control));
            }
            if (options.publish)
                options.publish(result);
        }
    } catch (const Cancelled&) {
        result.cancelled = true;
    }
    return result;
}

Graph graphOf(const Matrix& matrix) {
    if (!matrix.isSquare())
        throw InputError(fmt::format("Only a square matrix is a graph; this one has {} and {}.",
                                     counted(matrix.rows, "row"), counted(matrix.cols, "column")));
    const auto entries = static_cast<double>(matrix.storedEntries());
    requireRoom(entries, sizeof(Index) * (entries + matrix.rows));
    Graph graph;
    graph.firstNumber = 1;
    Digraph& adjacency = graph.adjacency;
    adjacency.targets.reserve(matrix.storedEntries());
    // The first row of each pair in a real equivalent has an entry in the block of each complex one.
    const int each = matrix.isComplex ? 2 : 1;
    for (Index row = 0; row < matrix.rows; row += each) {
        Index last = -1;
        matrix.forEachInRow(row, [&](Index column, double /*value*/) {
            if (const Index target = matrix.isComplex ? column / 2 : column; std::exchange(last, target) != target)
                adjacency.targets.push_back(target);
        });
        adjacency.start.push_back(adjacency.edges());
    }
    return graph;
}

std::shared_ptr<const Graph> graphOf(const Problem& problem) {
    const Input& input = *problem.input;
    if (input.graph)
        return input.graph;
    if (problem.lacksMatrix)
        throw InputError("The study's matrix could not be made again. Open the input itself to split it.");
    Graph graph = graphOf(problem.system ? *problem.system->matrix : *input.matrix);
    if (input.mesh) {
        const NodeMap& map = problem.dofs.fields[0].nodes;
        graph.names.resize(graph.adjacency.vertices());
        for (std::size_t k = 0; k < map.unknownOf.size(); ++k)
            if (map.unknownOf[k] != NodeMap::noUnknown)
                graph.names[map.unknownOf[k]] =
                    std::to_string(problem.mesh->nodeIds[k / map.components]) +
                    (map.components > 1 ? fmt::format(":{}", "xyz"[k % map.components]) : "");
    }
    return std::make_shared<const Graph>(std::move(graph));
}

} // namespace residua
