#include "kernels/solvers/methods.hpp"

#include "kernels/base/did_you_mean.hpp"
#include "kernels/solvers/factories.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <stdexcept>

namespace residua {
namespace {

constexpr KernelInfo sorKernels[] = {
    {"by-colour", "each colour stored contiguously (the default on small 3D grids)"},
    {"by-colour-shared", "by colour, with neighbours staged in shared memory"},
    {"by-colour-texture", "by colour, with neighbours read through a texture"},
    {"natural", "both colours interleaved, in the grid's own order"},
    {"natural-shared", "interleaved, with neighbours staged in shared memory"},
    {"blocked", "by colour, with several sweeps for each trip to memory (the default on all other grids)"},
};

constexpr KernelInfo qmrKernels[] = {
    {"no-packing", "compressed rows, a thread each, instead of sliced ELLPACK"},
    {"no-texture", "ordinary loads of the vector instead of the read-only data path"},
    {"no-merging", "a kernel for each vector operation and each dot product"},
};

template <class Info>
const Info& lookUp(std::span<const Info> table, std::string_view name, std::string_view kind) {
    const auto row = std::ranges::find(table, name, &Info::name);
    if (row == table.end())
        throw std::invalid_argument(fmt::format("There is no {} '{}'.{} Choose from: {}.", kind, name,
                                                didYouMean(name, table, &Info::name),
                                                fmt::join(table | std::views::transform(&Info::name), ", ")));
    return *row;
}

} // namespace

std::span<const MethodInfo> methods() {
    static const MethodInfo table[] = {
        {"auto", "Auto", "picks the method and the device, and falls back if its choice fails", {}, {}, {}},
        {"jacobi",
         "Jacobi",
         "plain or weighted; streams a matrix that does not fit on the GPU",
         {.needsDiagonal = true, .omega = true, .streams = true},
         {},
         jacobiFactory()},
        {"gauss-seidel",
         "Gauss-Seidel",
         "by colour, or the serial textbook sweep",
         {.needsDiagonal = true, .order = true},
         sorKernels,
         gaussSeidelFactory()},
        {"rb-sor",
         "SOR",
         "red/black over-relaxation on a grid, multicolour on any other matrix",
         {.needsDiagonal = true, .omega = true},
         sorKernels,
         sorFactory()},
        {"gabp",
         "GaBP",
         "Gaussian belief propagation, colour by colour",
         {.needsDiagonal = true, .omega = true, .damping = true},
         {},
         gabpFactory()},
        {"gabp-sync",
         "GaBP sync",
         "Gaussian belief propagation, all messages at once",
         {.needsDiagonal = true, .omega = true, .damping = true},
         {},
         gabpSyncFactory()},
        {"cg",
         "CG",
         "conjugate gradients, for symmetric positive definite matrices",
         {.krylov = true, .needsSymmetry = true},
         {},
         cgFactory()},
        {"bicgstab",
         "BiCGSTAB",
         "for any matrix; fast, with a jagged curve",
         {.krylov = true, .kernelsCombine = true},
         qmrKernels,
         bicgstabFactory()},
        {"qmrcgstab",
         "QMRCGSTAB",
         "BiCGSTAB's speed with a smooth curve; pqmrcgstab is qmrcgstab+jacobi",
         {.krylov = true, .kernelsCombine = true},
         qmrKernels,
         qmrcgstabFactory()},
        {"gmres",
         "GMRES",
         "restarted; for any matrix, with a residual that never rises",
         {.krylov = true, .restart = true},
         {},
         gmresFactory()},
        {"sparse-lu", "Sparse LU", "Eigen's direct solver, on the CPU; the last resort of auto", {}, {}, {}},
    };
    return table;
}

std::span<const PreconditionerInfo> preconditioners() {
    static const PreconditionerInfo table[] = {
        {.name = "jacobi",
         .title = "Jacobi",
         .summary = "the diagonal",
         .make = jacobiPreconditionerFactory(),
         .anyNumbering = true},
        {"ssor", "SSOR", "a multicolour sweep forwards and back", ssorFactory(), true},
        {"ilu", "ILU", "multicolour incomplete LU with no fill", iluFactory()},
        {"gabp", "GaBP", "three sweeps of belief propagation with frozen precisions", gabpPreconditionerFactory()},
        {"amg", "AMG", "a V-cycle of smoothed-aggregation multigrid", amgFactory()},
    };
    return table;
}

Method Method::parse(std::string_view name) {
    const std::size_t plus = name.find('+');
    std::string_view base = name.substr(0, plus);
    std::string_view preconditioner = plus == std::string_view::npos ? "" : name.substr(plus + 1);
    if (base == "pqmrcgstab") {
        base = "qmrcgstab";
        preconditioner = plus == std::string_view::npos ? "jacobi" : preconditioner;
    }
    Method method{&lookUp(methods(), base, "method")};
    if (plus != std::string_view::npos && !method.info->traits.krylov)
        throw std::invalid_argument(fmt::format("{} takes no preconditioner; only the Krylov methods do.", base));
    if (plus != std::string_view::npos || !preconditioner.empty())
        method.preconditioner = &lookUp(preconditioners(), preconditioner, "preconditioner");
    return method;
}

std::string Method::name() const {
    return preconditioner != nullptr ? fmt::format("{}+{}", info->name, preconditioner->name) : std::string(info->name);
}

MethodTraits Method::traits() const {
    MethodTraits both = info->traits;
    both.omega = both.omega || (preconditioner != nullptr && preconditioner->omega);
    return both;
}

std::string Method::title() const {
    return preconditioner != nullptr ? fmt::format("{}+{}", info->title, preconditioner->title)
                                     : std::string(info->title);
}

} // namespace residua
