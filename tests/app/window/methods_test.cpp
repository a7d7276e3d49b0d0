#include "app/render/charts/convergence.hpp"
#include "app/session/first_example.hpp"
#include "app/views/field/field_picture.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/support/devices.hpp"

#include <QComboBox>

#include <algorithm>
#include <cmath>

namespace residua::test {
namespace {

class Methods : public Window {
protected:
    /// Leaves one method on the list, with its settings showing.
    void keepOnly(const QString& title) {
        for (int row = 0; row < 4; ++row) {
            click("Remove");
            wait(20);
        }
        trigger(title);
        wait(50);
    }

    /// Waits for the end of the race that an action starts.
    void raceAfter(const std::function<void()>& action) {
        const Runs before = runs();
        action();
        ASSERT_TRUE(
            eventually([&] { return (!runs().empty() && runs() != before) || !workspace().error().isEmpty(); }));
        ASSERT_EQ(workspace().error().toStdString(), "");
        finishRace();
    }

    std::string chain() {
        return folder.write("a chain é.mtx", "%%MatrixMarket matrix coordinate real symmetric\n3 3 5\n"
                                             "1 1 2\n2 1 -1\n2 2 2\n3 2 -1\n3 3 2\n");
    }
};

TEST_F(Methods, ThoseThatAreTickedAtFirstSuitTheProblem) {
    const std::string saddle =
        folder.write("saddle.mtx", "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 2\n2 1 1\n");
    for (const std::string& source : {samplesFolder() + "/vortex.mtx", saddle, chain()}) {
        raceAfter([&] { drop(source); });
        ASSERT_EQ(runs().size(), 3U);
        for (const auto& run : runs())
            EXPECT_EQ(run->outcome.verdict, Verdict::converged) << source << " " << run->method;
    }
    EXPECT_EQ(runs()[0]->method, "cg+jacobi");
    EXPECT_TRUE(shows("the tolerance of 10⁻⁸"));
}

TEST_F(Methods, AnElasticDeckOpensWithMethodsThatConverge) {
    raceAfter([&] {
        drop(folder.write(
            "a.inp",
            "*NODE\n1,0,0\n2,4,0\n3,4,1\n4,0,1\n*ELEMENT,TYPE=CPS4,ELSET=A\n1,1,2,3,4\n*MATERIAL,NAME=M\n"
            "*ELASTIC\n1,0.3\n*SOLID "
            "SECTION,ELSET=A,MATERIAL=M\n*STEP\n*STATIC\n*BOUNDARY\n1,1,2\n4,1,2\n*CLOAD\n3,2,1\n*END STEP\n"));
    });
    EXPECT_EQ(runs()[0]->method, "cg+amg");
    for (const auto& run : runs())
        EXPECT_EQ(run->outcome.verdict, Verdict::converged) << run->method;
}

TEST_F(Methods, ALoadThatNobodyGaveIsNamedWhenItDoesNotBalance) {
    open(folder.write("a.mtx", "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 1\n2 1 2\n2 2 4\n"));
    EXPECT_TRUE(eventually([&] { return shows("so the load is all ones"); }));
}

TEST_F(Methods, TheBoundIsPlottedAboveEveryTrueResidual) {
    click("Plot every true residual");
    raceAfter([&] { open("poisson2d:20"); });
    const Plot plot = convergencePlot({runs()[0], runs()[1]});
    ASSERT_EQ(plot.curves.size(), 4U);
    EXPECT_EQ(plot.curves[0].label, "CG+Jacobi"); // its two curves coincide
    EXPECT_EQ(plot.curves[1].label, "");
    const Plot::Curve &bound = plot.curves[2], &truth = plot.curves[3];
    EXPECT_EQ(bound.label, "QMRCGSTAB+Jacobi bound");
    EXPECT_EQ(truth.label, "true");
    ASSERT_EQ(std::ssize(truth.points), runs()[1]->iterations + 1);
    for (std::size_t k = 0; k < truth.points.size(); ++k)
        EXPECT_LE(truth.points[k].y(), bound.points.at(k).y() * (1 + 1e-6)) << k;
}

TEST_F(Methods, TheRightSideAndTheStartComeFromFiles) {
    raceAfter([&] { open(chain()); });
    click("Right side and start");
    choose("Right side", "From a file…");
    raceAfter([&] { chooseFile(folder.write("b.txt", "0\n0\n4\n")); });
    for (const int k : {0, 1, 2})
        EXPECT_NEAR(runs()[0]->frames.back()->solution[k], k + 1, 1e-7);
    EXPECT_EQ(dynamic_cast<QComboBox&>(control("Right side")).currentText(), "b.txt");

    choose("Start", "From a file…");
    raceAfter([&] { chooseFile(folder.write("x.txt", "1\n2\n3\n")); });
    EXPECT_EQ(runs()[0]->outcome.verdict, Verdict::converged);
    EXPECT_EQ(runs()[0]->iterations, 0);

    choose("Start", "From a file…");
    chooseFile(folder.write("short.txt", "1\n2\n"));
    ASSERT_TRUE(eventually([&] { return shows("short.txt"); }));
    EXPECT_EQ(dynamic_cast<QComboBox&>(control("Start")).currentText(), "x.txt");
}

TEST_F(Methods, TheVarianceOnAChainIsTheDiagonalOfTheInverse) {
    keepOnly("GaBP");
    type("Damping", "0.2");
    raceAfter([&] { open(chain()); });
    ASSERT_NE(runs()[0]->variance, nullptr);
    for (const int k : {0, 1, 2})
        EXPECT_NEAR(runs()[0]->variance->at(k), k == 1 ? 1 : 0.75, 1e-6);

    raceAfter([&] { open("poisson2d:12"); });
    ASSERT_TRUE(eventually([&] { return colouredShare(pixelsOf("Field view")) > 0.3; }));
    wait(300);
    const double solution = brightness(pixelsOf("Field view"));
    choose("Field", "Variance"); // level but for the rim, where the solution is a mound
    EXPECT_TRUE(eventually([&] { return brightness(pixelsOf("Field view")) > solution + 30; }));
}

TEST_F(Methods, HeldNodesDoNotStretchTheVariancesColours) {
    keepOnly("GaBP");
    raceAfter([&] { open(samplesFolder() + "/plate.msh"); });
    choose("Field", "Variance");
    const FieldPicture picture =
        makeFieldPictures(makeFieldGeometry(workspace().study().problem), workspace().study()).front();
    EXPECT_EQ(picture.scale.value_or(ColourScale()).from, std::ranges::min(*runs()[0]->variance));
}

TEST_F(Methods, AStreamedRunSaysWhatStayedOnTheGpu) {
    REQUIRE_GPU();
    keepOnly("Jacobi");
    type("GPU MiB", "1");
    raceAfter([&] { open("dense:600"); });
    EXPECT_EQ(runs()[0]->outcome.verdict, Verdict::converged);
    EXPECT_TRUE(shows("of the matrix stayed on the GPU"));
}

TEST_F(Methods, TitlesShowTheSettingsInWhichRunsDiffer) {
    keepOnly("GMRES");
    type("Restart", "5");
    choose("Precision", "Mixed");
    EXPECT_NO_THROW(control("GMRES restart 5 mixed"));
    raceAfter([&] { open(chain()); });
    EXPECT_EQ(titleOf(*runs()[0]), "GMRES restart 5 mixed");
}

TEST_F(Methods, AChildsOwnRowsComeAndGoWithIt) {
    keepOnly("MINRES");
    EXPECT_ANY_THROW(control("Smoother"));
    choose("Preconditioner", "AMG");
    wait(50);
    choose("Smoother", "SSOR");
    wait(50);
    type("Relaxation ω", "1.2");
    type("Sweeps", "1");
    raceAfter([&] { open("poisson2d:20"); });
    EXPECT_EQ(runs()[0]->request.solver.text(), "minres+amg(sweeps=1,smoother=ssor(omega=1.2))");
    EXPECT_EQ(runs()[0]->outcome.verdict, Verdict::converged);
    EXPECT_EQ(titleOf(*runs()[0]), "MINRES+AMG sweeps 1 smoother SSOR ω 1.2");

    choose("Preconditioner", "ILU");
    EXPECT_ANY_THROW(control("Relaxation ω"));
    raceAfter([&] { click("Run"); });
    EXPECT_EQ(runs()[0]->request.solver.text(), "minres+ilu");
}

TEST_F(Methods, KernelPrecisionAndOmegaReachTheSolver) {
    keepOnly("SOR");
    raceAfter([&] { open("poisson2d:20"); });
    const std::int64_t optimal = runs()[0]->iterations;
    EXPECT_NEAR(runs()[0]->omega.value_or(0), 2 / (1 + std::sin(M_PI / 21)), 1e-3);

    const QString kernel = dynamic_cast<QComboBox&>(control("Kernel")).itemText(1);
    choose("Kernel", kernel);
    type("Relaxation ω", "1,2");
    raceAfter([&] { click("Run"); });
    EXPECT_EQ(runs()[0]->request.solver.values("kernel"), std::vector{kernel.toStdString()});
    EXPECT_GT(runs()[0]->iterations, 4 * optimal);

    for (const char* precision : {"Single", "Mixed"}) {
        choose("Precision", precision);
        raceAfter([&] { click("Run"); });
        EXPECT_EQ(runs()[0]->residual < 1e-8, precision == std::string("Mixed"));
    }
    type("Relaxation ω", "2.5");
    click("Run");
    EXPECT_TRUE(eventually([&] { return !workspace().error().isEmpty(); }));
}

} // namespace
} // namespace residua::test
