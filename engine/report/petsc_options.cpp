#include "engine/base/text.hpp"
#include "engine/report/command_text.hpp"
#include "engine/run/parallel_figures.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace residua {
namespace {

class Translation {
public:
    Translation(const Problem& problem, const Run& run, bool isParallel)
        : problem_(problem), request_(choiceOf(run)), isParallel_(isParallel) {
        // The request knows the cycle length that `auto` took, and the run the ω that set-up found.
        solver_ = solverAsRun(run).inheriting(request_.solver, SolverSpec::Keep::theirs);
        chooseNorm();
        addNode(solver_, "");
        if (solver_.type().make.method)
            addStoppingRule(run);
        if (!options_.empty())
            addTheRest(run.device);
    }

    PetscOptions result() const {
        return {fmt::to_string(fmt::join(options_, " ")), fmt::to_string(fmt::join(differences_, " "))};
    }

private:
    void add(std::string_view options, std::string_view prefix = "") {
        std::string text = withPetscPrefix(options, prefix);
        constexpr std::string_view serialLu = "umfpack";
        if (const std::size_t place = text.find(serialLu); isParallel_ && place != std::string::npos)
            text.replace(place, serialLu.size(), "mumps");
        if (!text.empty())
            options_.push_back(std::move(text));
    }

    /// Heavy rows fool the unpreconditioned norm, but not the residual after a preconditioner on the left.
    void chooseNorm() {
        const PetscForm& form = solver_.type().petsc;
        norm_ = form.norm;
        if (!hasHeavyRows(problem_) || !solver_.type().make.method)
            return;
        const bool isBare = solver_.traits().krylov && solver_.preconditioner() == nullptr;
        if (isBare || solver_.has(&SolverTraits::varies)) {
            warn("PETSc has no counterpart of the check of the error. A few heavy rows hide the others from this "
                 "method's norm, so its answer may be wrong: take CG or GMRES with a fixed preconditioner.");
            return;
        }
        isReplaced_ = form.norm.empty();
        norm_ = "preconditioned";
        warn(isReplaced_ ? "A few heavy rows would hide the others from this method's norm in PETSc, so its nearest "
                           "relative stops by the preconditioned residual."
                         : "It stops by the preconditioned residual, since a few heavy rows would hide the others.");
    }

    void warn(std::string_view sentences) {
        if (!sentences.empty() && std::ranges::count(differences_, sentences) == 0)
            differences_.push_back(sentences);
    }

    void addNode(const SolverSpec& node, std::string prefix) {
        const SolverType& type = node.type();
        const PetscForm& form = type.petsc;
        const bool isRoot = &node == &solver_;
        if (isParallel_ && !form.whenReordered.empty()) { // an incomplete factorisation is of each rank's own block
            add("-pc_type bjacobi", prefix);
            prefix += "sub_";
        }
        const bool differs = form.under != nullptr ? solver_.traits().*form.under : isRoot && isReplaced_;
        add(differs ? form.instead : form.options, prefix);
        warn(form.differences);
        for (const SolverParameter& parameter : type.parameters)
            if (!node.isUsual(parameter.name))
                for (const std::string& value : valueTexts(node, parameter, 6))
                    add(fmt::format(fmt::runtime(parameter.petsc), value), prefix);
        if (type.traits.krylov && !type.traits.needsSymmetry && !(isRoot && norm_ == "preconditioned"))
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

    /// PETSc does not look at the error, so where that held the run back, it must aim as low as the run came.
    void addStoppingRule(const Run& run) {
        SolveSettings settings = request_.settings;
        if (!run.heldBackBy.empty() && !hasHeavyRows(problem_) && run.residual < settings.tolerance)
            settings.tolerance = std::stod(fmt::format("{:.0e}", std::max(run.residual, 1e-14)));
        add(petscStoppingRule(settings, norm_));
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
    bool isParallel_, isReplaced_ = false;
    SolverSpec solver_;
    std::string_view norm_;
    std::vector<std::string> options_;
    std::vector<std::string_view> differences_;
};

} // namespace

bool hasHeavyRows(const Problem& problem) {
    return std::ranges::count(problem.findings, "penalty-rows", &Finding::code) > 0 ||
           (problem.facts.zeroDiagonals.empty() && !problem.facts.outsizedRows.rows.empty());
}

std::string petscStoppingRule(const SolveSettings& settings, std::string_view norm) {
    // PETSc gives up at a growth of 10⁴, which BiCGSTAB often passes on its way.
    return fmt::format("{}{}{}-ksp_rtol {} -ksp_divtol 1e24 -ksp_max_it {}", norm.empty() ? "" : "-ksp_norm_type ",
                       norm, norm.empty() ? "" : " ", settings.tolerance, settings.maxIterations);
}

std::string withPetscPrefix(std::string_view options, std::string_view prefix) {
    std::vector<std::string> words;
    for (const std::string_view word : split(options, ' ')) {
        // The matrix has a prefix of its own, but its factors have the solver's.
        const bool isOfMatrix =
            (word.starts_with("-mat_") && !word.starts_with("-mat_mumps_")) || word.starts_with("-vec_");
        const bool takesPrefix =
            word.size() > 1 && word[0] == '-' && !isDigit(word[1]) && !isOfMatrix && !prefix.empty();
        if (!word.empty())
            words.push_back(takesPrefix ? shellWord(fmt::format("-{}{}", prefix, word.substr(1))) : std::string(word));
    }
    return fmt::to_string(fmt::join(words, " "));
}

PetscOptions petscOptions(const Problem& problem, const Run& run, bool isParallel) {
    if (run.parallel)
        return {run.parallel->options, ""};
    if (run.solver.traits().foreign)
        return {"", "This version of Residua did not make the run, and does not know its options."};
    return Translation(problem, run, isParallel).result();
}

} // namespace residua
