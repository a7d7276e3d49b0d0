#include "engine/petsc/large_system.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/builtin/builtins.hpp"
#include "engine/model/thinning.hpp"
#include "engine/petsc/binary_files.hpp"
#include "engine/report/run_text.hpp"
#include "engine/study/origin.hpp"

#include <fmt/format.h>

#include <cmath>

namespace residua::petsc {
namespace {

/// A built-in system as the driver makes it.
struct Formula {
    int dim = 0; ///< 0 for the dense one
    double side = 0, peclet = 0;
    bool holdsTop = false;
};

std::optional<Formula> formulaOf(const std::string& source) {
    const std::optional<BuiltinCall> call = parseBuiltin(source);
    if (!call || !isOneOf(call->row->name, "poisson2d poisson3d laplace2d convdiff2d dense"))
        return std::nullopt;
    const std::string_view name = call->row->name;
    return Formula{name == "dense"       ? 0
                   : name == "poisson3d" ? 3
                                         : 2,
                   call->arguments[0], call->arguments.size() > 1 ? call->arguments[1] : 0, name == "laplace2d"};
}

constexpr std::int64_t cellsIn2d = 384, cellsIn3d = 48;

Thinning ofRows(std::int64_t rows, std::int64_t entries) {
    const auto side = std::min(cellsIn2d, static_cast<std::int64_t>(std::sqrt(static_cast<double>(rows))));
    return {{rows, 1, 1}, side * side, entries};
}

Thinning ofFormula(const std::string& source, const Formula& formula) {
    constexpr double mostUnknowns = 1e13;
    if (std::pow(formula.side, formula.dim > 0 ? formula.dim : 2) > mostUnknowns)
        throw InputError(source, "the limit is 10¹³ unknowns, or entries of a dense matrix");
    const auto n = static_cast<std::int64_t>(formula.side);
    if (formula.dim == 0)
        return ofRows(n, n * n);
    Thinning thinning{{n, n, formula.dim == 3 ? n : 1}, formula.dim == 3 ? cellsIn3d : cellsIn2d};
    thinning.entries = thinning.unknowns() + std::int64_t{2} * formula.dim * (thinning.unknowns() / n) * (n - 1);
    return thinning;
}

constexpr std::array<std::pair<const char*, std::string ProblemSetup::*>, 4> vectorFiles{
    {{"rhs", &ProblemSetup::rhs},
     {"start", &ProblemSetup::start},
     {"fields", &ProblemSetup::fields},
     {"modes", &ProblemSetup::modes}}};

bool namesFile(const ProblemSetup& setup, std::string ProblemSetup::* member) {
    return !(setup.*member).empty() && (member != &ProblemSetup::rhs || setup.rhs != "ones");
}

/// Empty if the ranks can do all that the set-up asks.
std::string obstacleIn(const ProblemSetup& setup) {
    ProblemSetup rest = setup;
    for (const auto& [option, member] : vectorFiles) {
        if (namesFile(setup, member) && !isBinaryVector(setup.*member))
            return fmt::format("{} must be a PETSc binary vector", setup.*member);
        (rest.*member).clear();
    }
    rest.blockSize = 0;
    rest.layOutMatrix = false;
    return rest == ProblemSetup() ? "" : "only --rhs, --x0, --fields, --modes and --block-size apply";
}

Problem problemWith(const Thinning& thinning, const std::string& source, const ProblemSetup& setup) {
    const bool isGrid = thinning.shape[1] > 1;
    const auto cells = static_cast<Index>(thinning.cells());
    const auto along = [&](std::size_t axis) { return static_cast<Index>(thinning.cellsAlong(axis)); };
    const auto side = static_cast<Index>(std::lround(std::sqrt(cells)));
    const auto empty = std::make_shared<const Matrix>(Matrix{cells, cells, std::vector<Index>(cells + 1), {}, {}});
    Problem problem{.setup = setup, .lacksMatrix = true};
    problem.input = std::make_shared<const Input>(
        Input{.source = source,
              .name = std::string(baseName(source)),
              .matrix = empty,
              .grid = isGrid ? GridShape{along(0), along(1), along(2)} : GridShape{side, side, 1}});
    problem.system = LinearSystem{.matrix = empty, .rhs = std::vector<double>(cells)};
    problem.thinning = std::make_shared<const Thinning>(thinning);
    problem.findings = {{"distributed", Severity::note,
                         fmt::format("Only PETSc's ranks hold this system, so it has not been examined. Its fields are "
                                     "thinned to {} cells, each with the largest residual and the mean solution of {}.",
                                     formatCount(cells), isGrid ? "a box of the grid" : "some rows, line by line")}};
    return problem;
}

} // namespace

std::optional<Study> distributedStudy(const std::string& source, const LoadOptions& load, const ProblemSetup& setup,
                                      Distribution distribution) {
    constexpr std::int64_t largeRows = 2'000'000, largeEntries = 50'000'000;
    if (distribution == Distribution::never)
        return std::nullopt;
    const std::optional<Formula> formula = formulaOf(source);
    const bool isPlainFile =
        !formula && load.member.empty() && (load.as.empty() || load.as == "petsc" || load.as == "petsc-general");
    const auto heading = isPlainFile ? sparseHeadingOf(source) : std::nullopt;
    const std::string obstacle = formula || heading
                                     ? obstacleIn(setup)
                                     : "it must be a built-in system, or a square, sparse PETSc binary matrix";
    if (!obstacle.empty() && distribution == Distribution::always)
        throw InputError(source, "for the ranks to read it themselves, " + obstacle);
    if (!obstacle.empty())
        return std::nullopt;
    Thinning thinning = formula ? ofFormula(source, *formula) : ofRows(heading->rows, heading->entries);
    if (distribution == Distribution::ifLarge && thinning.unknowns() <= largeRows && thinning.entries <= largeEntries)
        return std::nullopt;
    thinning.isWholeTriangle = load.as == "petsc-general";
    Problem problem = problemWith(thinning, source, setup);
    problem.facts.symmetric = formula && formula->dim > 0 && formula->peclet == 0;
    if (heading && hasZeroDiagonalAtAnEnd(source))
        problem.findings.push_back({"saddle-point", Severity::warning,
                                    "Its first or last rows have zeros on the diagonal, as a saddle point has.",
                                    "Use a field split, or MUMPS."});
    return Study{{.problem = std::make_shared<const Problem>(std::move(problem)),
                  .origin = std::make_shared<const Origin>(Origin{load})}};
}

SystemArguments distributedArguments(const Problem& problem) {
    const Thinning& thinning = *problem.thinning;
    const ProblemSetup& setup = problem.setup;
    const std::string& source = problem.input->source;
    SystemArguments arguments{{"-residua_picture", std::to_string(thinning.mostCells), "-residua_block_size",
                               std::to_string(std::max(1, setup.blockSize))}};
    std::vector<std::string>& words = arguments.words;
    if (const auto formula = formulaOf(source)) {
        words.insert(words.end(),
                     {"-residua_dim", std::to_string(formula->dim), "-residua_side",
                      fmt::format("{:.0f}", formula->side), "-residua_peclet", fmt::to_string(formula->peclet)});
        if (formula->holdsTop && setup.rhs.empty())
            words.emplace_back("-residua_top");
    } else {
        arguments.files.emplace_back("matrix", source);
    }
    if (!setup.rhs.empty())
        words.emplace_back("-residua_ones");
    if (thinning.isWholeTriangle)
        words.emplace_back("-residua_general");
    for (const auto& [option, member] : vectorFiles)
        if (namesFile(setup, member))
            arguments.files.emplace_back(option, setup.*member);
    if (thinning.wasSaved && !arguments.files.empty())
        throw InputError("The study does not hold this system's files. Open the input itself to solve it again.");
    return arguments;
}

} // namespace residua::petsc
