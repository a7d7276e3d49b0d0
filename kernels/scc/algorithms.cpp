#include "kernels/scc/algorithms.hpp"

#include "kernels/base/did_you_mean.hpp"
#include "kernels/base/stopwatch.hpp"
#include "kernels/exec/cancel_scope.hpp"

#include <stdexcept>
#include <string>

namespace residua::scc {
namespace {

constexpr Algorithm table[] = {
    {"auto", "Auto", "The fastest combination for the graph and the device; never quadratic", false, runAuto},
    {"tarjan", "Tarjan", "One depth-first search on one CPU core; the reference", true, runTarjan},
    {"fb", "Forward-Backward", "Trims, then intersects what each pivot reaches with what reaches it", false,
     runForwardBackward},
    {"coloring", "Colouring", "Spreads the strongest colour forward, then searches back from each colour's root", false,
     runColouring},
    {"obf", "OBF", "Cuts what each pivot reaches into slices that share no component", false, runObf},
};

} // namespace

std::span<const Algorithm> algorithms() {
    return table;
}

const Algorithm& algorithmNamed(std::string_view name) {
    std::string choices;
    for (const Algorithm& algorithm : table) {
        if (algorithm.name == name)
            return algorithm;
        choices.append(choices.empty() ? "" : ", ").append(algorithm.name);
    }
    throw std::invalid_argument("There is no algorithm '" + std::string(name) + "'." +
                                didYouMean(name, table, &Algorithm::name) + " Choose from: " + choices + ".");
}

Labelling label(const Algorithm& algorithm, Executor& exec, const Digraph& graph, TaskControl& control,
                bool recordSteps) {
    Labelling result;
    result.recording.keepsSteps = recordSteps;
    result.recording.left = {graph.vertices()};
    CancelScope scope(control, "Finding the components");
    const Stopwatch watch;
    if (graph.vertices() > 0)
        algorithm.run({exec, graph, scope, result});
    result.seconds = watch.seconds();
    if (result.recording.left.back() > 0)
        result.recording.left.push_back(0);
    return result;
}

} // namespace residua::scc
