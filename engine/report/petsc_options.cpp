#include "engine/report/command_text.hpp"
#include "kernels/solvers/methods.hpp"

#include <fmt/ranges.h>

namespace residua {
namespace {

class Translation {
public:
    Translation(const Problem& problem, const Run& run) : problem_(problem), run_(run) {
        const RunRequest request = choiceOf(problem, run);
        const Method method = Method::parse(run.method);
        settings_ = request.settings;
        if (method.info->traits.krylov) {
            addKrylovMethod(method);
            addPreconditioner(method);
        } else if (method.info->traits.needsDiagonal) {
            addStationaryMethod(method.info->name);
        } else {
            add("-ksp_type preonly -pc_type lu");
        }
        if (method.info->make.inDouble != nullptr)
            addStoppingRule();
        addTheRest();
    }

    PetscOptions result() const {
        return {fmt::to_string(fmt::join(options_, " ")), fmt::to_string(fmt::join(differences_, " "))};
    }

private:
    void add(std::string options) { options_.push_back(std::move(options)); }
    void warn(std::string sentence) { differences_.push_back(std::move(sentence)); }

    void addKrylovMethod(Method method) {
        const std::string_view name = method.info->name;
        add(fmt::format("-ksp_type {}", name == "bicgstab" ? "bcgs" : name == "qmrcgstab" ? "qmrcgs" : name));
        if (method.info->traits.restart)
            add(fmt::format("-ksp_gmres_restart {}", settings_.restart));
        if (!method.info->traits.needsSymmetry)
            add("-ksp_pc_side right");
    }

    void addPreconditioner(Method method) {
        const std::string_view name = method.preconditioner != nullptr ? method.preconditioner->name : "none";
        if (name == "ssor" || name == "gabp") {
            addSor("symmetric", name == "ssor" ? run_.omega.value_or(1) : 1);
            warn(name == "ssor" ? rowOrder : "PETSc has no belief propagation; SSOR is the nearest.");
        } else if (name == "ilu") {
            add(method.info->traits.needsSymmetry ? "-pc_type icc" : "-pc_type ilu");
            warn("PETSc factorises in the rows' own order, not by colour, which often takes fewer iterations. On "
                 "several processes, put it inside -pc_type bjacobi.");
            factorises_ = true;
        } else if (name == "amg") {
            add("-pc_type gamg -pc_gamg_type agg");
            warn("GAMG forms other aggregates and smooths in another way.");
            if (problem_.system->nearNullSpace.modes > 1)
                warn("Give it the rigid-body modes with MatSetNearNullSpace.");
        } else {
            add(fmt::format("-pc_type {}", name));
        }
    }

    void addStationaryMethod(std::string_view name) {
        const bool belief = name.starts_with("gabp");
        const double omega = belief ? 1 : run_.omega.value_or(1);
        add("-ksp_type richardson");
        if (name == "jacobi" || name == "gabp-sync") {
            add(omega == 1 ? "-pc_type jacobi" : fmt::format("-ksp_richardson_scale {} -pc_type jacobi", omega));
        } else {
            addSor("forward", omega);
            add("-ksp_monitor");
            warn("Without a monitor, PETSc would sweep to the limit and never look at the residual.");
            if (!belief && (name != "gauss-seidel" || settings_.order != SweepOrder::natural))
                warn(rowOrder);
        }
        if (belief)
            warn("PETSc has no belief propagation; these plain sweeps usually take twice as many iterations.");
    }

    void addSor(std::string_view direction, double omega) {
        add(fmt::format("-pc_type sor -pc_sor_local_{}", direction));
        if (omega != 1)
            add(fmt::format("-pc_sor_omega {:.6g} -mat_no_inode", omega));
    }

    void addStoppingRule() {
        add(fmt::format("-ksp_norm_type unpreconditioned -ksp_rtol {} -ksp_max_it {}", settings_.tolerance,
                        settings_.maxIterations));
        if (!problem_.system->start.empty())
            add("-ksp_initial_guess_nonzero");
    }

    void addTheRest() {
        const Treatments& treatments = settings_.treatments;
        if (treatments.reorder && factorises_)
            add("-pc_factor_mat_ordering_type rcm");
        if (treatments.scale || treatments.permute)
            warn("No option scales or permutes the system: do that before the solve, with MatDiagonalScale or "
                 "MatPermute.");
        if (run_.device.isGpu())
            add("-mat_type aijcusparse -vec_type cuda");
        if (settings_.precision != Precision::float64)
            warn("PETSc's precision is fixed when it is built.");
    }

    static constexpr const char* rowOrder = "PETSc sweeps in the rows' own order, not by colour.";

    const Problem& problem_;
    const Run& run_;
    SolveSettings settings_;
    std::vector<std::string> options_, differences_;
    bool factorises_ = false;
};

} // namespace

PetscOptions petscOptions(const Problem& problem, const Run& run) {
    return Translation(problem, run).result();
}

} // namespace residua
