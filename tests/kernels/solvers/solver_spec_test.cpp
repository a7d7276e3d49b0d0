#include "tests/support/devices.hpp"
#include "tests/support/systems.hpp"

#include <gmock/gmock.h>

namespace residua {
namespace {

using namespace test;

TEST(SolverText, EachSolverHasOneText) {
    const std::pair<const char*, const char*> forms[] = {
        {"cg+amg", "cg+amg"},
        {"cg(preconditioner=amg())", "cg+amg"},
        {"pqmrcgstab", "qmrcgstab+jacobi"},
        {"pqmrcgstab+ilu", "qmrcgstab+ilu"},
        {"gmres(restart=30)+ssor(omega=1.0)", "gmres+ssor"},
        {"rb-sor(omega=1)", "rb-sor(omega=1)"},
        {"qmrcgstab(kernel=no-merging,kernel=no-packing)", "qmrcgstab(kernel=no-packing,kernel=no-merging)"},
        {" gmres( restart = 0.5e+2 ) + amg(smoother=ssor(omega=1.20), sweeps=1) ",
         "gmres(restart=50)+amg(sweeps=1,smoother=ssor(omega=1.2))"}};
    for (const auto& [typed, text] : forms) {
        EXPECT_EQ(SolverSpec(typed).text(), text);
        EXPECT_TRUE(SolverSpec(typed) == SolverSpec(text)) << typed;
    }
    EXPECT_FALSE(SolverSpec("jacobi") == SolverSpec::parse("jacobi", preconditioners()));
}

TEST(SolverText, AWrongOneSaysWhatIsWrong) {
    std::string endless = "cg+";
    for (int depth = 0; depth < 100'000; ++depth)
        endless += "amg(smoother=";
    const std::pair<std::string, const char*> slips[] = {{"", "no method ''"},
                                                         {"gmres(restrat=5)", "Did you mean 'restart'?"},
                                                         {"gmres(restart=5.5)", "whole number from 1 to 1000"},
                                                         {"gmres(restart=many)", "must be a number"},
                                                         {"gmres(restart=5,restart=6)", "one restart at a time"},
                                                         {"gmres(restart)", "'=' should follow 'gmres(restart'"},
                                                         {"gmres(restart=5", "')' should follow"},
                                                         {"gmres)", "the end should follow"},
                                                         {"jacobi(omega=nan)", "between 0 and 2"},
                                                         {"gabp(damping=1)", "at least 0 and below 1"},
                                                         {"rb-sor(kernel=by-color)", "Did you mean 'by-colour'?"},
                                                         {"cg+jacobi(omega=1)", "It takes none."},
                                                         {"cg+amg(smoother=cg)", "no preconditioner 'cg'"},
                                                         {"cg(preconditioner=ilu)+amg", "one preconditioner at a time"},
                                                         {"jacobi+ilu", "takes no preconditioner"},
                                                         {endless, "at most 6 deep"}};
    for (const auto& slip : slips)
        EXPECT_THAT([&] { SolverSpec::parse(slip.first, methods()); },
                    testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(slip.second)));
}

TEST(SolverText, FlagsReachEveryNodeThatTakesThem) {
    const SolverSpec flags = "auto(omega=1.5,restart=9,kernel=natural,kernel=no-merging)";
    EXPECT_EQ(SolverSpec("gmres+amg(smoother=ssor)").inheriting(flags).text(),
              "gmres(restart=9)+amg(smoother=ssor(omega=1.5))");
    EXPECT_EQ(SolverSpec("bicgstab").inheriting(flags).text(), "bicgstab(kernel=no-merging)");
    EXPECT_EQ(SolverSpec("jacobi(omega=1)").inheriting(flags).text(), "jacobi");
    EXPECT_EQ(SolverSpec("jacobi(omega=1)").inheriting(flags, SolverSpec::Keep::theirs).text(), "jacobi(omega=1.5)");
}

using Nested = OnEachDevice;
RUN_ON_EACH_DEVICE(Nested);

TEST_P(Nested, MultigridKeepsItsRateWithAChildAsItsSmoother) {
    // A smoother alone would take four times the iterations on a grid that is four times as wide.
    for (const char* smoother : {"ssor", "ilu", "amg(sweeps=1)"})
        for (const Precision precision : {Precision::float64, Precision::mixed}) {
            const SolverSpec solver = "cg+amg(sweeps=1,smoother=" + std::string(smoother) + ")";
            const Solved small = solve(gridSystem({32, 32, 1}), solver, GetParam(), {.precision = precision});
            const Solved large = solve(gridSystem({128, 128, 1}), solver, GetParam(), {.precision = precision});
            EXPECT_EQ(large.outcome.verdict, Verdict::converged) << smoother;
            EXPECT_LT(large.iterations, 2 * small.iterations) << smoother;
        }
}

TEST_P(Nested, TheParametersOfChildrenAndGrandchildrenCount) {
    const LinearSystem system = gridSystem({64, 64, 1});
    const auto iterationsOf = [&](const char* solver) { return solve(system, solver, GetParam()).iterations; };
    EXPECT_GT(iterationsOf("cg+amg(sweeps=1)"), iterationsOf("cg+amg(sweeps=5)"));
    EXPECT_GT(iterationsOf("cg+amg(sweeps=1,smoother=ssor)"), iterationsOf("cg+amg(sweeps=5,smoother=ssor)"));
    EXPECT_GT(iterationsOf("cg+amg(smoother=ssor(omega=0.1))"), iterationsOf("cg+amg(smoother=ssor)"));
    EXPECT_TRUE(solve(system, "cg+amg(sweeps=2)", GetParam()).x == solve(system, "cg+amg", GetParam()).x);
}

TEST_P(Nested, AnExactSmootherSolvesInOneStep) {
    // ILU(0) drops nothing from blocks of two.
    std::vector<Matrix::Entry> entries;
    for (Index row = 0; row < 1000; ++row)
        entries.insert(entries.end(), {{row, row, 1.01 + row % 7}, {row, row ^ 1, -1}});
    const LinearSystem system = systemOf(Matrix::fromEntries(1000, 1000, entries));
    EXPECT_EQ(solve(system, "cg+amg(smoother=ilu)", GetParam()).iterations, 1);
    EXPECT_GT(solve(system, "cg+amg", GetParam()).iterations, 1);
}

} // namespace
} // namespace residua
