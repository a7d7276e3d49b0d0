// What a student does in a lesson beside looking: predicting, racing a script, and taking a figure away.

#include "app/render/charts/convergence.hpp"
#include "app/ui/wording.hpp"
#include "engine/study/study_file.hpp"
#include "tests/app/window/lessons/lesson_window.hpp"

#include <QFile>
#include <QProcess>
#include <QTest>

namespace residua::test {
namespace {

class TakingPart : public LessonWindow {
protected:
    void openStep(const char* lesson, int step) {
        centralStack().open(lesson);
        centralStack().goTo(step);
        awaitPicture();
    }
    QString caption() { return exhibitView().accessibleDescription(); }

    static QString python() { return qEnvironmentVariable("RESIDUA_WATCH_ENVIRONMENT") + "/bin/python"; }
    void startScript() {
        trigger("Race a method of your own…");
        chooseFile(folder.path(""));
        ASSERT_TRUE(eventually([&] { return QFile::exists(toQt(folder.path("my_method_b.mtx"))); }));
    }
    /// Puts SciPy's CG in place of the method that the script comes with.
    void writeScipysCg() {
        QFile file(toQt(folder.path("my_method.py")));
        ASSERT_TRUE(file.open(QIODevice::ReadOnly));
        QByteArray script = file.readAll();
        script.replace("        solve(A, b, recorder)",
                       "        scipy.sparse.linalg.cg(A, b, rtol=TOLERANCE, callback=recorder)");
        folder.write("my_method.py",
                     script.replace("import scipy.io", "import scipy.io, scipy.sparse.linalg").toStdString());
    }
    void runScript() {
        QProcess process;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PYTHONPATH", QCoreApplication::applicationDirPath() + "/../python");
        process.setProcessEnvironment(environment);
        process.start(python(), {toQt(folder.path("my_method.py"))});
        ASSERT_TRUE(eventually([&] { return process.state() == QProcess::NotRunning; }));
        ASSERT_EQ(process.exitCode(), 0) << process.readAllStandardError().toStdString();
    }
};

TEST_F(TakingPart, TheAnswerStaysHiddenUntilANumberIsPredicted) {
    openStep("saddle-points", 2);
    ASSERT_TRUE(reads("64 pressures"));
    EXPECT_FALSE(exhibitView().isVisible());
    EXPECT_FALSE(control("Step's text").accessibleDescription().contains("One for each"));
    press("Ctrl+E");
    EXPECT_THROW(control("Save…"), std::runtime_error);
    type("Prediction", "many");
    EXPECT_TRUE(centralStack().isAsking());
    type("Prediction", "60");
    EXPECT_TRUE(reads("Close: you said 60") && reads("negative? 64.") && reads("One for each"));
    EXPECT_TRUE(exhibitView().isVisible());

    exhibitView().change([](ExhibitSettings& settings) { settings.set("cells", 4); });
    for (const char* key : {"PgUp", "PgDown"})
        press(key);
    awaitPicture();
    EXPECT_TRUE(reads("16 pressures") && reads("negative? 64.")) << "the answer is that of the step as it was asked";
    press("R");
    type("Prediction", "64");
    EXPECT_TRUE(reads("Right"));
}

TEST_F(TakingPart, AStepsFigureIsExportedAsItShows) {
    openStep("gmres", 1);
    exhibitView().change([](ExhibitSettings& settings) { settings.set("centre", 3); });
    awaitPicture();
    wait(100);
    press("Ctrl+E");
    QWidget& preview = control("Preview");
    ASSERT_TRUE(eventually([&] { return preview.accessibleDescription().isEmpty(); }));
    QTest::mouseClick(&preview, Qt::LeftButton); // which places notes in a study's export, and does nothing here
    for (const std::string name : {"step.svg", "step.png", "step.pdf"}) {
        click("Save…");
        chooseFile(folder.path(name));
        ASSERT_TRUE(eventually([&] { return shows("Wrote " + toQt(name)); }));
    }
    QFile svg(toQt(folder.path("step.svg"))), pdf(toQt(folder.path("step.pdf")));
    ASSERT_TRUE(svg.open(QIODevice::ReadOnly) && pdf.open(QIODevice::ReadOnly));
    const QString text = svg.readAll();
    EXPECT_TRUE(text.contains("The least residual") && text.contains(caption())) << caption().toStdString();
    EXPECT_TRUE(pdf.readAll().startsWith("%PDF"));
    EXPECT_GT(colouredShare(QImage(toQt(folder.path("step.png"))).scaledToWidth(400)), 0);
}

TEST_F(TakingPart, APythonScriptRacesInAnExhibit) {
    if (!QFile::exists(python()))
        GTEST_SKIP() << "RESIDUA_WATCH_ENVIRONMENT names no Python";
    openStep("krylov-spaces", 2);
    startScript();
    runScript();
    ASSERT_TRUE(eventually([&] { return caption().contains("“my method” is at"); })) << caption().toStdString();
    photograph("own-method");

    writeScipysCg();
    runScript();
    ASSERT_TRUE(eventually([&] { return caption().contains("“my method” takes"); })) << caption().toStdString();
    const Measures& values = exhibitView().values();
    EXPECT_NEAR(std::get<double>(values.at("own_iterations")), std::get<double>(values.at("iterations")), 1);

    exhibitView().change([](ExhibitSettings& settings) { settings.set("spectrum", "1,2,3,4"); });
    ASSERT_TRUE(eventually([&] { return caption().contains("was run on another system"); }));
    ASSERT_TRUE(eventually([&] { return QFileInfo(toQt(folder.path("my_method.mtx"))).size() < 200; }));
    wait(100);
    runScript();
    EXPECT_TRUE(eventually([&] { return caption().contains("“my method” takes 4 iterations"); }));

    // What it saved can also be dropped, on its own step only.
    click("Stop racing the script");
    exhibitView().change([](ExhibitSettings& settings) { settings.set("own_history", ""); });
    awaitPicture();
    drop(folder.path("my_method.residua"));
    EXPECT_TRUE(eventually([&] { return caption().contains("“my method” takes 4 iterations"); }));
    press("R");
    awaitPicture();
    drop(folder.path("my_method.residua"));
    EXPECT_TRUE(eventually([&] { return workspace().study().recorded && !centralStack().showsLesson(); }));
}

TEST_F(TakingPart, APythonScriptRacesOnALecturersProblem) {
    if (!QFile::exists(python()))
        GTEST_SKIP() << "RESIDUA_WATCH_ENVIRONMENT names no Python";
    open("poisson2d:12");
    finishRace();
    const std::size_t ours = runs().size();
    press("Ctrl+L");
    click("Edit the lesson");
    startScript();
    writeScipysCg();
    runScript();
    ASSERT_TRUE(eventually([&] { return runs().size() == ours + 1; }));
    const std::shared_ptr<const residua::Run> own = runs().back();
    EXPECT_EQ(titleOf(*own), "Python my method");
    EXPECT_EQ(own->outcome.verdict, Verdict::converged);
    workspace().select({.run = ours, .iteration = 3});
    wait(300);
    photograph("own-method-in-study");

    const auto first = runs().front();
    press("Ctrl+R");
    ASSERT_TRUE(eventually([&] { return runs().front() != first && runs().back() == own; }));
    EXPECT_EQ(runs().size(), ours + 1);
    press("Ctrl+S");
    chooseFile(folder.path("week.residua"));
    ASSERT_TRUE(eventually([&] { return shows("Saved week.residua"); }));
    EXPECT_EQ(readStudy(folder.path("week.residua")).study.runs.back()->history, own->history);
}

} // namespace
} // namespace residua::test
