// The studies in tests/data/studies were written by version 1 of the format and stay for good, as they are.
// If one of these tests fails, mend the reader.

#include "engine/analysis/spectra.hpp"
#include "engine/analysis/speed_report.hpp"
#include "engine/analysis/sweep.hpp"
#include "engine/model/machine.hpp"
#include "engine/study/study_file.hpp"
#include "tests/support/files.hpp"

#include <cmath>
#include <numbers>

namespace residua::test {
namespace {

/// Also checks each frame's saved residual against the system as it is assembled today.
Study openWhole(const std::string& name) {
    const OpenedStudy opened = readStudy(sourcePath("tests/data/studies/" + name));
    EXPECT_EQ(opened.loss, "");
    const LinearSystem& system = *opened.study.problem->system;
    double norm = 0;
    for (const double value : system.rhs)
        norm = std::hypot(norm, value);
    for (const auto& run : opened.study.runs) {
        EXPECT_GT(run->frames.size(), 1U) << run->method;
        for (const auto& frame : run->frames) {
            for (Index row = 0; row < system.matrix->rows; ++row) {
                double residual = system.rhs[row];
                system.matrix->forEachInRow(row,
                                            [&](Index k, double value) { residual -= value * frame->solution[k]; });
                EXPECT_NEAR(frame->residual[row], residual / norm, 1e-12) << run->method;
            }
        }
    }
    return opened.study;
}

TEST(FirstVersion, AStudyFromAGpuServerOpensWhole) {
    // A refined deck with an included file, held at 0 on the left and at 2 on the right, with no source: u = x.
    const Study study = openWhole("v1-server.residua");
    const Problem& problem = *study.problem;
    EXPECT_EQ(study.notes, "Made on a server");
    ASSERT_EQ(study.runs.size(), 2U);
    for (const auto& run : study.runs) {
        EXPECT_EQ(run->outcome.verdict, Verdict::converged);
        EXPECT_EQ(run->device, Device::cuda());
        EXPECT_TRUE(run->madeOn->gpu.starts_with("NVIDIA"));
        const std::vector<double> u = problem.dofs.fields[0].nodes.solutionAtNodes(run->frames.back()->solution);
        ASSERT_EQ(u.size(), 25U);
        for (std::size_t node = 0; node < u.size(); ++node)
            EXPECT_NEAR(u[node], problem.mesh->points[node][0], 1e-6);
    }
    // The vertices are named after the refined mesh's nodes, most of which the file lacks.
    for (std::size_t node = 0; node < problem.dofs.fields[0].nodes.unknownOf.size(); ++node) {
        const Index unknown = problem.dofs.fields[0].nodes.unknownOf[node];
        if (unknown == NodeMap::noUnknown)
            continue;
        EXPECT_EQ(study.decomposition->graph->names[unknown], std::to_string(problem.mesh->nodeIds[node]));
    }
    EXPECT_EQ(study.decomposition->components->count(), 1);
    EXPECT_EQ(study.decomposition->runs.at(0).algorithm, "fb");
    EXPECT_FALSE(study.decomposition->runs[0].recording->steps.empty());
}

TEST(FirstVersion, AStudyFromTheWindowOpensWhole) {
    // poisson2d:4 with a right-hand side from a file, and all the analyses.
    const Study study = openWhole("v1-window.residua");
    EXPECT_EQ(study.problem->system->rhs.back(), 16);
    EXPECT_EQ(study.notes, "Made in the window");
    EXPECT_EQ(study.view.selection.iteration, 0);
    EXPECT_TRUE(study.view.settings.contains("page"));
    const double cosine = std::cos(std::numbers::pi / 5);
    EXPECT_NEAR(study.spectra->find()->condition, (1 + cosine) / (1 - cosine), 1e-2);
    EXPECT_GT(study.sweep->series.at(0).points.size(), 2U);
    EXPECT_GT(study.speed->race.at(0).timings.at(0).iterations, 0);
}

TEST(FirstVersion, FollowsAnotherNumberingOfTheUnknowns) {
    // v1-server with its unknowns numbered backwards, which openWhole() would see in the residuals.
    EXPECT_EQ(openWhole("v1-renumbered.residua").runs.at(0)->frames.back()->solution,
              openWhole("v1-server.residua").runs.at(0)->frames.back()->solution);
}

TEST(FirstVersion, AutoHasTheSolverThatItChose) {
    const Study study = readStudy(sourcePath("tests/data/studies/v1-auto.residua")).study;
    const auto& run = *study.runs.at(0);
    EXPECT_TRUE(run.request.solver.traits().automatic);
    EXPECT_EQ(run.solver.name(), run.method);
    EXPECT_EQ(run.solver.number("restart"), 100);
}

} // namespace
} // namespace residua::test
