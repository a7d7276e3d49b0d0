#include "kernels/solvers/schema.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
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

constexpr std::string_view petscSorOmega = "-pc_sor_omega {} -mat_no_inode";
constexpr PetscForm petscSweeps{"-ksp_type richardson -pc_type sor -pc_sor_local_forward -ksp_monitor",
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

template <class Row>
const Row* rowNamed(const std::vector<Row>& rows, std::string_view name) {
    const auto row = std::ranges::find(rows, name, &Row::name);
    return row != rows.end() ? &*row : nullptr;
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
         .petsc = {"-ksp_type qmrcgs"},
         .style = RunStyle{1},
         .shorthand = {"pqmrcgstab", "jacobi"}},
        {.name = "gmres",
         .title = "GMRES",
         .help = "restarted; for any matrix, with a residual that never rises",
         .traits = {.krylov = true, .cycles = true},
         .parameters = {{.name = "restart",
                         .title = "Restart",
                         .help = "The iterations in each cycle",
                         .kind = count,
                         .usual = "30",
                         .least = 1,
                         .most = 1000,
                         .mark = "restart {}",
                         .flagValue = "N",
                         .petsc = "-ksp_gmres_restart {}"}},
         .childSlots = {preconditioner},
         .make = RESIDUA_FACTORY(gmresFactory),
         .papers = {{"GMRES", "Y. Saad and M. H. Schultz. GMRES: a generalized minimal residual algorithm for solving "
                              "nonsymmetric linear systems. SIAM Journal on Scientific and Statistical Computing 7(3), "
                              "856–869, 1986."}},
         .petsc = {"-ksp_type gmres"},
         .style = RunStyle{RunStyle::ink}},
    };
}

static std::vector<SolverType> directMethods() {
    return {
        {.name = "sparse-lu",
         .title = "Sparse LU",
         .help = "Eigen's direct solver, on the CPU; the last resort of auto",
         .traits = {.direct = true},
         .papers = {{"Sparse LU",
                     "J. W. Demmel, S. C. Eisenstat, J. R. Gilbert, X. S. Li and J. W. H. Liu. A supernodal "
                     "approach to sparse partial pivoting. SIAM Journal on Matrix Analysis and Applications "
                     "20(3), 720–755, 1999."}},
         .petsc = {"-ksp_type preonly -pc_type lu"},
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
         .petsc = {"-pc_type sor -pc_sor_local_symmetric", "PETSc sweeps in the rows' own order, not by colour."},
         .style = RunStyle{.dash = Dash::dotted}},
        {.name = "ilu",
         .title = "ILU",
         .help = "multicolour incomplete LU with no fill",
         .traits = {.needsDiagonal = true},
         .make = RESIDUA_FACTORY(iluFactory),
         .papers = {{"ILU",
                     "J. A. Meijerink and H. A. van der Vorst. An iterative solution method for linear systems of "
                     "which the coefficient matrix is a symmetric M-matrix. Mathematics of Computation 31(137), "
                     "148–162, 1977."}},
         .petsc = {.options = "-pc_type ilu",
                   .differences = "PETSc factorises in the rows' own order, not by colour, which often takes fewer "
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
         .petsc = {"-pc_type sor -pc_sor_local_symmetric", "PETSc has no belief propagation; SSOR is the nearest."},
         .style = RunStyle{.dash = Dash::dashDotDot}},
        {.name = "amg",
         .title = "AMG",
         .help = "a V-cycle of smoothed-aggregation multigrid",
         .traits = {.needsDiagonal = true, .readsModes = true},
         .parameters = {{.name = "sweeps",
                         .title = "Sweeps",
                         .help = "The smoother's, before and after each coarse correction (2, or 3 for elasticity)",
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
                         .petscWhenFilled = "-mg_levels_ksp_type richardson"}},
         .make = RESIDUA_FACTORY(amgFactory),
         .papers = {{"AMG",
                     "P. Vaněk, J. Mandel and M. Brezina. Algebraic multigrid by smoothed aggregation for second "
                     "and fourth order elliptic problems. Computing 56(3), 179–196, 1996."}},
         .petsc = {"-pc_type gamg -pc_gamg_type agg", "GAMG forms other aggregates and smooths in another way."},
         .style = RunStyle{.dash = Dash::dashed}},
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
    static const SolverFamily family{"preconditioner", preconditionerTypes()};
    return family;
}

const SolverType& foreignSolver() {
    static const SolverType type{.name = "foreign",
                                 .title = "Another solver",
                                 .traits = {.foreign = true},
                                 .style = RunStyle{RunStyle::ink, Dash::dashed}};
    return type;
}

bool SolverParameter::allows(double number) const {
    if (kind == count)
        return number >= least && number <= most && number == std::floor(number);
    return (includesLeast ? number >= least : number > least) && number < most;
}

std::string SolverParameter::range() const {
    return fmt::format(fmt::runtime(kind == count   ? "a whole number from {} to {}"
                                    : includesLeast ? "at least {} and below {}"
                                                    : "between {} and {}"),
                       least, most);
}

const ParameterChoice* SolverParameter::choice(std::string_view named) const {
    return rowNamed(choices, named);
}

const SolverParameter* SolverType::parameter(std::string_view named) const {
    return rowNamed(parameters, named);
}

const SolverType* SolverFamily::find(std::string_view name) const {
    return rowNamed(types, name);
}

} // namespace residua
