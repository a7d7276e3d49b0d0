#include "engine/petsc/settings.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/model/thinning.hpp"
#include "engine/petsc/child.hpp"
#include "engine/report/command_text.hpp"
#include "kernels/base/did_you_mean.hpp"

#include <fmt/ranges.h>

#include <ranges>

namespace residua::petsc {
namespace {

constexpr Preset presetTable[] = {
    {"hypre", "hypre", "BoomerAMG's classical multigrid, under CG or GMRES"},
    {"gamg", "GAMG", "PETSc's own aggregation multigrid, with the rigid motions if they are known"},
    {"mumps", "MUMPS", "A parallel factorisation, with pivoting"},
    {"fieldsplit", "Field split", "A Schur complement for a saddle point, and otherwise multigrid on each field"},
};

/// Writes settings for one problem.
class Adviser {
public:
    Adviser(const Problem& problem, const RunRequest& request, std::string_view packages)
        : problem_(problem), facts_(problem.facts), settings_(request.settings), packages_(packages),
          isSerial_(request.petsc->ranks == 1) {}

    std::vector<Setting> suited() {
        constexpr std::int64_t patience = 1000; // another is likely to do better than one that needs more
        settings_.maxIterations = std::min(settings_.maxIterations, patience);
        std::vector<Setting> list;
        const auto add = [&](bool suits, const Setting& setting) {
            if (suits)
                list.push_back(setting);
        };
        const bool hasDiagonal = !hasZeroDiagonal(), hasModes = knowsModes();
        add(isSaddlePoint(), schur(false));
        add(isSaddlePoint(), schur(true));
        add(hasDiagonal && hasModes, gamg());
        add(hasDiagonal && has("hypre"), hypre());
        add(isSerial_ && has("suitesparse"), suiteSparse());
        add(has("mumps"), mumps());
        add(hasDiagonal && !hasModes, gamg());
        add(hasDiagonal && problem_.dofs.fields.size() > 1, eachField());
        add(hasDiagonal, incomplete());
        add(list.empty(), {"gmres", iteration() + " -pc_type none"});
        return list;
    }

    Setting preset(std::string_view name) const {
        if (isOneOf(name, "hypre mumps") && !has(name))
            throw InputError(fmt::format("This PETSc was built without {}.", name));
        if (name != "fieldsplit")
            return name == "hypre" ? hypre() : name == "gamg" ? gamg() : mumps();
        if (problem_.dofs.fields.size() < 2 && problem_.setup.fields.empty() && components() < 2 && !isSaddlePoint())
            throw InputError("A field split needs several fields, or several unknowns at each node. Give them with "
                             "--fields or --block-size.");
        return isSaddlePoint() ? schur(false) : eachField();
    }

private:
    bool has(std::string_view package) const { return isOneOf(package, packages_); }
    bool finds(std::string_view code) const { return std::ranges::count(problem_.findings, code, &Finding::code) > 0; }
    int components() const { return std::max(problem_.setup.blockSize, problem_.dofs.fields[0].nodes.components); }
    // Of a system that only the ranks hold there are no facts, but only findings and the set-up.
    bool hasZeroDiagonal() const { return problem_.thinning ? finds("saddle-point") : !facts_.zeroDiagonals.empty(); }
    bool knowsModes() const {
        return problem_.thinning ? !problem_.setup.modes.empty() : problem_.system->nearNullSpace.modes > 1;
    }
    bool isDefinite() const {
        return facts_.symmetric && facts_.zeroDiagonals.empty() && facts_.negativeDiagonals.empty() &&
               !finds("indefinite");
    }
    bool isSaddlePoint() const {
        return finds("saddle-point") || (problem_.dofs.fields.size() > 1 && !facts_.zeroDiagonals.empty());
    }
    bool isSingular() const { return !facts_.floatingParts.empty() || finds("singular"); }

    std::string iteration(bool isSymmetric = true) const {
        return fmt::format(
            "{} {}", isDefinite() && isSymmetric ? "-ksp_type cg" : "-ksp_type gmres -ksp_gmres_restart 100",
            petscStoppingRule(settings_, hasHeavyRows(problem_) ? "preconditioned" : "unpreconditioned"));
    }

    /// The settings that hypre's manual advises for large problems, by the couplings of a row for the dimension.
    std::string boomerAmg(std::string_view prefix) const {
        const bool isFlat = problem_.thinning ? problem_.thinning->entries < 6 * problem_.thinning->unknowns()
                                              : facts_.nonZeros < 10 * std::ssize(problem_.system->rhs);
        return withPetscPrefix(
            fmt::format("-pc_type hypre -pc_hypre_boomeramg_coarsen_type HMIS -pc_hypre_boomeramg_interp_type ext+i "
                        "-pc_hypre_boomeramg_P_max 4 -pc_hypre_boomeramg_strong_threshold {}",
                        isFlat ? 0.25 : 0.5),
            prefix);
    }
    std::string multigrid(std::string_view prefix) const {
        return has("hypre") ? boomerAmg(prefix) : withPetscPrefix("-pc_type gamg", prefix);
    }

    std::string nullAdvice() const {
        return isSingular() ? "Give the matrix its null space with MatSetNullSpace." : "";
    }

    Setting hypre() const { return {"hypre", iteration() + " " + boomerAmg(""), nullAdvice()}; }

    Setting gamg() const {
        return {"gamg", iteration() + " -pc_type gamg",
                knowsModes() ? "Give the matrix its block size, and its rigid motions with MatSetNearNullSpace."
                             : nullAdvice()};
    }

    Setting incomplete() const {
        const char* factors = isDefinite() ? "-pc_type icc" : "-pc_type ilu -pc_factor_levels 1";
        return {isDefinite() ? "icc" : "ilu",
                iteration() + (isSerial_ ? " " : " -pc_type bjacobi ") +
                    withPetscPrefix(factors, isSerial_ ? "" : "sub_"),
                nullAdvice()};
    }

    static std::string factors(bool byCholesky, std::string_view package) {
        return fmt::format("-ksp_type preonly -pc_type {} -pc_factor_mat_solver_type {}",
                           byCholesky ? "cholesky" : "lu", package);
    }

    Setting suiteSparse() const {
        const char* package = isDefinite() ? "cholmod" : "umfpack";
        return {package, factors(isDefinite(), package), "It works on one rank only."};
    }

    /// With room for delayed pivots, and two steps of refinement.
    Setting mumps() const {
        return {"mumps", factors(facts_.symmetric, "mumps") + " -mat_mumps_icntl_14 100 -mat_mumps_icntl_10 2" +
                             (isSingular() ? " -mat_mumps_icntl_24 1" : "")};
    }

    /// Multigrid goes to the first block for Stokes flow, and to the complement for Darcy's.
    Setting schur(bool isLikeDarcy) const {
        const bool detects = hasZeroDiagonal();
        return {isLikeDarcy ? "fieldsplit, complement" : "fieldsplit",
                fmt::format("-ksp_type fgmres -ksp_gmres_restart 200 {} -pc_type fieldsplit {}"
                            "-pc_fieldsplit_type schur -pc_fieldsplit_schur_fact_type upper "
                            "-pc_fieldsplit_schur_precondition selfp -fieldsplit_0_ksp_type preonly "
                            "-fieldsplit_1_ksp_type preonly {} -fieldsplit_{}_pc_type jacobi",
                            petscStoppingRule(settings_, ""), detects ? "-pc_fieldsplit_detect_saddle_point " : "",
                            multigrid(isLikeDarcy ? "fieldsplit_1_" : "fieldsplit_0_"), isLikeDarcy ? 0 : 1),
                detects ? "If your program names its own splits, put those names in place of 0 and 1."
                        : "Give it the fields with PCFieldSplitSetIS, as the splits 0 and 1."};
    }

    Setting eachField() const {
        const auto fields = static_cast<int>(problem_.dofs.fields.size());
        const int splits = fields > 1 ? fields : std::max(2, components());
        std::string options = iteration(false) + " -pc_type fieldsplit -pc_fieldsplit_type multiplicative";
        for (int split = 0; split < splits; ++split)
            options += fmt::format(" -fieldsplit_{0}_ksp_type preonly {1}", split,
                                   multigrid(fmt::format("fieldsplit_{}_", split)));
        return {"fieldsplit", options, "Give it the fields with PCFieldSplitSetIS, as the splits 0, 1 and so on."};
    }

    const Problem& problem_;
    const MatrixFacts& facts_;
    SolveSettings settings_;
    std::string_view packages_;
    bool isSerial_;
};

Setting translated(const Problem& problem, const RunRequest& request) {
    Run run;
    run.request = request;
    run.solver = request.solver;
    const PetscOptions petsc = petscOptions(problem, run, request.petsc->ranks != 1);
    if (petsc.options.empty())
        throw InputError(petsc.differences);
    return {request.solver.name(), petsc.options, petsc.differences};
}

} // namespace

std::span<const Preset> presets() {
    return presetTable;
}

std::vector<Setting> suitedSettings(const Problem& problem, const RunRequest& request, std::string_view packages) {
    return Adviser(problem, request, packages).suited();
}

std::vector<Setting> settingsFor(const Problem& problem, const RunRequest& request, std::string_view packages) {
    std::string_view typed = trim(request.petsc->options);
    std::vector<Setting> settings;
    if (const std::string_view first = typed.substr(0, typed.find_first_of(" \t\n"));
        !first.empty() && !first.starts_with('-')) {
        if (std::ranges::count(presetTable, first, &Preset::name) == 0)
            throw InputError(fmt::format("PETSc's options begin with a dash, and {} is none of {}.{}", excerpt(first),
                                         fmt::join(presetTable | std::views::transform(&Preset::name), ", "),
                                         didYouMean(std::string(first), presetTable, &Preset::name)));
        settings = {Adviser(problem, request, packages).preset(first)};
        typed = trim(typed.substr(first.size()));
    } else if (request.solver.traits().foreign) {
        const bool iterates = fmt::format(" {}", typed).find(" -ksp_type preonly") == std::string::npos;
        settings = {{"options", iterates ? petscStoppingRule(request.settings, "") : ""}};
    } else if (request.solver.traits().automatic) {
        settings = suitedSettings(problem, request, packages);
        if (!request.allowDirect)
            std::erase_if(settings, [](const Setting& each) { return each.options.starts_with("-ksp_type preonly"); });
    } else {
        settings = {translated(problem, request)};
    }
    if (settings.empty())
        throw InputError("Only a factorisation suits this system.");
    wordsOf(typed); // which refuses an open quote
    for (Setting& setting : settings)
        setting.options += typed.empty() ? "" : fmt::format(" {}", typed);
    return settings;
}

RunRequest typedRequest(RunRequest common, PetscRequest petsc, std::string options) {
    common.solver = SolverSpec(foreignSolver());
    common.spelling = "petsc";
    petsc.options = std::move(options);
    common.petsc = std::move(petsc);
    return common;
}

} // namespace residua::petsc
