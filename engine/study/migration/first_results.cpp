#include "engine/study/migration/first_results.hpp"

namespace residua::migration {

void FirstResults::transferVector(const Node& node, std::vector<double>& values, const Problem& problem) {
    ResultForm::transferVector(node, values, problem);
    numbering_.renumber(values);
}

void FirstResults::transferFrames(const Node& node, Run& run, const Problem& problem) {
    list(node, "frames", run.frames, [&](const Node& item, auto& pointer) {
        shared(item, pointer, [&](const Node& place, Frame& frame) {
            field(place, "iteration", frame.iteration);
            transferVector(place["solution"], frame.solution, problem);
            transferVector(place["residual"], frame.residual, problem);
        });
    });
}

void FirstResults::transferMachine(const Node& parent, std::shared_ptr<const Machine>& madeOn, Device /*device*/) {
    shared(parent["machine"], madeOn, saved::byType);
}

SolverSpec FirstResults::withParameters(SolverSpec solver, const Node& node) const {
    SolverSpec flat; // `auto` takes them all
    try {
        for (const char* key : {"omega", "damping", "restart"}) {
            std::optional<double> number;
            field(node, key, number);
            flat.set(key, number);
        }
        std::string order = "colour";
        SolverSpec::Values kernels;
        field(node, "order", order);
        list(node, "kernels", kernels);
        flat.set("order", {order});
        flat.set(kernelParameter, kernels);
        flat.check();
    } catch (const std::invalid_argument&) {
        node.require(false, "has a parameter out of range");
    }
    return solver.inheriting(flat);
}

/// `auto` gave GMRES a cycle of at least 100 on a small system.
std::optional<SolverSpec> FirstResults::solverOf(const Node& /*node*/, const Run& run, const Problem& problem) const {
    const SolverSpec& asked = run.request.solver;
    if (!asked.traits().automatic)
        return asked;
    SolverSpec chosen = SolverSpec(run.method).inheriting(asked);
    if (chosen.type().name == "gmres" && problem.system->matrix->rows <= 5000)
        chosen.set("restart", std::max(*chosen.number("restart"), 100.0));
    return chosen;
}

} // namespace residua::migration
