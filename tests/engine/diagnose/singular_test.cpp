// Null vectors, saddle points, penalties and anisotropy: found where they are, and nowhere else.

#include "engine/diagnose/findings.hpp"
#include "engine/diagnose/matrix_facts.hpp"
#include "engine/diagnose/solvability.hpp"
#include "engine/run/race.hpp"
#include "kernels/sparse/dulmage_mendelsohn.hpp"
#include "kernels/sparse/real_equivalent.hpp"
#include "tests/engine/fem/boxes.hpp"
#include "tests/engine/run/hard_systems.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/systems.hpp"

#include <Eigen/LU>
#include <gmock/gmock.h>

namespace residua::test {
namespace {

using testing::HasSubstr;
using Values = std::vector<double>;
using Entries = std::vector<Matrix::Entry>;
using Examined = std::shared_ptr<const Problem>;

Examined examined(LinearSystem system) {
    auto input = std::make_shared<Input>();
    input->matrix = system.matrix;
    auto problem = std::make_shared<Problem>();
    problem->input = input;
    problem->facts = examineMatrix(*system.matrix);
    problem->system = std::move(system);
    completeFindings(*problem, TaskControl::none());
    return problem;
}

Examined examined(Matrix matrix, Values rhs = {}) {
    LinearSystem system = systemOf(std::move(matrix));
    if (!rhs.empty())
        system.rhs = std::move(rhs);
    return examined(std::move(system));
}

const Finding* findingOf(const Problem& problem, std::string_view code) {
    const auto found = std::ranges::find(problem.findings, code, &Finding::code);
    return found != problem.findings.end() ? &*found : nullptr;
}

std::string warningsOf(const Problem& problem) {
    std::string codes;
    for (const Finding& finding : problem.findings)
        if (finding.severity != Severity::note)
            codes += (codes.empty() ? "" : " ") + finding.code;
    return codes;
}

Entries listOf(const Matrix& matrix) {
    Entries entries;
    for (Index row = 0; row < matrix.rows; ++row)
        matrix.forEachInRow(row, [&](Index column, double value) { entries.push_back({row, column, value}); });
    return entries;
}

Values scattered(Index size) {
    Values values(size);
    for (Index k = 0; k < size; ++k)
        values[k] = hashToUnit(7 * k + 1);
    return values;
}

Run runOf(const Problem& problem, const RemedyRun& remedy) {
    const RunRequest request{remedy.method, Device::cpu(), {.treatments = remedy.treatments}, false};
    return *race(problem, {&request, 1}).front();
}

/// A ring of as many flows as pressures, which drive them by their differences.
LinearSystem enclosedFlow(Index size, double drift = 0, double stabilisation = 0) {
    Entries entries;
    for (Index k = 0; k < size; ++k) {
        const Index next = (k + 1) % size;
        entries.insert(entries.end(),
                       {{k, k, 3}, {k, next, -1 + drift}, {next, k, -1}, {size + k, size + k, -stabilisation}});
        for (const auto& [pressure, value] : {std::pair(size + k, 0.3), {size + next, -0.3}})
            entries.insert(entries.end(), {{k, pressure, value}, {pressure, k, value}});
    }
    LinearSystem system = systemOf(Matrix::fromEntries(2 * size, 2 * size, entries));
    system.fieldOf.resize(2 * size);
    std::fill(system.fieldOf.begin() + size, system.fieldOf.end(), 1);
    std::fill(system.rhs.begin() + size, system.rhs.end(), 0);
    return system;
}

TEST(SaddlePoints, ReplaceTheFindingsAboutTheDiagonal) {
    const Examined stabilised = examined(enclosedFlow(10, 0, 0.01));
    ASSERT_EQ(warningsOf(*stabilised), "saddle-point");
    EXPECT_THAT(stabilised->findings[0].where, testing::ElementsAre(11, 12, 13, 14, 15, 16, 17, 18, 19, 20));
    EXPECT_EQ(stabilised->findings[0].runs.at(0).method, "fgmres(restart=200)+schur");

    LinearSystem twoDiffusions = gridSystem({4, 4, 1});
    twoDiffusions.stencil.reset();
    twoDiffusions.fieldOf = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1};
    EXPECT_EQ(warningsOf(*examined(twoDiffusions)), "");
}

TEST(NullVectors, AnEnclosedFlowLeavesItsPressureFreeAtAnySize) {
    for (const Index size : {10, 20'000})
        for (const double drift : {0.0, 0.5}) {
            LinearSystem system = enclosedFlow(size, drift);
            const Examined balanced = examined(system);
            ASSERT_EQ(warningsOf(*balanced), "saddle-point singular");
            EXPECT_EQ(balanced->findings[1].nullVector, Values(system.fieldOf.begin(), system.fieldOf.end()));
            EXPECT_THAT(balanced->findings[1].message, HasSubstr("The load balances"));
            EXPECT_EQ(unbalancedNullVector(*balanced, 1e-8), nullptr);

            system.rhs.back() = 1;
            const Examined leaking = examined(system);
            ASSERT_EQ(warningsOf(*leaking), "singular saddle-point");
            EXPECT_EQ(leaking->findings[0].severity, Severity::error);
            EXPECT_EQ(unbalancedNullVector(*leaking, 1e-8), &leaking->findings.front());
        }
    EXPECT_EQ(warningsOf(*examined(enclosedFlow(20'000, 0, 1e-20))).find("singular"), std::string::npos);
}

TEST(NullVectors, APinnedBodyTurnsAboutItsPin) {
    // The larger is not factorised, and has its rigid motions instead.
    for (const Index side : {6, 60}) {
        const Examined held =
            problemOn(boxMesh({CellType::triangle}, side, 0.1), setupOf({"fix left=0"}, Physics::elasticity));
        EXPECT_EQ(findingOf(*held, "singular"), nullptr);

        Mesh mesh = boxMesh({CellType::triangle}, side, 0.1);
        mesh.points.push_back({-1, 0, 0});
        mesh.points.push_back({-1, -1, 0});
        mesh.nodeIds.insert(mesh.nodeIds.end(), {mesh.nodes() - 1, mesh.nodes()});
        mesh.cells.add(CellType::triangle, std::array{0, mesh.nodes() - 2, mesh.nodes() - 1});
        mesh.boundaries = {{"wall", 1, {}}};
        mesh.boundaries[0].facets.add(CellType::line, std::array{mesh.nodes() - 2, mesh.nodes() - 1});
        if (side > 6)
            mesh.boundaries[0].facets.add(CellType::line, std::array{0, mesh.nodes() - 2});
        const Examined hinged = problemOn(mesh, setupOf({"fix wall=0"}, Physics::elasticity));
        const Finding* singular = findingOf(*hinged, "singular");
        ASSERT_NE(singular, nullptr) << side;
        const Values turn = hinged->dofs.fields[0].nodes.differenceAtNodes(singular->nullVector);
        const double angle = turn[2 * side + 1];
        EXPECT_NEAR(std::abs(angle), 1, 1e-6);
        for (Index node = 0; node < mesh.nodes() - 2; ++node) {
            ASSERT_NEAR(turn[2 * node], -angle * mesh.points[node][1], 1e-6);
            ASSERT_NEAR(turn[2 * node + 1], angle * mesh.points[node][0], 1e-6);
        }
        EXPECT_EQ(hinged->findings[0].severity, Severity::error) << "its weight turns it";
        EXPECT_EQ(warningsOf(*hinged), side > 6 ? "singular" : "singular locking");

        // The remedy: hold it where it moves most.
        Entries entries = listOf(*hinged->system->matrix);
        const auto peak =
            static_cast<Index>(std::ranges::max_element(singular->nullVector) - singular->nullVector.begin());
        entries.push_back({peak, peak, hinged->system->matrix->at(peak, peak)});
        const Index rows = hinged->system->matrix->rows;
        EXPECT_EQ(findingOf(*examined(Matrix::fromEntries(rows, rows, entries)), "singular"), nullptr);
    }
}

TEST(NullVectors, TheLoadIsJudgedByTheLeftOne) {
    // The third row is twice the second less the first, and the null vector is (1, 1, -1).
    const Matrix matrix = Matrix::dense(3, 3, {1, 2, 3, 4, 1, 5, 7, 0.0, 7});
    const Examined solvable = examined(Matrix::fromEntries(3, 3, listOf(matrix)), {1, 1, 1});
    ASSERT_EQ(warningsOf(*solvable), "singular");
    EXPECT_EQ(solvable->findings[0].severity, Severity::warning);
    const Values& v = solvable->findings[0].nullVector;
    EXPECT_LT(distance(v, Values{v[0], v[0], -v[0]}), 1e-9);
    EXPECT_EQ(examined(Matrix::fromEntries(3, 3, listOf(matrix)), {1, 0, 1})->findings[0].severity, Severity::error);
    EXPECT_EQ(warningsOf(*examined(Matrix::dense(2, 2, {1, 1, -1, -1}))), "singular") << "a Jordan block";
}

TEST(NullVectors, AreNotSeenInRegularMatricesInAnyUnits) {
    std::vector<HardSystem> systems = hardSystems();
    std::ranges::move(hiddenErrorSystems(), std::back_inserter(systems));
    for (const HardSystem& system : systems)
        for (std::uint64_t seed = 0; seed < 6 && !system.floats; ++seed) {
            const Examined problem = (seed == 0 ? system : rescaled(system, seed)).problem();
            EXPECT_EQ(findingOf(*problem, "singular"), nullptr) << system.name << " " << seed;
        }
    for (const Index size : {11, 12, 13, 40, 120}) {
        Entries hilbert, doubling;
        for (Index row = 0; row < size; ++row)
            for (Index column = 0; column < size; ++column) {
                hilbert.push_back({row, column, 1.0 / (row + column + 1)});
                doubling.push_back({row, column, column == row ? 1.0 : column == row + 1 ? -2.0 : 0.0});
            }
        for (const Entries& entries : {hilbert, doubling})
            EXPECT_EQ(findingOf(*examined(Matrix::fromEntries(size, size, entries)), "singular"), nullptr) << size;
    }
}

TEST(StructuralRank, IsThatOfRandomValues) {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        auto next = [state = seed << 32](Index below) mutable { return static_cast<Index>(hash64(++state) % below); };
        const Index rows = 1 + next(30), cols = 1 + next(30);
        Entries entries(next(3 * rows));
        Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(rows, cols);
        for (Matrix::Entry& entry : entries) {
            entry = {next(rows), next(cols), 1 + next(1'000'000) * 1e-6};
            dense(entry.row, entry.column) += entry.value;
        }
        const DulmageMendelsohn parts = dulmageMendelsohn(Matrix::fromEntries(rows, cols, entries));
        ASSERT_EQ(parts.structuralRank, dense.fullPivLu().rank()) << seed;
        // A row is in the overdetermined part just if the rank can do without it.
        for (Index row = 0; row < rows; ++row) {
            Eigen::MatrixXd without = dense;
            without.row(row).setZero();
            ASSERT_EQ(std::ranges::count(parts.overdetermined.rows, row) == 1,
                      without.fullPivLu().rank() == parts.structuralRank);
        }
        EXPECT_EQ(std::ssize(parts.underdetermined.columns) - std::ssize(parts.underdetermined.rows),
                  cols - parts.structuralRank);
    }
}

TEST(StructuralRank, ShowsAConstraintThatIsGivenTwice) {
    Entries entries = listOf(*gridSystem({100, 100, 1}).matrix);
    for (const Index multiplier : {10'000, 10'001})
        entries.insert(entries.end(), {{multiplier, 41, 1}, {41, multiplier, 1}});
    const Examined problem = examined(Matrix::fromEntries(10'002, 10'002, entries));
    const Finding* singular = findingOf(*problem, "singular");
    ASSERT_NE(singular, nullptr);
    EXPECT_THAT(singular->where, testing::ElementsAre(10'001, 10'002));
    EXPECT_THAT(singular->message, HasSubstr("at most 10001. Overdetermined: 2 equations have only 1 unknown"));
}

TEST(Penalties, AreToldFromUnitsAndTheirRemedyIsRight) {
    for (const double penalty : {1e5, 1e12, 1e30}) {
        const HardSystem system = penaltySystem(20, penalty);
        const Examined problem = system.problem();
        ASSERT_EQ(warningsOf(*problem), "penalty-rows") << penalty;
        EXPECT_EQ(problem->findings[0].rows.size(), 20U);
        const auto run = runOf(*problem, problem->findings[0].runs.at(0));
        EXPECT_TRUE(isSuccess(run.outcome.verdict));
        EXPECT_LT(system.errorOf(run.frames.back()->solution), 1e-4);
    }
    for (const auto& [ofRow, ofColumn] : {std::pair(1e10, 1.0), {1.0, 1e10}, {1e10, 1e10}}) {
        Entries entries = listOf(*gridSystem({8, 8, 1}).matrix);
        for (Matrix::Entry& entry : entries)
            entry.value *= (entry.row == 30 ? ofRow : 1) * (entry.column == 30 ? ofColumn : 1);
        EXPECT_EQ(warningsOf(*examined(Matrix::fromEntries(64, 64, entries))), "badly-scaled");
    }
}

TEST(Anisotropy, ShowsInFlatCellsAtAnyAngle) {
    const auto bare = [](CellType type, double flatness, double shear) {
        Mesh mesh = boxMesh({type}, 24);
        for (Point& point : mesh.points)
            point = {point[0] + shear * point[1], point[1] / flatness, point[2]};
        return examined(*problemOn(mesh, setupOf({"fix left=0"}))->system->matrix, {});
    };
    for (const CellType type : {CellType::triangle, CellType::quad}) {
        const Examined problem = bare(type, 50, 0);
        ASSERT_EQ(warningsOf(*problem), "anisotropic");
        EXPECT_EQ(problem->findings[0].runs.at(0).method, "cg+amg");
        EXPECT_TRUE(isSuccess(runOf(*problem, problem->findings[0].runs[0]).outcome.verdict));
        EXPECT_EQ(warningsOf(*bare(type, 3, 0)), "");
    }
    EXPECT_EQ(warningsOf(*bare(CellType::triangle, 30, 0.6)), "anisotropic");
    for (const double angle : {0.3, 0.5, 0.7})
        for (const double ratio : {1000.0, 10.0}) {
            const double c = std::cos(angle), s = std::sin(angle), more = ratio - 1;
            const Matrix layered = bilinearMatrix(evenPoints(24), evenPoints(24), [&](int, int) {
                return std::array{1 + more * c * c, more * c * s, 1 + more * s * s};
            });
            EXPECT_EQ(warningsOf(*examined(layered, {})), ratio > 100 ? "anisotropic" : "") << angle;
        }
}

TEST(ComplexFindings, SpeakOfTheComplexMatrix) {
    const auto complex = [](const Entries& real, const Entries& imaginary) {
        return examined(realEquivalent(Matrix::fromEntries(3, 3, real), Matrix::fromEntries(3, 3, imaginary)),
                        scattered(6));
    };
    EXPECT_EQ(warningsOf(*complex({{0, 1, 1}}, {{0, 0, 2}, {1, 1, 2}, {2, 2, 2}})), "") << "an imaginary diagonal";

    const Examined zero = complex({{0, 0, 1}, {1, 2, 1}}, {{2, 1, 1}, {1, 1, 1}});
    ASSERT_EQ(warningsOf(*zero), "zero-diagonal");
    EXPECT_THAT(zero->findings[0].message, HasSubstr("1 diagonal entry is zero, at row 3."));
    EXPECT_THAT(zero->findings[0].where, testing::ElementsAre(3));
    EXPECT_THAT(zero->findings[0].rows, testing::ElementsAre(4, 5));

    // The Hermitian block [1 i; -i 1] annihilates (1, i).
    const Examined singular = complex({{0, 0, 5}, {1, 1, 1}, {2, 2, 1}}, {{1, 2, 1}, {2, 1, -1}});
    ASSERT_EQ(warningsOf(*singular), "singular");
    EXPECT_THAT(singular->findings[0].where, testing::ElementsAre(2, 3));
}

TEST(ThoroughExamination, FindsWhatALargeMatrixWasSpared) {
    // Each row sums to zero or more, but one small patch has weights of the wrong sign.
    Entries entries = listOf(*gridSystem({400, 400, 1}).matrix);
    for (Index k = 80'100; k < 80'120; ++k)
        entries.insert(entries.end(), {{k, k, -1.47}, {k + 1, k + 1, -1.47}, {k, k + 1, 1.47}, {k + 1, k, 1.47}});
    const Examined brief = examined(Matrix::fromEntries(160'000, 160'000, entries));
    EXPECT_EQ(warningsOf(*brief), "");
    const Examined thorough = examinedThoroughly(brief, TaskControl::none());
    ASSERT_EQ(warningsOf(*thorough), "indefinite");
    EXPECT_NEAR(thorough->findings[0].rows.front(), 80'110, 11);
    EXPECT_EQ(examinedThoroughly(thorough, TaskControl::none()), thorough);
}

} // namespace
} // namespace residua::test
