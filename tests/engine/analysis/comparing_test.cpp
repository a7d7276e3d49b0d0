#include "engine/analysis/estimate_spectrum.hpp"
#include "engine/analysis/measure_speed.hpp"
#include "engine/analysis/predictions.hpp"
#include "engine/analysis/run_sweep.hpp"
#include "engine/base/input_error.hpp"
#include "engine/io/load.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/run/race.hpp"
#include "tests/support/files.hpp"
#include "tests/support/systems.hpp"

#include <cmath>
#include <numbers>

namespace residua::test {
namespace {

using std::numbers::pi;

std::shared_ptr<const Problem> problemOf(const std::string& source) {
    return makeProblem(loadInput(source, {.preferred = InputKind::matrix}), {});
}

std::shared_ptr<const Problem> problemOf(Matrix matrix) {
    return makeProblem(
        std::make_shared<const Input>(Input{.matrix = std::make_shared<const Matrix>(std::move(matrix))}), {});
}

Spectrum spectrumOf(const Problem& problem, const std::string& preconditioner = "") {
    return estimateSpectrum(problem, {.name = preconditioner}, Effort::thorough);
}

Run runOf(const Problem& problem, const SolverSpec& method, const SolveSettings& settings = {}) {
    const RunRequest request{method, Device::cpu(), settings};
    return *race(problem, {&request, 1}).front();
}

Spectra spectraFor(const Problem& problem, const Run& run) {
    return {{spectrumOf(problem), estimateSpectrum(problem, preconditioningOf(run), Effort::thorough)}};
}

/// Cancels at its nth turn.
class Impatient final : public TaskControl {
public:
    explicit Impatient(int turns) : turns_(turns) {}
    std::int64_t awaitTurn(std::int64_t wanted) override { return --turns_ > 0 ? wanted : throw Cancelled(); }

private:
    int turns_;
};

TEST(Spectrum, OfTheGridIsKnownWhateverItsSignAndSize) {
    constexpr int side = 40;
    const double angle = pi / (side + 1), least = 4 - 4 * std::cos(angle), greatest = 8 - least;
    for (const double factor : {1.0, -1.0, 1e150, 1e-150}) {
        SCOPED_TRACE(factor);
        Matrix matrix = *problemOf("poisson2d:40")->system->matrix;
        for (double& value : matrix.values)
            value *= factor;
        const auto problem = problemOf(matrix);
        const Spectrum plain = spectrumOf(*problem), scaled = spectrumOf(*problem, "jacobi");
        ASSERT_TRUE(plain.definite && plain.conditionSettled && scaled.eigenvaluesSettled);
        EXPECT_NEAR(plain.eigenvalues.front().real() / factor / least, 1, 1e-3);
        EXPECT_NEAR(plain.eigenvalues.back().real() / factor / greatest, 1, 1e-3);
        EXPECT_NEAR(plain.condition * least / greatest, 1, 1e-3);
        EXPECT_NEAR(scaled.eigenvalues.front().real() / (least / 4), 1, 1e-3);

        std::vector<double> mode;
        for (int cell = 0; cell < side * side; ++cell)
            mode.push_back(std::sin((cell % side + 1) * angle) * std::sin((cell / side + 1) * angle)); // NOLINT
        EXPECT_LT(distance(*plain.slowestMode, mode), 0.02);
    }
}

TEST(Spectrum, AfterSsorFollowsFromJacobisRadius) {
    // In red/black order, M⁻¹A has the eigenvalues 1 and 1 - μ², for each eigenvalue μ of Jacobi's iteration.
    const auto problem = problemOf("poisson2d:40");
    const Spectrum ssor = spectrumOf(*problem, "ssor"), multigrid = spectrumOf(*problem, "amg");
    EXPECT_NEAR(ssor.eigenvalues.front().real() / std::pow(std::sin(pi / 41), 2), 1, 1e-3);
    EXPECT_NEAR(ssor.eigenvalues.back().real(), 1, 1e-3);
    EXPECT_TRUE(multigrid.conditionSettled);
    EXPECT_LT(multigrid.condition, 3);
}

TEST(Spectrum, OfConvectionIsRightOrSaysThatItHasNotSettled) {
    int settled = 0;
    for (const auto& [side, peclet] : {std::pair{24, 0.1}, {24, 0.5}, {64, 4.0}}) {
        // The matrix is similar to a symmetric one whose neighbours are joined by the geometric mean.
        const Matrix matrix = *gridSystem({side, side, 1}, peclet).matrix;
        const Index middle = side * side / 2 + side / 2;
        double spread = 0;
        for (const Index step : {1, side})
            spread += 2 * std::sqrt(matrix.at(middle, middle + step) * matrix.at(middle + step, middle)) *
                      std::cos(pi / (side + 1));
        const Spectrum spectrum = spectrumOf(*problemOf(matrix));
        EXPECT_TRUE(spectrum.conditionSettled) << peclet;
        EXPECT_EQ(spectrum.eigenvaluesSettled, spectrum.remark.empty()) << peclet;
        if (spectrum.eigenvaluesSettled) {
            ++settled;
            EXPECT_NEAR(std::abs(spectrum.eigenvalues.front()) / (matrix.at(middle, middle) - spread), 1, 0.02);
            EXPECT_NEAR(std::abs(spectrum.eigenvalues.back()) / (matrix.at(middle, middle) + spread), 1, 0.02);
        }
    }
    EXPECT_EQ(settled, 2); // rounding alone moves the last one's eigenvalues far
}

TEST(Spectrum, ConditionsAgreeWithTheCorpus) {
    REQUIRE_CORPUS();
    int compared = 0;
    for (const TableRow& row : readTable(corpusPath("matrices.tsv"))) {
        if (row.at("condition") == "-")
            continue;
        SCOPED_TRACE(row.at("file"));
        const double expected = std::stod(row.at("condition"));
        const auto problem = problemOf(corpusPath(row.at("file")));
        for (const Effort effort : {Effort::quick, Effort::thorough}) {
            const Spectrum spectrum = estimateSpectrum(*problem, {}, effort);
            EXPECT_TRUE(spectrum.conditionSettled || (effort == Effort::quick && !spectrum.remark.empty()));
            if (std::isinf(expected))
                EXPECT_TRUE(std::isinf(spectrum.condition));
            else if (spectrum.conditionSettled)
                EXPECT_NEAR(spectrum.condition / expected, 1, 0.02);
            else
                EXPECT_LT(spectrum.condition, 1.001 * expected);
            if (effort == Effort::thorough) {
                EXPECT_EQ(spectrum.definite, row.at("spd") == "yes");
            }
        }
        ++compared;
    }
    EXPECT_GE(compared, 17);
}

TEST(Spectrum, ShowsAFloatingPartAsItsSlowestMode) {
    // Two chains; only the first is held at an end.
    std::vector<Matrix::Entry> entries{{0, 0, 1}};
    for (Index row = 1; row < 60; ++row)
        if (const double k = 1 + row / 7.0; row != 40)
            entries.insert(entries.end(),
                           {{row, row, k}, {row - 1, row - 1, k}, {row, row - 1, -k}, {row - 1, row, -k}});
    const Spectrum spectrum = spectrumOf(*problemOf(Matrix::fromEntries(60, 60, entries)));
    EXPECT_TRUE(std::isinf(spectrum.condition));
    EXPECT_FALSE(spectrum.definite);
    for (Index row = 0; row < 60; ++row)
        EXPECT_NEAR(spectrum.slowestMode->at(row), row < 40 ? 0 : 1, 1e-4) << row;
}

TEST(Spectrum, OwnsUpToWhatItCannotDo) {
    const Spectrum hasty = estimateSpectrum(*problemOf("poisson2d:170"), {}, Effort::quick);
    EXPECT_FALSE(hasty.conditionSettled);
    EXPECT_LT(hasty.condition, std::pow(std::tan(pi / 342), -2));
    EXPECT_NE(hasty.remark.find("not settled"), std::string::npos);

    const auto rotation = problemOf(Matrix::dense(2, 2, {0, 2, -2, 0}));
    EXPECT_TRUE(std::isnan(spectrumOf(*rotation, "ilu").condition));
    EXPECT_NEAR(spectrumOf(*rotation).condition, 1, 1e-12);
    EXPECT_NEAR(std::abs(spectrumOf(*rotation).eigenvalues.at(0).imag()), 2, 1e-12);
    EXPECT_NEAR(spectrumOf(*problemOf(Matrix::dense(1, 1, {-3}))).eigenvalues.at(0).real(), -3, 1e-12);
    EXPECT_TRUE(std::isinf(spectrumOf(*problemOf(Matrix::dense(2, 2, {0, 0, 0, 0}))).condition));

    Impatient control(20);
    EXPECT_THROW(estimateSpectrum(*problemOf("poisson2d:40"), {}, Effort::thorough, control), Cancelled);
}

TEST(Prediction, OfStationaryMethodsIsTheMeasuredRate) {
    const auto problem = problemOf("poisson2d:25"); // with an even side, the load lacks the roughest mode
    for (const auto& [method, omega] :
         {std::pair{"jacobi", 0.8}, {"jacobi", 1.1}, {"gauss-seidel", 1}, {"rb-sor", 1.5}}) {
        const residua::Run run = runOf(*problem, SolverSpec(method).with("omega", omega));
        const double measured = run.history.back() / run.history[run.iterations - 1];
        EXPECT_NEAR(std::log(predict(spectraFor(*problem, run), run).value().rate) / std::log(measured), 1, 0.05)
            << method << " " << omega;
    }
}

TEST(Prediction, IsNoBoundForTheRunOfAnotherReleasesPreconditioner) {
    const auto problem = problemOf("poisson2d:24");
    auto run = runOf(*problem, "cg+amg");
    const Spectra spectra = spectraFor(*problem, run);
    run.madeOn = std::make_shared<const Machine>(Machine{.version = "0.1.0"});
    EXPECT_TRUE(predict(spectra, run).has_value());
    run.history = runOf(*problem, "cg").history;
    EXPECT_FALSE(predict(spectra, run).has_value());
}

TEST(Prediction, BoundsCgAndItsError) {
    const auto problem = problemOf(sourcePath("resources/samples/plate.msh"));
    const std::vector<double> exact = runOf(*problem, "sparse-lu").frames.back()->solution;
    for (const char* method : {"cg", "cg+jacobi", "cg+ssor", "cg+ilu", "cg+gabp", "cg+amg"}) {
        SCOPED_TRACE(method);
        const residua::Run run = runOf(*problem, method, {.tolerance = 1e-6});
        const Spectra spectra = spectraFor(*problem, run);
        const Prediction bound = predict(spectra, run).value();
        ASSERT_TRUE(bound.isBound);
        for (std::size_t k = 0; k < run.history.size(); ++k)
            ASSERT_LE(run.history[k], bound.factor * std::pow(bound.rate, k)) << k;
        EXPECT_LT(bound.iterationsToFall(1e-6), 3 * run.iterations);
        EXPECT_LT(distance(run.frames.back()->solution, exact), errorBound(spectra, run).value());
    }
}

TEST(Prediction, OfWhatIsLeftComesTrue) {
    const auto problem = problemOf("poisson2d:24");
    const residua::Run whole = runOf(*problem, "jacobi"), part = runOf(*problem, "jacobi", {.maxIterations = 500});
    const Remainder left = remainderOf(part).value();
    EXPECT_NEAR(left.iterations, whole.iterations - 500, 10);
    EXPECT_DOUBLE_EQ(left.seconds, left.iterations / 500 * part.solveSeconds);
    EXPECT_FALSE(remainderOf(runOf(*problem, "jacobi(omega=1.5)", {.maxIterations = 100})));
}

TEST(Prediction, OfWhatIsLeftForgetsADipThatDidNotLast) {
    residua::Run run;
    run.iterations = 199;
    for (int k = 0; k <= run.iterations; ++k)
        run.history.push_back(std::pow(10, -k / 100.0));
    run.history[170] = 2e-8;
    EXPECT_NEAR(remainderOf(run).value().iterations, 800 - 199, 1);
}

TEST(Prediction, OfOverRelaxationNeedsASpectrumLikeAGrids) {
    // Three unknowns that are all coupled: the eigenvalues are 0.2, 1.4 and 1.4.
    std::vector<Matrix::Entry> entries;
    for (Index row = 0; row < 3; ++row)
        for (Index column = 0; column < 3; ++column)
            entries.push_back({row, column, row == column ? 1 : -0.4});
    const auto problem = problemOf(Matrix::fromEntries(3, 3, entries));
    for (const double omega : {1.0, 1.5}) {
        const residua::Run run = runOf(*problem, SolverSpec("rb-sor").with("omega", omega));
        EXPECT_EQ(predict(spectraFor(*problem, run), run).has_value(), omega == 1);
    }
}

TEST(Sweep, FindsYoungsOmegaAndTheCostOfDamping) {
    const auto problem = problemOf("poisson2d:24");
    const std::vector<RunRequest> sor{{"rb-sor"}}, gabp{{"gabp-sync"}};
    const Sweep overOmega =
        runSweep(*problem, SweepParameter::omega, suggestedRange(*problem, SweepParameter::omega, sor), sor);
    EXPECT_NEAR(bestOf(overOmega.series.at(0))->value, 2 / (1 + std::sin(pi / 25)), 0.025);

    const std::vector<SweepPoint> damped =
        runSweep(*problem, SweepParameter::damping, {0, 0.5, 2}, gabp).series[0].points;
    EXPECT_NEAR(1.0 * damped.at(1).iterations / damped.at(0).iterations, 2, 0.1);
}

TEST(Sweep, OverSizesShowsEachMethodsGrowth) {
    const std::vector<RunRequest> requests{{"gauss-seidel"}, {"cg"}, {"cg+amg"}};
    const Sweep grid = runSweep(*problemOf("poisson2d:8"), SweepParameter::size, {12, 48, 3}, requests);
    EXPECT_EQ(grid.series[0].points.at(1).value, 24 * 24);
    EXPECT_NEAR(growthOf(grid.series[0]).value(), 1, 0.05);
    EXPECT_NEAR(growthOf(grid.series[1]).value(), 0.5, 0.05);
    EXPECT_LT(growthOf(grid.series[2]).value(), 0.25);

    const auto plate = problemOf(sourcePath("resources/samples/plate.msh"));
    const SweepSeries refined = runSweep(*plate, SweepParameter::size, {0, 1, 5}, {&requests[1], 1}).series[0];
    ASSERT_EQ(refined.points.size(), 2U);
    EXPECT_NEAR(refined.points[1].value / refined.points[0].value, 4, 0.4);
}

TEST(Sweep, RefusesBadRangesAndKeepsWhatItHadWhenCancelled) {
    const auto problem = problemOf("poisson2d:12");
    const std::vector<RunRequest> sor{{"rb-sor"}};
    for (const SweepRange range : {SweepRange{1, 2, 5}, {1.5, 1, 5}, {1, 1.5, 1}, {1, 1.5, 201}, {0, 1, 3}})
        EXPECT_THROW(runSweep(*problem, SweepParameter::omega, range, sor), InputError) << range.from << range.to;
    EXPECT_THROW(runSweep(*problemOf(Matrix::dense(1, 1, {1})), SweepParameter::size, {2, 4, 2}, sor), InputError);

    Sweep last;
    Impatient control(40);
    EXPECT_THROW(
        runSweep(
            *problem, SweepParameter::omega, {1, 1.9, 100}, sor, [&](const Sweep& now) { last = now; }, control),
        Cancelled);
    ASSERT_FALSE(last.series.at(0).points.empty());
    for (const SweepPoint& point : last.series[0].points)
        EXPECT_EQ(point.verdict, Verdict::converged);
}

TEST(Speed, TimesTheSameWorkOnEveryDevice) {
    const std::vector<DeviceSpeed> devices = benchmarkMachine("poisson3d:12");
    const residua::Run cg = runOf(*problemOf("poisson3d:12"), "cg");
    ASSERT_EQ(devices.size(), 1 + gpus().size());
    for (const DeviceSpeed& device : devices) {
        EXPECT_GT(device.copyBytesPerSecond, 0);
        ASSERT_EQ(device.timings.size(), devices.front().timings.size());
        EXPECT_EQ(std::ranges::count(device.timings, "rb-sor", &KernelTiming::method),
                  std::ssize(methods().find("rb-sor")->parameter("kernel")->choices));
        for (const KernelTiming& timing : device.timings) {
            SCOPED_TRACE(timing.method + " " + timing.kernel);
            EXPECT_EQ(timing.failure, "");
            EXPECT_GT(timing.secondsEach(), 0);
            EXPECT_GT(timing.bytes, 0);
            if (timing.method == "cg") {
                EXPECT_NEAR(timing.iterations, cg.iterations, 1);
                EXPECT_NEAR(timing.bytes, cg.cost.bytes, 0.5 * cg.cost.bytes);
            }
        }
    }
    Impatient control(30);
    EXPECT_THROW(benchmarkMachine("poisson3d:12", {}, control), Cancelled);
}

} // namespace
} // namespace residua::test
