#include "engine/lessons/numerics/hand_sweep.hpp"
#include "engine/lessons/numerics/relaxation.hpp"
#include "engine/lessons/numerics/smoothing.hpp"
#include "engine/lessons/numerics/two_unknowns.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace residua {
namespace {

TEST(HandSweeps, ShowTheValuesThatTheSolverRead) {
    for (const SweepKind kind : {SweepKind::jacobi, SweepKind::gaussSeidel, SweepKind::redBlack})
        for (const CellOrder order : {CellOrder::forward, CellOrder::backward, CellOrder::shuffled})
            for (int side = 3; side <= 6; ++side)
                EXPECT_LT(HandSweeps(side, kind, order, 3, TaskControl::none()).worstMismatch(), 1e-11);
}

TEST(HandSweeps, EndWithAQuarterOfTheHotEdgeInTheMiddle) {
    // The four turns of the plate add up to one whose edges are all hot.
    EXPECT_NEAR(HandSweeps(5, SweepKind::redBlack, CellOrder::forward, 500, TaskControl::none()).valueAt(2, 2, 500), 25,
                1e-9);
}

void expectHonestPath(const TwoByTwo& system, std::string_view method) {
    SCOPED_TRACE(testing::Message() << method << " on " << system.a11 << " " << system.a12 << " " << system.a22);
    const SolverPath path = pathOf(system, {-2.5, 1}, method, 1.5, TaskControl::none());
    ASSERT_EQ(path.points.size(), path.residuals.size());
    EXPECT_NE(path.verdict, Verdict::running);
    EXPECT_TRUE(std::ranges::all_of(path.points, [](Pair x) { return std::isfinite(x[0] + x[1]); }));
    if (isSuccess(path.verdict)) {
        EXPECT_LE(path.residuals.back(), 1.01 * SolverPath::tolerance);
    }
    if ((method == "cg" && system.eigenvalues()[0] > 0) || (method == "gmres" && system.solution())) {
        EXPECT_EQ(path.verdict, Verdict::converged);
        EXPECT_LE(path.steps(), 2);
    }
}

TEST(TwoUnknowns, EveryMethodIsHonestOnSingularAndIndefiniteSystems) {
    for (const std::string_view method :
         {"jacobi", "gauss-seidel", "rb-sor", "steepest-descent", "cg", "gmres", "bicgstab", "qmrcgstab", "gabp"})
        for (const double a11 : {-1.0, 0.0, 0.9, 4.0})
            for (const double a12 : {-2.0, 0.0, 0.3, 9.0})
                for (const double a22 : {-4.0, 0.0, 0.1, 1.0})
                    for (const Pair b : {Pair{0, 0}, Pair{3, -1.5}, Pair{1, 2}})
                        expectHonestPath({a11, a12, a22, b}, method);
}

TEST(TwoUnknowns, RoundingDoesNotHideASingularMatrix) {
    const TwoByTwo system{0.9, 0.3, 0.1, {1, 1}};
    EXPECT_FALSE(system.solution());
    EXPECT_EQ(system.eigenvalues()[0], 0);
    EXPECT_NEAR(system.eigenvalues()[1], 1, 1e-15);
}

TEST(Smoothing, SplitsAnErrorIntoItsWaves) {
    const SineWaves waves(15);
    const std::vector<double> smooth = waves.wave(7, 2);
    std::vector<double> sum = waves.wave(1, 8);
    std::ranges::transform(sum, smooth, sum.begin(), [](double a, double b) { return 3 * a + b; });
    EXPECT_NEAR(waves.normsOf(sum).smooth, 8, 1e-12);
    EXPECT_NEAR(waves.normsOf(sum).rough, 24, 1e-12);
    const std::vector<double> found = waves.smoothPart(sum);
    for (std::size_t cell = 0; cell < found.size(); ++cell)
        EXPECT_NEAR(found[cell], smooth[cell], 1e-12);
}

TEST(Smoothing, NoErrorStaysNone) {
    const std::vector<double> none(225);
    EXPECT_EQ(smoothed(none, 15, {}, 3, TaskControl::none()), std::vector(4, none));
    const VCycles cycles = cycled(none, 15, 2, TaskControl::none());
    EXPECT_EQ(cycles.errors, std::vector(3, none));
    EXPECT_EQ(cycles.sweepsEach, cycled(speckle(15), 15, 0, TaskControl::none()).sweepsEach);
}

TEST(Relaxation, EveryEigenvalueObeysYoungAtEveryOmega) {
    const Relaxation sor(7, TaskControl::none());
    for (int hundredths = 50; hundredths <= 200; hundredths += 5) {
        const double omega = hundredths / 100.0;
        const auto values = sor.eigenvalues(omega);
        ASSERT_FALSE(values.empty()) << omega;
        EXPECT_NEAR(std::abs(values.back()), sor.predictedRate(omega), 1e-5) << omega;
        for (const std::complex<double> value : values) {
            double least = HUGE_VAL;
            for (int k = 1; k <= 7; ++k) {
                for (int l = 1; l <= 7; ++l) {
                    const double mu = (std::cos(k * std::numbers::pi / 8) + std::cos(l * std::numbers::pi / 8)) / 2;
                    least =
                        std::min(least, std::abs(std::pow(value + omega - 1.0, 2) - value * std::pow(omega * mu, 2)));
                }
            }
            EXPECT_LT(least, 1e-6) << value << " at " << omega;
        }
    }
}

} // namespace
} // namespace residua
