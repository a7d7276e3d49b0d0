// Other programs' histories, by --curve.

#include "tests/app/cli/script.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace residua::test {
namespace {

using testing::HasSubstr;

class Curves : public Script {
protected:
    /// The rows of the exported history that follow those of the one run of ours.
    std::string imported(const std::string& content, const std::string& flag = "--curve X=h") const {
        scratch.write("h", content);
        const Result result = shell("residua solve poisson2d:1 -m cg " + flag + " -o out.csv");
        EXPECT_EQ(result.code, 0) << content << result.errors;
        const std::string all = file("out.csv");
        return all.substr(std::min(all.find("\n2,") + 1, all.size()));
    }
    void expectRefused(const std::string& content, const std::string& words) const {
        scratch.write("h", content);
        expectRefusal("residua solve poisson2d:1 --curve X=h", 2, words);
    }
};

TEST_F(Curves, ATableInAnyOfItsUsualFormsGivesTheSameRun) {
    for (const char* content :
         {"8\n2\n1\n", "residual\n1\n0.25\n0.125\n", "0 8\n1 2\n2 1\n", "# it norm\n0 8\n1 2\n2 1\n",
          "\xef\xbb\xbfIteration;Residual\r\n0;1\r\n\r\n1;0,25\r\n2;0,125\r\n", ",resnorm\n0,8\n1,2\n2,1\n",
          "My solver\niter,alpha,relres\n0,7,1\n1,7,0.25\n2,7,0.125\n", "8,2,1\n",
          "\"\",\"x\"\n\"1\",8\n\"2\",2\n\"3\",1\n", "Residuum\n8,00E+00\n2,00E+00\n1,00E+00\n", "0,8\n0,2\n0,1\n",
          "0\n8.0\n2.0\n1.0\n", "\"iter\" \"resid\"\n\"1\" 0 8\n\"2\" 1 2\n\"3\" 2 1\n",
          "# iteration,relative residual,time\n0,1,0\n1,0.25,7\n2,0.125,9\n",
          "Iter #,Time [ms],abs_res,rel_res\n0,0,8,1\n1,3,2,0.25\n2,5,1,0.125\n"})
        EXPECT_EQ(imported(content), "2,X,0,1,\n2,X,1,0.25,\n2,X,2,0.125,\n") << content;
}

TEST_F(Curves, IterationsThatAreMissingAreNotInvented) {
    EXPECT_EQ(imported("iteration,residual\n1,0.5\n3,0.25\n"), "2,X,0,,\n2,X,1,0.5,\n2,X,2,,\n2,X,3,0.25,\n");
    EXPECT_EQ(imported("iter,resvec\n1,8\n2,2\n"), "2,X,0,,\n2,X,1,1,\n2,X,2,0.25,\n") << "MATLAB's is absolute";
}

TEST_F(Curves, PaddingIsNoPartOfAHistoryButABlowUpIs) {
    for (const char* padding : {"NaN", "NA", "#N/A", "0"})
        EXPECT_EQ(imported(fmt::format("k,res\n0,8\n1,2\n2,{0}\n3,{0}\n", padding)), "2,X,0,1,\n2,X,1,0.25,\n")
            << padding;
    EXPECT_EQ(imported("8\n2\n0\n"), "2,X,0,1,\n2,X,1,0.25,\n2,X,2,0,\n") << "an exact answer";
    scratch.write("h", "iter,time (ms),residual\n0,0,1\n1,20,50\n2,40,nan\n");
    const auto run = jsonOf("residua solve poisson2d:1 -m cg --curve h")["runs"][1];
    EXPECT_EQ(run["verdict"], "diverged");
    EXPECT_DOUBLE_EQ(run["solve_seconds"], 0.04);
}

TEST_F(Curves, APetscReasonGoesToTheSolverWithItsPrefix) {
    const auto verdictsOf = [&](const std::string& log) {
        scratch.write("h", log);
        std::string verdicts;
        const auto runs = jsonOf("residua solve poisson2d:1 -m cg --curve h")["runs"];
        for (std::size_t k = 1; k < runs.size(); ++k)
            verdicts += runs[k]["verdict"].get<std::string>() + " ";
        return verdicts;
    };
    const std::string first = "  0 KSP Residual norm 1.2e+01\n", second = "  1 KSP Residual norm 3.7e+00\n";
    // CG counts the iteration in which it breaks down, and prints no norm for it.
    EXPECT_EQ(
        verdictsOf(first + second + "  Linear solve did not converge due to DIVERGED_INDEFINITE_MAT iterations 2\n"),
        "breakdown ");
    EXPECT_EQ(verdictsOf(first + second + "    Linear ksp_ solve converged due to CONVERGED_ITS iterations 1\n"),
              "limit ");
    const std::string idle = "  Residual norms for u_ solve.\n" + first +
                             "  Linear u_ solve converged due to CONVERGED_RTOL iterations 0 res rate 0 R^2 0\n";
    EXPECT_EQ(verdictsOf(idle + idle), "converged converged ");
    EXPECT_EQ(imported("[1,0]<stdout>:" + first + "[1,0]<stdout>:  1 KSP Residual norm 3\n"),
              "2,X,0,1,\n2,X,1,0.25,\n");
}

TEST_F(Curves, AColumnOrANameForEachMakesSeveral) {
    const std::string two = "2,\"h A\",0,1,\n2,\"h A\",1,0.5,\n3,\"h B\",0,1,\n";
    EXPECT_EQ(imported("k,A,B\n0,4,3\n1,2,\n", "--curve h"), two);
    EXPECT_EQ(imported("k\tA\tB\n0\t4\t8\n1\t\t4\n2\t\t2\n", "--curve h"),
              "2,\"h A\",0,1,\n3,\"h B\",0,1,\n3,\"h B\",1,0.5,\n3,\"h B\",2,0.25,\n")
        << "an empty cell between tabs";
    EXPECT_EQ(imported("0 8\t\n1 2\t\n2\t1\n"), "2,X,0,1,\n2,X,1,0.25,\n2,X,2,0.125,\n") << "tabs as mere blanks";
    EXPECT_EQ(imported("method,step,residual\nA,0,4\nB,0,3\nA,1,2\n", "--curve h"), two);
    EXPECT_EQ(imported("A,B\r\n8.0,3.0\r\n4.0,\r\n2.0, \r\n1.0,\"\"\r\n", "--curve h"),
              "2,\"h A\",0,1,\n2,\"h A\",1,0.5,\n2,\"h A\",2,0.25,\n2,\"h A\",3,0.125,\n3,\"h B\",0,1,\n");
    EXPECT_EQ(imported("problem,method,step,residual\nP,A,0,4\nP,A,1,2\nQ,A,0,3\n", "--curve h"),
              "2,\"h P A\",0,1,\n2,\"h P A\",1,0.5,\n3,\"h Q A\",0,1,\n");
}

TEST_F(Curves, AProblemOrAPreconditionerIsANameOnlyWhereItTellsSolvesApart) {
    for (const char* content : {"iter,pc,residual\n0,ilu,8\n1,amg,2\n", "iter,residual,matrix\n0,8,0.5\n1,2,0.7\n",
                                "case,iter,residual\n1,0,8\n2,1,2\n"})
        EXPECT_EQ(imported(content), "2,X,0,1,\n2,X,1,0.25,\n") << content;
    EXPECT_EQ(imported("iteration,plain,precond\n0,8.0,8.0\n1,4.0,2.0\n", "--curve h"),
              "2,\"h plain\",0,1,\n2,\"h plain\",1,0.5,\n3,\"h precond\",0,1,\n3,\"h precond\",1,0.25,\n");
    EXPECT_EQ(imported("run,problem,iteration,residual,true_residual\n1,P,0,8,8\n1,Q,0,4,4\n", "--curve h"),
              "2,\"h P\",0,1,1\n3,\"h Q\",0,1,1\n")
        << "it is not our own table, whose values are relative";
}

TEST_F(Curves, SeveralMonitorsOfOneSolveGiveOneRunInItsBestNorm) {
    using Lines = std::array<std::string, 2>;
    const Lines plain{"  0 KSP Residual norm 4.0e+00\n", "  1 KSP Residual norm 1.0e+00\n"};
    const Lines singular{"  0 KSP Residual norm 4.0e+00 % max 1.0e+00 min 1.0e+00 max/min 1.0e+00\n",
                         "  1 KSP Residual norm 1.0e+00 % max 2.0e-01 min 2.0e-01 max/min 1.0e+00\n"};
    const Lines largest{"  0 KSP preconditioned true resid max norm 2.0e+00 ||r(i)||/||b|| 1.0e+00\n",
                        "  1 KSP preconditioned true resid max norm 6.0e+00 ||r(i)||/||b|| 3.0e+00\n"};
    const Lines full{"  0 KSP Residual norm 4.000400000000e+00\n", "  1 KSP Residual norm 1.000100000000e+00\n"};
    const Lines rounded{"  0 KSP Residual norm 4.0004 \n", "  1 KSP Residual norm 1. \n"};
    const Lines unloaded{"  0 KSP preconditioned resid norm 9.0e+00 true resid norm 4.0e+00 ||r(i)||/||b||   inf\n",
                         "  1 KSP preconditioned resid norm 1.0e+00 true resid norm 1.0e+00 ||r(i)||/||b||   inf\n"};
    EXPECT_EQ(imported(unloaded[0] + unloaded[1]), "2,X,0,1,\n2,X,1,0.25,\n");
    for (const auto& [first, second] :
         {std::pair{plain, singular}, {full, rounded}, {rounded, full}, {plain, largest}, {largest, singular}})
        EXPECT_EQ(imported(first[0] + second[0] + first[1] + second[1]), "2,X,0,1,\n2,X,1,0.25,\n") << second[0];
    EXPECT_EQ(imported(largest[0] + largest[1]), "2,X,0,1,\n2,X,1,3,\n");
    EXPECT_THAT(jsonOf("residua solve poisson2d:1 -m cg --curve h")["runs"][1]["notes"].dump(),
                HasSubstr("largest entry"));
}

TEST_F(Curves, APetscLogGivesItsOutermostSolves) {
    EXPECT_EQ(imported("    Residual norms for inner_ solve.\n    0 KSP Residual norm 9.0e+00\n"
                       "  0 KSP Residual norm 4.000000000000e+00\n    0 KSP Residual norm 7.0e+00\n"
                       "    1 KSP Residual norm 7.0e-03\n  1 KSP Residual norm 1.000000000000e+00\n"),
              "2,X,0,1,\n2,X,1,0.25,\n");
    const std::string start = "  0 KSP Residual norm 4.0e+00\n", newton = "  0 SNES Function norm 1\n  " + start;
    EXPECT_EQ(imported(start + start + newton + start + "  " + start, "--curve h"),
              "2,\"h 1\",0,1,\n3,\"h 2\",0,1,\n4,\"h 3\",0,1,\n5,\"h 4\",0,1,\n");
    const std::string solve =
        "  0 KSP preconditioned resid norm 2.0e-09 true resid norm 4.0e+01 ||r(i)||/||b|| 5.0e-01\n"
        "  1 KSP preconditioned resid norm 1.0e-12 true resid norm 1.0e+01 ||r(i)||/||b|| 1.25e-01\n";
    EXPECT_EQ(imported(solve), "2,X,0,0.5,\n2,X,1,0.125,\n") << "the true residual, as it stands";
    scratch.write("h", solve + "Linear solve converged due to CONVERGED_RTOL iterations 1\n" + solve +
                           "Linear solve did not converge due to DIVERGED_ITS iterations 1\n");
    const auto runs = jsonOf("residua solve poisson2d:1 -m cg --curve P=h")["runs"];
    ASSERT_EQ(runs.size(), 3U);
    EXPECT_EQ(runs[1]["verdict"], "converged");
    EXPECT_EQ(runs[2]["verdict"], "limit");
    EXPECT_EQ(runs[2]["method"], "P 2");
}

TEST_F(Curves, OurOwnHistoryComesBackWholeAndReplacesNothing) {
    const auto first = jsonOf("residua solve poisson2d:9 -m cg -m jacobi -o h.csv")["runs"];
    const auto second = jsonOf("residua solve poisson2d:5 -m gmres --curve old=h.csv -o s.residua")["runs"];
    const auto again = jsonOf("rm h.csv; residua solve s.residua -m cg+amg -o r.html")["runs"];
    ASSERT_EQ(again.size(), 3U);
    EXPECT_EQ(second[0]["method"], "gmres");
    for (const int k : {0, 1})
        for (const char* key : {"iterations", "residual", "verdict"})
            EXPECT_EQ(again[k + 1][key], first[k][key]) << key;
    EXPECT_EQ(again[2]["method"], "old jacobi");
    EXPECT_THAT(file("r.html"), HasSubstr("read from h.csv"));
    scratch.write("one.txt", "1\n0.5\n");
    EXPECT_EQ(shell("residua export s.residua --curve one.txt -o all.csv").code, 0);
    EXPECT_THAT(file("all.csv"), testing::EndsWith("4,one,1,0.5,\n"));
}

TEST_F(Curves, AHistoryIsNoGraph) {
    ASSERT_EQ(shell("residua solve poisson2d:4 -m cg -o h.csv").code, 0);
    scratch.write("ksp.log", "  0 KSP Residual norm 4.0e+00\n  1 KSP Residual norm 1.0e+00\n");
    for (const char* line : {"info h.csv", "scc h.csv", "solve h.csv", "info ksp.log"})
        expectRefusal(std::string("residua ") + line, 2, "--curve");
    scratch.write("g.csv", "iteration,residual\nresidual,solver\n");
    EXPECT_EQ(shell("residua scc g.csv").code, 0);
    expectRefusal("residua solve poisson2d:4 --curve h.csv -o h.csv", 2, "is an input");
}

TEST_F(Curves, FaultsAreNamedWithTheirLines) {
    expectRefused("iteration,residual\n0,1\n1,0.5\n2,x\n", "h:4");
    expectRefused("iteration,residual\n0,1\n1,-3\n", "cannot be negative");
    expectRefused("iteration,residual\n0,1\n1,1\n2,1\n0,1\n", "h:5: iteration 0 follows iteration 2");
    expectRefused("iteration,residual\n0,1\n1e15,1\n", "the limit is 10000000 iterations");
    expectRefused("method,iteration,residual\nM\xfcller,0,1\n", "is not UTF-8");
    expectRefused("0.5,1\n0.7,2\n", "this is no history");
    expectRefusal("residua solve poisson2d:1 --curve X@2=h", 2, "no problem 2");
}

} // namespace
} // namespace residua::test
