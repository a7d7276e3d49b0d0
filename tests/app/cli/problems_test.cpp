// Several problems in one command, sweeps and speeds, and the style that a study keeps.

#include "engine/report/comparison.hpp"
#include "engine/report/figure_style.hpp"
#include "engine/study/study_file.hpp"
#include "tests/app/cli/script.hpp"

#include <gmock/gmock.h>

#include <numbers>

namespace residua::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Problems = Script;

TEST_F(Problems, OneCommandMakesOneStudyAndOneTable) {
    // CG takes a step for each distinct eigenvalue, and Jacobi solves a diagonal system in one.
    scratch.write("two.txt", "1 0\n0 2\n");
    scratch.write("four.txt", "1 0 0 0\n0 2 0 0\n0 0 3 0\n0 0 0 4\n");
    const std::string line = "residua solve two.txt four.txt --as dense --rhs ones -m cg -m jacobi ";
    const Result result = shell(line + "-o s.residua -o t.problems.csv -o t.problems.md -o t.problems.tex -o r.html");
    ASSERT_EQ(result.code, 0) << result.errors;
    EXPECT_THAT(result.out,
                ContainsRegex("Problem +Unknowns +CG +Jacobi\n +two.txt +2 +2 [(].*\n +four.txt +4 +4 [(]"));
    EXPECT_THAT(file("t.problems.csv"), ContainsRegex("\nfour.txt,4,converged,4,[^,]+,converged,1,"));
    EXPECT_THAT(file("t.problems.md"), HasSubstr("| four.txt | 4 | 4 ("));
    EXPECT_THAT(file("t.problems.tex"), HasSubstr("four.txt & 4 & 4 ("));
    EXPECT_THAT(file("r.html"), HasSubstr("<h1>2 problems</h1>"));
    EXPECT_THAT(file("r.html"), HasSubstr("residua solve two.txt four.txt --as dense --rhs ones -m cg -m jacobi<"));

    const Study study = readStudy(scratch.path("s.residua")).study;
    EXPECT_THAT(performanceRatios(comparisonOf(study), Cost::iterations),
                ElementsAre(ElementsAre(2, 4), ElementsAre(1, 1)));
    const auto solves =
        jsonOf("rm *.txt; residua solve s.residua poisson2d:1 poisson2d:1 -m cg --max-iterations 3", 1)["solves"];
    ASSERT_EQ(solves.size(), 4U);
    EXPECT_EQ(solves[1]["runs"][0]["verdict"], "limit");
    EXPECT_EQ(solves[3]["name"], "poisson2d:1 (2)");
}

TEST_F(Problems, NoInputIsOverwrittenAndAFaultComesBeforeAnySolve) {
    scratch.write("a.mtx", "%%MatrixMarket matrix array real general\n1 1\n2\n");
    expectRefusal("residua solve poisson2d:2 a.mtx -o a.mtx", 2, "is an input");
    expectRefusal("timeout 50 residua solve poisson2d:900 nowhere.mtx -m jacobi", 2, "nowhere.mtx");
}

TEST(Profile, AFailureIsNeverWithinAnyFactor) {
    using enum Verdict;
    const Comparison comparison{{{"A", "cg"}, {"B", "gmres"}},
                                {{"p", 1, {{{converged, 10, 3}}, {{converged, 30, 1}}}},
                                 {"q", 2, {{{diverged, 1, 1}}, {{converged, 50, 8}}}},
                                 {"r", 3, {{{limit, 1, 1}}, std::nullopt}}}};
    EXPECT_THAT(performanceRatios(comparison, Cost::iterations), ElementsAre(ElementsAre(1), ElementsAre(1, 3)));
    EXPECT_THAT(performanceRatios(comparison, Cost::seconds), ElementsAre(ElementsAre(3), ElementsAre(1, 1)));
}

TEST_F(Problems, ASweepFindsTheOmegaOfTheory) {
    const auto points = jsonOf(
        "residua solve poisson2d:20 -m rb-sor -m cg --sweep omega=1.5:1.9:21 -o s.sweeps.csv")["sweep"]["series"];
    ASSERT_EQ(points.size(), 1U) << "CG has no omega";
    const auto& all = points[0]["points"];
    const auto best =
        std::ranges::min_element(all, {}, [](const auto& point) { return point["iterations"].template get<int>(); });
    EXPECT_NEAR((*best)["value"], 2 / (1 + std::sin(std::numbers::pi / 21)), 0.03);
    EXPECT_THAT(file("s.sweeps.csv"), HasSubstr("\npoisson2d:20,rb-sor,omega,1.9,converged,"));
    EXPECT_THAT(shell("residua solve poisson2d:8 -m jacobi --sweep size=16:32:2").out,
                ContainsRegex("power (0.9|1.0)"));

    const std::string endless = "timeout 50 residua solve poisson2d:900 -m jacobi ";
    expectRefusal(endless + "--sweep damping", 2, "only GaBP");
    expectRefusal(endless + "--sweep omega=1:3", 2, "between 0 and 2");
    expectRefusal(endless + "--sweep omgea", 2, "Did you mean 'omega'?");
    expectRefusal(endless + "--sweep omega --backend petsc", 2, "does not go with");
}

TEST_F(Problems, SpeedIsMeasuredAndSaved) {
    const auto speed = jsonOf("residua solve poisson2d:16 -m cg -m jacobi --speed -o s.residua")["speed"];
    ASSERT_EQ(speed[0]["timings"].size(), 2U);
    EXPECT_GT(speed[0]["timings"][1]["seconds_per_iteration"], 0);
    EXPECT_EQ(shell("residua export s.residua -o s.speeds.csv").code, 0);
    EXPECT_THAT(file("s.speeds.csv"), ContainsRegex("\npoisson2d:16,cpu,.*,jacobi,"));
}

TEST_F(Problems, AStudyKeepsItsStyleAndAFileCarriesItToAnother) {
    scratch.write("first.style", "\xef\xbb\xbf# ours\r\n\r\nGrid = off\r\nconvergence.x-label = Steps\r\nframe=on\r\n");
    ASSERT_EQ(
        shell("residua solve poisson2d:4 -m cg --style first.style --set caption=Mine --set curve.CG.colour=#102030 "
              "-o s.residua && residua export s.residua --set x-label=Schritte --set frame=auto -o paper.style")
            .code,
        0);
    EXPECT_THAT(file("paper.style"), HasSubstr("\n# caption = Mine\n"));
    EXPECT_EQ(loadStyle(scratch.path("paper.style")).values(),
              (FigureStyle::Values{{"grid", "off"}, {"x-label", "Schritte"}, {"curve.cg.colour", "#102030"}}));
}

TEST_F(Problems, ABadSettingIsRefusedBeforeTheSolve) {
    const std::string endless = "timeout 50 residua solve poisson2d:900 -m jacobi ";
    expectRefusal(endless + "--set x-lable=a", 2, "Did you mean 'x-label'?");
    expectRefusal(endless + "--set y-range=1:0", 2, "from a smaller number");
    expectRefusal(endless + "--set curve.cg.dash=doted", 2, "Did you mean 'dotted'?");
    expectRefusal(endless + "--set 'note=1%,2: a'", 2, "per cent");
    expectRefusal(endless + "--style nature", 2, "journal");
    scratch.write("a.style", "grid = off\nlegend = here\n");
    expectRefusal(endless + "--style a.style", 2, "a.style:2: legend");
    scratch.write("a.style", "x-label = L\xf6sung\n");
    expectRefusal(endless + "--style a.style", 2, "is not UTF-8");
#if RESIDUA_GUI
    expectRefusal(endless + "--set typeface=Nonesuch", 2, "not installed");
    expectRefusal(endless + "--view convergence,feild -o a.png", 2, "Did you mean 'field'?");
    expectRefusal(endless + "--view convergence,sweep -o a.png", 2, "--sweep");
#endif
    EXPECT_THAT(shell("residua solve poisson2d:2 -m gmres --set curve.gmers.dash=dotted").errors,
                HasSubstr("'gmres'?"));
}

TEST_F(Problems, TheReportHasOneTableOneNotationAndRealCaptions) {
    ASSERT_EQ(
        shell("residua solve convdiff2d:12:1 -m gmres -m bicgstab -m jacobi -m cg --max-iterations 60 -o r.html").code,
        1);
    const std::string html = shell("sed 's/base64,[^\"]*//; /<pre>/d' r.html").out;
    EXPECT_EQ(shell("grep -c '<table>' r.html").out, "1\n");
    EXPECT_EQ(shell("grep -o 'double precision; \\|; double precision' r.html | wc -l").out, "1\n");
    EXPECT_THAT(html, Not(ContainsRegex("[0-9]e[-+][0-9]{2}[^0-9a-f]")));
    EXPECT_THAT(html, HasSubstr("tolerance 10⁻⁸"));
#if RESIDUA_GUI
    EXPECT_THAT(html, HasSubstr("Without a solution: Jacobi (not converged), CG (unsuitable).</figcaption>"));
    EXPECT_THAT(html, HasSubstr("<figcaption>The pattern of the 144 × 144 matrix and its 672 non-zeros"));
#endif
}

} // namespace
} // namespace residua::test
