#include "kernels/solvers/schema.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

/// Calls the function that a type's file defines. Declaring it here leaves the row as a type's only mention.
#define RESIDUA_FACTORY(function)                                                                                      \
    [] {                                                                                                               \
        extern Factory function();                                                                                     \
        return function();                                                                                             \
    }()

namespace residua {
namespace {

using enum SolverParameter::Kind;

SolverParameter omega(std::string_view usual, std::string_view petsc = {}) {
    return {.name = "omega",
            .title = "Relaxation ω",
            .help = "The weight of each update",
            .usual = usual,
            .most = 2,
            .mark = "ω {}",
            .flagValue = "W",
            .petsc = petsc};
}

SolverParameter restart(std::string_view usual) {
    return {.name = "restart",
            .title = "Restart",
            .help = "The iterations in each cycle",
            .kind = count,
            .usual = usual,
            .least = 1,
            .most = 1000,
            .mark = "restart {}",
            .flagValue = "N",
            .petsc = "-ksp_gmres_restart {}"};
}

SolverParameter damping() {
    return {.name = "damping",
            .title = "Damping",
            .help = "The share of its old value that a message keeps",
            .usual = "0",
            .most = 1,
            .includesLeast = true,
            .mark = "damped {}",
            .flagValue = "D"};
}

SolverParameter kernels(SolverParameter::Kind kind, std::vector<ParameterChoice> choices) {
    return {.name = kernelParameter,
            .title = "Kernel",
            .help = "Another way to compute the same iterates",
            .kind = kind,
            .choices = std::move(choices),
            .flagValue = "NAME"};
}

SolverParameter sorKernels() {
    return kernels(
        oneOf,
        {{"by-colour", "each colour stored contiguously (the default on small 3D grids)"},
         {"by-colour-shared", "by colour, with neighbours staged in shared memory"},
         {"by-colour-texture", "by colour, with neighbours read through a texture"},
         {"natural", "both colours interleaved, in the grid's own order"},
         {"natural-shared", "interleaved, with neighbours staged in shared memory"},
         {"blocked", "by colour, with several sweeps for each trip to memory (the default on all other grids)"}});
}

SolverParameter qmrKernels() {
    return kernels(anyOf, {{"no-packing", "compressed rows, a thread each, instead of sliced ELLPACK"},
                           {"no-texture", "ordinary loads of the vector instead of the read-only data path"},
                           {"no-merging", "a kernel for each vector operation and each dot product"}});
}

constexpr SolverSlot preconditioner{.name = preconditionerSlot,
                                    .title = "Preconditioner",
                                    .help = "An approximate inverse that is applied in every iteration",
                                    .whenEmpty = "None",
                                    .family = preconditioners,
                                    .petscWhenEmpty = "-pc_type none"};

// What several rows share.

constexpr Publication jacobisPaper{
    "Jacobi", "C. G. J. Jacobi. Ueber eine neue Auflösungsart der bei der Methode der kleinsten Quadrate "
              "vorkommenden lineären Gleichungen. Astronomische Nachrichten 22, 297–306, 1845."};
constexpr Publication saadsBook{"Gauss-Seidel and SSOR",
                                "Y. Saad. Iterative Methods for Sparse Linear Systems, 2nd edition. SIAM, 2003."};
constexpr Publication redBlackPaper{
    "Red/black SOR", "E. Konstantinidis and Y. Cotronis. Accelerating the red/black SOR method using GPUs with "
                     "CUDA. Parallel Processing and Applied Mathematics (PPAM), 2011."};
constexpr Publication gabpPaper{
    "GaBP", "O. Shental, P. H. Siegel, J. K. Wolf, D. Bickson and D. Dolev. Gaussian belief propagation solver for "
            "systems of linear equations. IEEE International Symposium on Information Theory, 1863–1867, 2008."};
constexpr Publication bicgstabPaper{
    "BiCGSTAB",
    "H. A. van der Vorst. Bi-CGSTAB: a fast and smoothly converging variant of Bi-CG for the solution of "
    "nonsymmetric linear systems. SIAM Journal on Scientific and Statistical Computing 13(2), 631–644, 1992."};

constexpr Publication cholmodPaper{
    "CHOLMOD", "Y. Chen, T. A. Davis, W. W. Hager and S. Rajamanickam. Algorithm 887: CHOLMOD, supernodal sparse "
               "Cholesky factorization and update/downdate. ACM Transactions on Mathematical Software 35(3), 2008."};
constexpr Publication umfpackPaper{"UMFPACK",
                                   "T. A. Davis. Algorithm 832: UMFPACK V4.3, an unsymmetric-pattern multifrontal "
                                   "method. ACM Transactions on Mathematical Software 30(2), 196–199, 2004."};
constexpr std::string_view petscSorOmega = "-pc_sor_omega {}";
/// For a method that PETSc can stop only by the unpreconditioned residual. Where heavy rows fool that, `instead` is
/// taken.
constexpr std::string_view noChoiceOfNorm;
// With its inodes, PETSc would sweep over blocks of like rows, and refuse any ω but 1.
constexpr std::string_view petscSsor = "-pc_type sor -pc_sor_local_symmetric -mat_no_inode";
constexpr std::string_view petscPivoting =
    "PETSc's own LU does not pivot. On several processes, take the solver type mumps.";
constexpr PetscForm petscSweeps{"-ksp_type richardson -pc_type sor -pc_sor_local_forward -mat_no_inode -ksp_monitor",
                                "Without a monitor, PETSc would sweep to the limit and never look at the residual. "
                                "It always sweeps in the rows' own order."};

/// Adds a parameter that has a flag to those of `auto`, or widens the one of that name to take its values too.
void gather(std::vector<SolverParameter>& gathered, const SolverParameter& parameter) {
    auto same = std::ranges::find(gathered, parameter.name, &SolverParameter::name);
    if (same == gathered.end()) {
        same = gathered.insert(same, parameter);
        same->petsc = {};
    }
    if (parameter.usual != same->usual)
        same->usual = {};
    if (parameter.kind == anyOf)
        same->kind = anyOf;
    for (const ParameterChoice& choice : parameter.choices)
        if (same->choice(choice.name) == nullptr)
            same->choices.push_back(choice);
}

SolverFamily withAuto(std::vector<SolverType> types) {
    SolverType automatic{.name = "auto",
                         .title = "Auto",
                         .help = "picks the method and the device, and falls back if its choice fails",
                         .traits = {.automatic = true},
                         .petsc = {"", "PETSc has no counterpart of auto: it does not choose a method."},
                         .style = RunStyle{RunStyle::ink, Dash::dotted}};
    for (const std::vector<SolverType>* family : {&std::as_const(types), &preconditioners().types})
        for (const SolverType& type : *family)
            for (const SolverParameter& parameter : type.parameters)
                if (!parameter.flagValue.empty())
                    gather(automatic.parameters, parameter);
    types.insert(types.begin(), std::move(automatic));
    return {"method", std::move(types)};
}

} // namespace

// The tables are static, and not in the unnamed namespace, so that RESIDUA_FACTORY declares functions of other files.

static std::vector<SolverType> stationaryMethods() {
    return {
        {.name = "jacobi",
         .title = "Jacobi",
         .help = "plain or weighted; streams a matrix that does not fit on the GPU",
         .traits = {.needsDiagonal = true, .streams = true},
         .parameters = {omega("1", "-ksp_richardson_scale {}")},
         .make = RESIDUA_FACTORY(jacobiFactory),
         .papers = {jacobisPaper,
                    {"Jacobi beyond the GPU's memory", "Llano-Ríos and others, 2018.", Publication::ifStreamed}},
         .petsc = {"-ksp_type richardson -pc_type jacobi"},
         .style = RunStyle{2}},
        {.name = "gauss-seidel",
         .title = "Gauss-Seidel",
         .help = "by colour, or the serial textbook sweep",
         .traits = {.needsDiagonal = true},
         .parameters = {{.name = "order",
                         .title = "Order",
                         .help = "The order of a sweep",
                         .kind = oneOf,
                         .usual = "colour",
                         .choices = {{"colour", "all unknowns of one colour at once", "By colour"},
                                     {"natural", "the serial textbook sweep, on the CPU", "Natural", true}},
                         .mark = "{} order",
                         .flagValue = "colour|natural"},
                        sorKernels()},
         .make = RESIDUA_FACTORY(gaussSeidelFactory),
         .papers = {saadsBook, {redBlackPaper.topic, redBlackPaper.citation, Publication::onGpu}},
         .petsc = petscSweeps,
         .style = RunStyle{3, Dash::dashed}},
        {.name = "rb-sor",
         .title = "SOR",
         .help = "red/black over-relaxation on a grid, multicolour on any other matrix",
         .traits = {.needsDiagonal = true},
         .parameters = {omega("", petscSorOmega), sorKernels()},
         .make = RESIDUA_FACTORY(sorFactory),
         .papers = {{"SOR", "D. Young. Iterative methods for solving partial difference equations of elliptic type. "
                            "Transactions of the American Mathematical Society 76(1), 92–111, 1954."},
                    redBlackPaper},
         .petsc = petscSweeps,
         .style = RunStyle{3}},
        {.name = "gabp",
         .title = "GaBP",
         .help = "Gaussian belief propagation, colour by colour",
         .traits = {.needsDiagonal = true},
         .parameters = {omega("1"), damping()},
         .make = RESIDUA_FACTORY(gabpFactory),
         .papers = {gabpPaper},
         .petsc = {petscSweeps.options,
                   "Without a monitor, PETSc would sweep to the limit and never look at the residual. PETSc has no "
                   "belief propagation; these plain sweeps usually take twice as many iterations."},
         .style = RunStyle{4}},
        {.name = "gabp-sync",
         .title = "GaBP sync",
         .help = "Gaussian belief propagation, all messages at once",
         .traits = {.needsDiagonal = true},
         .parameters = {omega("1"), damping()},
         .make = RESIDUA_FACTORY(gabpSyncFactory),
         .papers = {gabpPaper},
         .petsc = {"-ksp_type richardson -pc_type jacobi",
                   "PETSc has no belief propagation; these plain sweeps usually take twice as many iterations."},
         .style = RunStyle{4, Dash::dashed}},
    };
}

static std::vector<SolverType> krylovMethods() {
    return {
        {.name = "cg",
         .title = "CG",
         .help = "conjugate gradients, for symmetric positive definite matrices",
         .traits = {.krylov = true, .needsSymmetry = true},
         .childSlots = {preconditioner},
         .make = RESIDUA_FACTORY(cgFactory),
         .papers = {{"CG", "M. R. Hestenes and E. Stiefel. Methods of conjugate gradients for solving linear systems. "
                           "Journal of Research of the National Bureau of Standards 49(6), 409–436, 1952."}},
         .petsc = {"-ksp_type cg"},
         .style = RunStyle{0}},
        {.name = "minres",
         .title = "MINRES",
         .help = "the least residual, for symmetric matrices that need not be definite",
         .traits = {.krylov = true, .needsSymmetry = true, .allowsIndefinite = true},
         .childSlots = {preconditioner},
         .make = RESIDUA_FACTORY(minresFactory),
         .papers = {{"MINRES", "C. C. Paige and M. A. Saunders. Solution of sparse indefinite systems of linear "
                               "equations. SIAM Journal on Numerical Analysis 12(4), 617–629, 1975."}},
         .petsc = {.options = "-ksp_type minres",
                   .differences = "PETSc's MINRES can stop only by the preconditioned residual.",
                   .norm = "preconditioned"},
         .style = RunStyle{2, Dash::dashed}},
        {.name = "bicgstab",
         .title = "BiCGSTAB",
         .help = "for any matrix; fast, with a jagged curve",
         .traits = {.krylov = true},
         .parameters = {qmrKernels()},
         .childSlots = {preconditioner},
         .make = RESIDUA_FACTORY(bicgstabFactory),
         .papers = {bicgstabPaper},
         .petsc = {"-ksp_type bcgs"},
         .style = RunStyle{5}},
        {.name = "qmrcgstab",
         .title = "QMRCGSTAB",
         .help = "BiCGSTAB's speed with a smooth curve; pqmrcgstab is qmrcgstab+jacobi",
         .traits = {.krylov = true, .boundsResidual = true},
         .parameters = {qmrKernels()},
         .childSlots = {preconditioner},
         .make = RESIDUA_FACTORY(qmrcgstabFactory),
         .papers = {bicgstabPaper,
                    {"QMRCGSTAB",
                     "T. F. Chan, E. Gallopoulos, V. Simoncini, T. Szeto and C. H. Tong. A quasi-minimal "
                     "residual variant of the Bi-CGSTAB algorithm for nonsymmetric systems. SIAM Journal on "
                     "Scientific Computing 15(2), 338–347, 1994."},
                    {"QMRCGSTAB on a GPU", "Yang and others, 2009.", Publication::onGpu}},
         .petsc = {.options = "-ksp_type qmrcgs", .instead = "-ksp_type bcgs", .norm = noChoiceOfNorm},
         .style = RunStyle{1},
         .shorthand = {"pqmrcgstab", "jacobi"}},
        {.name = "gmres",
         .title = "GMRES",
         .help = "restarted; for any matrix, with a residual that never rises",
         .traits = {.krylov = true, .cycles = true},
         .parameters = {restart("30")},
         .childSlots = {preconditioner},
         .make = RESIDUA_FACTORY(gmresFactory),
         .papers = {{"GMRES", "Y. Saad and M. H. Schultz. GMRES: a generalized minimal residual algorithm for solving "
                              "nonsymmetric linear systems. SIAM Journal on Scientific and Statistical Computing 7(3), "
                              "856–869, 1986."}},
         .petsc = {"-ksp_type gmres"},
         .style = RunStyle{RunStyle::ink}},
        {.name = "fgmres",
         .title = "FGMRES",
         .help = "flexible GMRES: twice the memory, for a preconditioner that varies or is dear",
         .traits = {.krylov = true, .cycles = true, .flexible = true},
         .parameters = {restart("100")},
         .childSlots = {preconditioner},
         .make = RESIDUA_FACTORY(fgmresFactory),
         .papers = {{"FGMRES", "Y. Saad. A flexible inner-outer preconditioned GMRES algorithm. SIAM Journal on "
                               "Scientific Computing 14(2), 461–469, 1993."}},
         .petsc = {.options = "-ksp_type fgmres -ksp_gmres_restart 100",
                   .instead = "-ksp_type gmres -ksp_gmres_restart 100",
                   .norm = noChoiceOfNorm},
         .style = RunStyle{1, Dash::dashed}},
    };
}

static std::vector<SolverType> directMethods() {
    return {
        {.name = "direct",
         .title = "Direct",
         .help = "Cholesky's factors if the matrix is definite and otherwise LU, on the CPU",
         .traits = {.direct = true},
         .papers = {cholmodPaper, umfpackPaper},
         .petsc = {"-ksp_type preonly -pc_type lu -pc_factor_mat_solver_type umfpack",
                   "For a definite matrix, -pc_type cholesky with the solver type cholmod is twice as fast."},
         .style = RunStyle{RunStyle::ink, Dash::dashDot}},
        {.name = "sparse-lu",
         .title = "Sparse LU",
         .help = "LU factors whatever the matrix, on the CPU",
         .traits = {.direct = true, .byLu = true},
         .papers = {umfpackPaper},
         .petsc = {"-ksp_type preonly -pc_type lu -pc_factor_mat_solver_type umfpack", petscPivoting},
         .style = RunStyle{RunStyle::ink, Dash::dotted}},
    };
}

static std::vector<SolverType> preconditionerTypes() {
    return {
        {.name = "jacobi",
         .title = "Jacobi",
         .help = "the diagonal",
         .traits = {.needsDiagonal = true, .isDiagonal = true},
         .make = RESIDUA_FACTORY(jacobiPreconditionerFactory),
         .papers = {jacobisPaper},
         .petsc = {.options = "-pc_type jacobi",
                   .under = &SolverTraits::allowsIndefinite,
                   .instead = "-pc_type jacobi -pc_jacobi_abs"},
         .style = RunStyle{}},
        {.name = "ssor",
         .title = "SSOR",
         .help = "a multicolour sweep forwards and back",
         .traits = {.needsDiagonal = true},
         .parameters = {omega("1", petscSorOmega)},
         .make = RESIDUA_FACTORY(ssorFactory),
         .papers = {saadsBook},
         .petsc = {petscSsor, "PETSc sweeps in the rows' own order, not by colour."},
         .style = RunStyle{.dash = Dash::dotted}},
        {.name = "ilu",
         .title = "ILU",
         .help = "incomplete LU; multicolour and with no fill unless you ask",
         .traits = {.needsDiagonal = true},
         .parameters = {{.name = "fill",
                         .title = "Fill",
                         .help = "The levels of fill that are kept",
                         .kind = count,
                         .usual = "0",
                         .least = 0,
                         .most = 20,
                         .mark = "fill {}",
                         .petsc = "-pc_factor_levels {}"},
                        {.name = "ordering",
                         .title = "Order",
                         .help = "The order of elimination",
                         .kind = oneOf,
                         .usual = "colour",
                         .choices = {{"colour", "all unknowns of one colour at once", "By colour"},
                                     {"natural", "the matrix's own: fewer iterations, and less at once", "Natural"}},
                         .mark = "{} order"}},
         .make = RESIDUA_FACTORY(iluFactory),
         .papers = {{"ILU",
                     "J. A. Meijerink and H. A. van der Vorst. An iterative solution method for linear systems of "
                     "which the coefficient matrix is a symmetric M-matrix. Mathematics of Computation 31(137), "
                     "148–162, 1977."}},
         .petsc = {.options = "-pc_type ilu",
                   .differences = "PETSc factorises in the rows' own order, never by colour, which often takes fewer "
                                  "iterations. On several processes, put it inside -pc_type bjacobi.",
                   .under = &SolverTraits::needsSymmetry,
                   .instead = "-pc_type icc",
                   .whenReordered = "-pc_factor_mat_ordering_type rcm"},
         .style = RunStyle{.dash = Dash::dashDot}},
        {.name = "gabp",
         .title = "GaBP",
         .help = "three sweeps of belief propagation with frozen precisions",
         .traits = {.needsDiagonal = true},
         .make = RESIDUA_FACTORY(gabpPreconditionerFactory),
         .papers = {gabpPaper},
         .petsc = {petscSsor, "PETSc has no belief propagation; SSOR is the nearest."},
         .style = RunStyle{.dash = Dash::dashDotDot}},
    };
}

static std::vector<SolverType> multilevelPreconditioners() {
    return {
        {.name = "amg",
         .title = "AMG",
         .help = "a V-cycle of algebraic multigrid",
         .traits = {.needsDiagonal = true, .readsModes = true},
         .parameters = {{.name = "coarsening",
                         .title = "Coarsening",
                         .help = "How the next level is found (chosen by the couplings and the modes)",
                         .kind = oneOf,
                         .choices = {{"classical", "some points stay, and the others are interpolated", "Classical"},
                                     {"aggregation", "smoothed aggregation, which keeps every mode", "Aggregation"}}},
                        {.name = "strength",
                         .title = "Strength",
                         .help = "The share of a row's largest coupling from which one is strong",
                         .most = 1,
                         .mark = "strength {}",
                         .petsc = "-pc_gamg_threshold {}"},
                        {.name = "sweeps",
                         .title = "Sweeps",
                         .help = "The smoother's, before and after each coarse correction",
                         .kind = count,
                         .least = 1,
                         .most = 10,
                         .mark = "sweeps {}",
                         .petsc = "-mg_levels_ksp_max_it {}"}},
         .childSlots = {{.name = "smoother",
                         .title = "Smoother",
                         .help = "The preconditioner that damps the rough part of the error on each level",
                         .whenEmpty = "Chebyshev",
                         .family = preconditioners,
                         .petscPrefix = "mg_levels_",
                         .petscWhenFilled = "-mg_levels_ksp_type richardson"},
                        {.name = "coarse",
                         .title = "Coarse solver",
                         .help = "Takes over once a level has at most 5,000 unknowns",
                         .whenEmpty = "Dense inverse",
                         .family = preconditioners,
                         .petscPrefix = "mg_coarse_",
                         .petscWhenFilled = "-pc_gamg_coarse_eq_limit 5000"}},
         .make = RESIDUA_FACTORY(amgFactory),
         .papers = {{"AMG",
                     "P. Vaněk, J. Mandel and M. Brezina. Algebraic multigrid by smoothed aggregation for second "
                     "and fourth order elliptic problems. Computing 56(3), 179–196, 1996."},
                    {"Classical AMG",
                     "H. De Sterck, R. D. Falgout, J. W. Nolting and U. M. Yang. Distance-two interpolation for "
                     "parallel algebraic multigrid. Numerical Linear Algebra with Applications 15, 115–139, 2008."}},
         .petsc =
             {"-pc_type gamg -pc_gamg_type agg",
              "GAMG forms other aggregates and smooths in another way. For classical coarsening, take -pc_type hypre."},
         .style = RunStyle{.dash = Dash::dashed}},
    };
}

/// The others that have children, and the exact one.
static std::vector<SolverType> composedPreconditioners() {
    return {
        {.name = "schur",
         .title = "Schur",
         .help = "for saddle points: block triangular, or block diagonal under MINRES",
         .traits = {.splits = true},
         .parameters =
             {{.name = "approximation",
               .title = "Approximation",
               .help = "What stands for the Schur complement (chosen by the first block)",
               .kind = oneOf,
               .choices = {{"product", "B D⁻¹Bᵀ, as for Darcy flow", "Product"},
                           {"diagonal", "its diagonal, as for Stokes and Oseen flow", "Diagonal"},
                           {"augmented", "its diagonal, with constraints added to the first block", "Augmented"},
                           {"commutator", "the least-squares commutator, as for strong convection", "Commutator"}}}},
         .childSlots = {{.name = "primal",
                         .title = "First block",
                         .help = "The preconditioner of the first block",
                         .whenEmpty = "AMG or Jacobi",
                         .family = preconditioners,
                         .petscPrefix = "fieldsplit_0_",
                         .petscWhenEmpty = "-fieldsplit_0_pc_type gamg"},
                        {.name = "complement",
                         .title = "Complement",
                         .help = "The preconditioner of B D⁻¹Bᵀ",
                         .whenEmpty = "AMG or Jacobi",
                         .family = preconditioners,
                         .petscPrefix = "fieldsplit_1_",
                         .petscWhenEmpty = "-fieldsplit_1_pc_type jacobi"}},
         .make = RESIDUA_FACTORY(schurFactory),
         .papers = {{"Block preconditioners", "H. C. Elman, D. J. Silvester and A. J. Wathen. Finite Elements and Fast "
                                              "Iterative Solvers, 2nd edition. Oxford University Press, 2014."}},
         .petsc = {"-pc_type fieldsplit -pc_fieldsplit_detect_saddle_point -pc_fieldsplit_type schur "
                   "-pc_fieldsplit_schur_fact_type upper -pc_fieldsplit_schur_precondition selfp "
                   "-fieldsplit_0_ksp_type preonly -fieldsplit_1_ksp_type preonly",
                   "These options suit Stokes flow. For Darcy flow give the second block multigrid, and for the "
                   "commutator take -fieldsplit_1_pc_type lsc.",
                   &SolverTraits::allowsIndefinite,
                   "-pc_type fieldsplit -pc_fieldsplit_detect_saddle_point -pc_fieldsplit_type schur "
                   "-pc_fieldsplit_schur_fact_type diag -pc_fieldsplit_schur_precondition selfp "
                   "-fieldsplit_0_ksp_type preonly -fieldsplit_1_ksp_type preonly"},
         .style = RunStyle{1, Dash::dashDotDot}},
        {.name = "inner",
         .title = "Inner",
         .help = "a few iterations of another method; it needs fgmres",
         .traits = {.varies = true},
         .parameters = {{.name = "iterations",
                         .title = "Inner iterations",
                         .help = "The most that it takes",
                         .kind = count,
                         .usual = "5",
                         .least = 1,
                         .most = 200,
                         .mark = "{} its",
                         .petsc = "-ksp_ksp_max_it {}"},
                        {.name = "tolerance",
                         .title = "Inner tolerance",
                         .help = "The fall of the residual at which it stops",
                         .usual = "0.01",
                         .most = 1,
                         .mark = "to {}",
                         .petsc = "-ksp_ksp_rtol {}"}},
         .childSlots = {{.name = "method",
                         .title = "Inner method",
                         .help = "The method that is run",
                         .whenEmpty = "GMRES",
                         .family = methods,
                         .petscPrefix = "ksp_",
                         .petscWhenEmpty = "-ksp_pc_type none"}},
         .make = RESIDUA_FACTORY(innerSolveFactory),
         .papers = {saadsBook},
         .petsc = {"-pc_type ksp -ksp_ksp_max_it 5 -ksp_ksp_rtol 0.01"},
         .style = RunStyle{1, Dash::dotted}},
        {.name = "direct",
         .title = "Direct",
         .help = "the exact inverse, from factors on the CPU",
         .traits = {.direct = true},
         .make = RESIDUA_FACTORY(directFactory),
         .papers = {cholmodPaper, umfpackPaper},
         .petsc = {"-pc_type lu -pc_factor_mat_solver_type umfpack", petscPivoting},
         .style = RunStyle{1, Dash::dashDot}},
    };
}

const SolverFamily& methods() {
    static const SolverFamily family = [] {
        std::vector<SolverType> types;
        for (const auto table : {stationaryMethods, krylovMethods, directMethods})
            std::ranges::move(table(), std::back_inserter(types));
        return withAuto(std::move(types));
    }();
    return family;
}

const SolverFamily& preconditioners() {
    static const SolverFamily family = [] {
        std::vector<SolverType> types = preconditionerTypes();
        for (const auto table : {multilevelPreconditioners, composedPreconditioners})
            std::ranges::move(table(), std::back_inserter(types));
        return SolverFamily{"preconditioner", std::move(types)};
    }();
    return family;
}

const SolverType& foreignSolver() {
    static const SolverType type{.name = "foreign",
                                 .title = "Another solver",
                                 .traits = {.foreign = true},
                                 .style = RunStyle{RunStyle::ink, Dash::dashed}};
    return type;
}

} // namespace residua
