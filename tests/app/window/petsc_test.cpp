#include "engine/run/parallel_figures.hpp"
#include "engine/study/study_file.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/support/petsc.hpp"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QProcess>

#include <fstream>

namespace residua::test {
namespace {

class Petsc : public Window {
protected:
    void choosePetsc() {
        ASSERT_TRUE(eventually([&] { return dynamic_cast<QComboBox&>(control("Device")).findText("PETSc") >= 0; }));
        choose("Device", "PETSc");
    }
    const residua::Run* runInPetsc() {
        return !runs().empty() && runs().back()->parallel ? runs().back().get() : nullptr;
    }
};

TEST_F(Petsc, ItsRunsRaceBesideOursAndAreSaved) {
    REQUIRE_PETSC();
    open("poisson2d:40");
    finishRace();
    const std::size_t ours = runs().size();
    EXPECT_FALSE(shows("In PETSc"));
    choosePetsc();
    for (const char* tick : {"hypre", "MUMPS", "Field split"})
        click(tick);
    type("Ranks", "2");
    click("Run");
    ASSERT_TRUE(eventually([&] { return runs().size() == ours + 4; }));
    finishRace();
    for (std::size_t k = ours; k < ours + 3; ++k) {
        EXPECT_TRUE(isSuccess(runs()[k]->outcome.verdict)) << runs()[k]->outcome.reason;
        EXPECT_EQ(runs()[k]->producer.ranks, 2);
    }
    EXPECT_EQ(runs()[ours]->method, "cg+hypre");
    EXPECT_EQ(runs().back()->outcome.verdict, Verdict::unsuitable) << "there is only one field";
    workspace().select({ours});
    choose("Field", "Rank");
    EXPECT_TRUE(eventually([&] { return shows("Ranks by residual"); }));

    const std::string path = folder.path("a.residua");
    {
        std::ofstream file(path, std::ios::binary);
        writeStudy(workspace().study(), file, path);
    }
    const auto saved = readStudy(path).study.runs.at(ours);
    EXPECT_EQ(saved->history, runs()[ours]->history);
    EXPECT_EQ(saved->parallel->rankStarts, (std::vector<std::int64_t>{0, 800, 1600}));
}

TEST_F(Petsc, ARunPausesStepsAndIsCancelledWithItsField) {
    REQUIRE_PETSC();
    open("poisson2d:100");
    finishRace();
    choosePetsc();
    click("GAMG");
    type("Options", "-ksp_type richardson -pc_type jacobi");
    click("Run");
    ASSERT_TRUE(eventually([&] { return runInPetsc() != nullptr && runInPetsc()->frames.size() > 2; }));
    click("Pause");
    ASSERT_TRUE(eventually([&] { return engineIs(Worker::State::paused); }));
    wait(1000);
    const std::int64_t held = runInPetsc()->iterations;
    wait(300);
    EXPECT_EQ(runInPetsc()->iterations, held);
    click("Step");
    EXPECT_TRUE(eventually([&] { return runInPetsc()->iterations == held + 1; }));
    click("Cancel");
    ASSERT_TRUE(eventually([&] { return runInPetsc()->outcome.verdict == Verdict::cancelled; }));
    EXPECT_EQ(std::ssize(runInPetsc()->history), runInPetsc()->iterations + 1);
    EXPECT_EQ(runInPetsc()->frames.back()->iteration, runInPetsc()->iterations);
    EXPECT_LT(runInPetsc()->residual, 1);
}

TEST_F(Petsc, ABatchJobIsWrittenAndItsResultsOpen) {
    REQUIRE_PETSC();
    open("poisson2d:20");
    finishRace();
    choosePetsc();
    click("Write a batch job…");
    chooseFile(folder.path("job"));
    ASSERT_TRUE(eventually([&] { return shows("The batch job is written."); }));
    click("Close");
    ASSERT_EQ(QProcess::execute("sh", {QString::fromStdString(folder.path("job/job.sh"))}), 0);
    open(folder.path("job/job.residua"));
    ASSERT_TRUE(eventually([&] { return runs().size() == 1; }));
    EXPECT_EQ(runs()[0]->method, "cg+gamg");
    EXPECT_EQ(runs()[0]->outcome.verdict, Verdict::converged);
}

TEST_F(Petsc, BetterOptionsAreFoundAndCopied) {
    REQUIRE_PETSC();
    open("convdiff2d:20:1");
    finishRace();
    choosePetsc();
    click("Find better options…");
    ASSERT_TRUE(eventually([&] { return shows("gave a right answer first"); }));
    click("Copy the line");
    EXPECT_TRUE(QApplication::clipboard()->text().startsWith("-ksp_type "));
    click("Add to the runs");
    EXPECT_TRUE(runInPetsc() != nullptr && isSuccess(runInPetsc()->outcome.verdict));
}

} // namespace
} // namespace residua::test
