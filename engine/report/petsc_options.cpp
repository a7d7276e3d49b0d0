#include "engine/base/text.hpp"
#include "engine/report/command_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace residua {
namespace {

class Translation {
public:
    Translation(const Problem& problem, const Run& run) : problem_(problem), request_(choiceOf(run)) {
        // The request knows the cycle length that `auto` took, and the run the ω that set-up found.
        solver_ = solverAsRun(run).inheriting(request_.solver, SolverSpec::Keep::theirs);
        addNode(solver_, "");
        if (solver_.type().make.method)
            addStoppingRule(solver_.type().petsc.norm);
        if (!options_.empty())
            addTheRest(run.device);
    }

    PetscOptions result() const {
        return {fmt::to_string(fmt::join(options_, " ")), fmt::to_string(fmt::join(differences_, " "))};
    }

private:
    /// Options of the matrix, and values, take no prefix.
    void add(std::string_view options, std::string_view prefix = "") {
        for (const std::string_view word : split(options, ' '))
            if (!word.empty())
                options_.push_back(word.starts_with('-') && !word.starts_with("-mat_")
                                       ? fmt::format("-{}{}", prefix, word.substr(1))
                                       : std::string(word));
    }

    void warn(std::string_view sentences) {
        if (!sentences.empty() && std::ranges::count(differences_, sentences) == 0)
            differences_.push_back(sentences);
    }

    void addNode(const SolverSpec& node, const std::string& prefix) {
        const SolverType& type = node.type();
        const PetscForm& form = type.petsc;
        add(form.under != nullptr && solver_.traits().*form.under ? form.instead : form.options, prefix);
        warn(form.differences);
        for (const SolverParameter& parameter : type.parameters)
            if (!node.isUsual(parameter.name))
                for (const std::string& value : valueTexts(node, parameter, 6))
                    add(fmt::format(fmt::runtime(parameter.petsc), value), prefix);
        if (type.traits.krylov && !type.traits.needsSymmetry)
            add("-ksp_pc_side right", prefix);
        if (request_.settings.treatments.reorder)
            add(form.whenReordered, prefix);
        if (type.traits.readsModes && problem_.system->nearNullSpace.modes > 1)
            warn("Give it the rigid-body modes with MatSetNearNullSpace.");
        for (const SolverSlot& slot : type.childSlots) {
            const SolverSpec* child = node.child(slot.name);
            add(child != nullptr ? slot.petscWhenFilled : slot.petscWhenEmpty, prefix);
            if (child != nullptr)
                addNode(*child, prefix + std::string(slot.petscPrefix));
        }
    }

    void addStoppingRule(std::string_view norm) {
        add(fmt::format("-ksp_norm_type {} -ksp_rtol {} -ksp_max_it {}", norm, request_.settings.tolerance,
                        request_.settings.maxIterations));
        if (!problem_.system->start.empty())
            add("-ksp_initial_guess_nonzero");
    }

    void addTheRest(Device device) {
        const SolveSettings& settings = request_.settings;
        if (settings.treatments.scale || settings.treatments.permute)
            warn("No option scales or permutes the system: do that before the solve, with MatDiagonalScale or "
                 "MatPermute.");
        if (device.isGpu())
            add("-mat_type aijcusparse -vec_type cuda");
        if (settings.precision != Precision::float64)
            warn("PETSc's precision is fixed when it is built.");
    }

    const Problem& problem_;
    RunRequest request_;
    SolverSpec solver_;
    std::vector<std::string> options_;
    std::vector<std::string_view> differences_;
};

} // namespace

PetscOptions petscOptions(const Problem& problem, const Run& run) {
    if (run.solver.traits().foreign)
        return {"", "This version of Residua did not make the run, and does not know its options."};
    return Translation(problem, run).result();
}

} // namespace residua
