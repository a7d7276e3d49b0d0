#include "app/export/exports.hpp"
#include "app/export/figures/views.hpp"
#include "app/render/charts/ticks.hpp"
#include "app/render/figure.hpp"
#include "app/render/paper.hpp"
#include "engine/analysis/speed_report.hpp"
#include "engine/study/study_file.hpp"
#include "tests/app/window/driver.hpp"

#include <QDesktopServices>
#include <QDir>
#include <QPainter>
#include <QSettings>
#include <QSignalSpy>
#include <QTest>
#include <QTextBrowser>
#include <QUndoStack>

#include <cmath>
#include <filesystem>
#include <fstream>

namespace residua::test {
namespace {

namespace fs = std::filesystem;

class Studies : public Window {
protected:
    void SetUp() override {
        qputenv("XDG_STATE_HOME", folder.path("state").c_str());
        Window::SetUp();
    }
    void TearDown() override { window = nullptr; }

    void writeNotes(const QString& text) {
        click("Notes");
        QTest::keyClicks(&control("Notes text"), text);
        ASSERT_TRUE(eventually([&] { return window->isWindowModified(); }));
    }
    void answer(const QString& question, const QString& button) {
        ASSERT_TRUE(eventually([&] { return shows(question); })) << question.toStdString();
        click(button, button == "Save" || button == "Cancel" ? 1 : 0); // the tool bar has these too
        wait(50);
    }
    void saveAs(const std::string& path) {
        chooseFile(path);
        ASSERT_TRUE(eventually([&] { return shows("Saved " + QFileInfo(path.c_str()).fileName()); }));
    }
    const Study& study() { return workspace().study(); }
    /// Saves the open study with a server's benchmark, and opens that.
    void reopenWithBenchmark() {
        Study saved = study();
        saved.speed = std::make_shared<const SpeedReport>(
            SpeedReport{{},
                        {{Device::cpu(), "A server", 1e10, "poisson3d:99",
                          std::vector(16, KernelTiming{"cg", "", 10, 1, 1, 5e8})}}});
        exportStudy(saved, Subject::solve, folder.path("server.residua"));
        workspace().open(folder.path("server.residua"));
        ASSERT_TRUE(eventually([&] { return study().speed && !study().speed->benchmark.empty(); }));
    }
    void changeProblem(const std::function<void()>& act) {
        const auto before = study().problem;
        act();
        ASSERT_TRUE(eventually([&] { return study().problem != before; }));
    }
};

TEST_F(Studies, SaveAndComeBackAsTheyWereWithoutSolving) {
    open("poisson2d:12");
    finishRace();
    EXPECT_FALSE(window->isWindowModified()) << "nothing has been asked for yet";
    workspace().select({1, 5, 7});
    writeNotes("a_b & <b>50%");
    const std::string path = folder.path("one.residua");
    press("Ctrl+S");
    saveAs(path);
    ASSERT_TRUE(eventually([&] { return window->windowTitle() == "one.residua – Residua"; }));
    const Study before = study();

    showNewWindow();
    drop(path);
    ASSERT_TRUE(eventually([&] { return study().problem != nullptr; }));
    wait(500);
    EXPECT_EQ(study().notes, "a_b & <b>50%");
    EXPECT_EQ(control("Notes text").property("plainText"), "a_b & <b>50%");
    EXPECT_EQ(study().view.selection, before.view.selection);
    ASSERT_EQ(runs().size(), before.runs.size());
    for (std::size_t k = 0; k < runs().size(); ++k) {
        EXPECT_NE(runs()[k]->madeOn, nullptr) << "it was solved again";
        EXPECT_EQ(runs()[k]->history, before.runs[k]->history);
    }
    EXPECT_FALSE(window->isWindowModified());
    EXPECT_EQ(QSettings().value("recent").toStringList().value(0).toStdString(), path);
}

TEST_F(Studies, AskBeforeWorkIsLost) {
    open("poisson2d:8");
    writeNotes("keep");
    window->close();
    answer("Save your work on poisson2d:8 first?", "Cancel");
    EXPECT_TRUE(window->isVisible());

    const std::string path = folder.path("kept.residua");
    drop(folder.write("g.txt", "a b\nb a\n"));
    answer("Save your work on poisson2d:8 first?", "Save");
    saveAs(path);
    ASSERT_TRUE(eventually([&] { return study().problem->input->name == "g.txt"; }));
    EXPECT_EQ(study().notes, "");
    EXPECT_EQ(readStudy(path).study.notes, "keep");

    workspace().setNotes("lose");
    wait(100);
    window->close();
    answer("Save your work on g.txt first?", "Don't save");
    EXPECT_FALSE(window->isVisible());
}

TEST_F(Studies, AreOfferedBackAfterACrash) {
    window->guardAgainstCrashes();
    open("poisson2d:8");
    finishRace();
    writeNotes("not saved");
    const QDir copies(folder.path("state/residua/recovery").c_str());
    std::string own;
    ASSERT_TRUE(eventually([&] {
        own = copies.filePath(copies.entryList(QDir::Dirs | QDir::NoDotAndDotDot).value(0)).toStdString();
        return fs::exists(own + "/unsaved.residua") && readStudy(own + "/unsaved.residua").study.notes == "not saved";
    }));
    const std::string left = copies.filePath("left-by-a-crash").toStdString();
    fs::create_directory(left);
    for (const char* name : {"/unsaved.residua", "/names.ini"})
        fs::copy(own + name, left + name);

    showNewWindow();
    EXPECT_FALSE(fs::exists(own)) << "a window that is closed leaves nothing";
    window->guardAgainstCrashes();
    answer("Restore your work on poisson2d:8?", "Restore");
    ASSERT_TRUE(eventually([&] { return study().notes == "not saved" && window->isWindowModified(); }));
    EXPECT_FALSE(runs().empty());
    trigger("Save");
    saveAs(folder.path("rescued.residua"));
    EXPECT_TRUE(eventually([&] { return copies.isEmpty(QDir::Dirs | QDir::NoDotAndDotDot); }));
}

TEST_F(Studies, LetALostFileBeLocatedAndKeepTheOpenOneOnErrors) {
    const std::string path = folder.path("linked.residua");
    {
        std::ofstream file(path, std::ios::binary);
        writeStudy(studyOf(folder.write("edges.txt", "a b\nb a\n"), {.mostEmbeddedBytes = 1}), file, path);
    }
    fs::rename(folder.path("edges.txt"), folder.path("renamed.txt"));
    open("poisson2d:8");
    drop(folder.write("cut.residua", readFile(path).substr(0, 200)));
    ASSERT_TRUE(eventually([&] { return shows("damaged"); }));
    EXPECT_EQ(study().problem->input->name, "poisson2d:8");

    drop(path);
    answer("links to a file that is not found", "Locate…");
    chooseFile(folder.path("renamed.txt"));
    EXPECT_TRUE(eventually([&] { return study().problem->input->name == "edges.txt"; }));
}

TEST_F(Studies, GetTheirResultsBackOnUndo) {
    open("poisson2d:8");
    finishRace();
    reopenWithBenchmark();
    const Runs saved = runs();
    for (const char* cells : {"2,2=1", "3,3=1"}) {
        ProblemSetup setup = workspace().setup();
        setup.fixedCells = {cells};
        changeProblem([&] { workspace().changeSetup(setup, "Change fixed cells"); });
        finishRace();
        ASSERT_TRUE(study().speed && !study().speed->benchmark.empty());
    }
    const Runs newest = runs();
    workspace().setNotes("written since");
    changeProblem([&] { workspace().undoStack().undo(); });
    changeProblem([&] { workspace().undoStack().redo(); });
    EXPECT_EQ(runs(), newest);
    workspace().undoStack().undo();
    workspace().undoStack().undo();
    wait(300);
    EXPECT_EQ(runs(), saved);
    EXPECT_EQ(study().notes, "written since");
}

TEST_F(Studies, ReadAFileThatIsChosenAgain) {
    open("poisson2d:2");
    ProblemSetup setup = workspace().setup();
    setup.rhs = folder.write("b.txt", "1\n2\n3\n4\n");
    changeProblem([&] { workspace().changeSetup(setup, "Change right side"); });
    finishRace();
    reopenWithBenchmark();
    const Runs saved = runs();
    workspace().changeSetup(setup, "Change right side");
    wait(200);
    EXPECT_EQ(runs(), saved) << "the file is as it was";
    folder.write("b.txt", "5\n2\n3\n4\n");
    changeProblem([&] { workspace().changeSetup(setup, "Change right side"); });
    EXPECT_EQ(study().problem->system->rhs[0], 5);
    changeProblem([&] { workspace().undoStack().undo(); });
    EXPECT_EQ(study().problem->system->rhs[0], 1);
}

TEST_F(Studies, ShowTheirBenchmarkLegiblyAndUnderItsOwnName) {
    open("poisson2d:8");
    finishRace();
    reopenWithBenchmark();
    exportStudy(study(), Subject::solve, folder.path("r.html"));
    EXPECT_NE(readFile(folder.path("r.html")).find("runs. Measured on A server."), std::string::npos);

    const Figure figure = drawView(viewNamed("benchmark", Subject::solve), study(), TaskControl::none());
    EXPECT_GT(paperFor({.size = "column"}, figure).units().height(), 2 * (16 * 15 + 80));
    Chart chart;
    QImage picture(360, 220, QImage::Format_RGB32);
    QPainter painter(&picture);
    chart.paint(painter, picture.size(), std::get<Plot>(figure.panes[0].content), theme());
    ASSERT_EQ(chart.labelBoxes().size(), 16U);
    EXPECT_LE(chart.labelBoxes()[0].bottom(), chart.labelBoxes()[1].top() + 1e-6);

    const auto saved = study().speed;
    trigger("Benchmark…");
    EXPECT_TRUE(eventually([&] { return shows("On poisson3d:99. CPU: A server"); }));
    EXPECT_TRUE(engineIs(Worker::State::idle));
    EXPECT_EQ(study().speed, saved);
}

TEST(LogarithmicAxes, HaveTwoTicksOrMore) {
    const std::vector<Tick> narrow = subdecadeTicks(std::log10(7300), std::log10(15'200), true);
    ASSERT_EQ(narrow.size(), 4U);
    EXPECT_EQ(narrow[0].label, "8,000");
    EXPECT_DOUBLE_EQ(narrow[1].at, 4);
    EXPECT_EQ(decadeTicks(0.5, 3.6, 2).size(), 3U);
}

TEST_F(Studies, TakeNamesWithADotAndNumbersWithAComma) {
    open("poisson2d:8");
    finishRace();
    const std::string path = folder.write("tol1e-8_w1.5.residua", "earlier");
    trigger("Save as…");
    chooseFile(folder.path("tol1e-8_w1.5"));
    ASSERT_TRUE(eventually([&] { return shows("Replace tol1e-8_w1.5.residua?"); }));
    EXPECT_EQ(readFile(path), "earlier");
    click("Replace");
    ASSERT_TRUE(eventually([&] { return shows("Saved tol1e-8_w1.5.residua"); }));
    EXPECT_FALSE(readStudy(path).study.runs.empty());

    trigger("Export…");
    QTest::keyClick(&control("Width"), Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(&control("Width"), "185,5");
    EXPECT_EQ(control("Width").property("value").toDouble(), 185.5);
    click("Save…");
    chooseFile(folder.path("fig_w1.5"));
    EXPECT_TRUE(eventually([&] { return shows("Wrote fig_w1.5.png"); }));
}

TEST_F(Studies, GiveAReportInOneClick) {
    // Any signal that takes a URL can stand in for the desktop's browser.
    QTextBrowser browser;
    const QSignalSpy opened(&browser, &QTextBrowser::anchorClicked);
    QDesktopServices::setUrlHandler("file", &browser, "anchorClicked");
    QSettings().setValue("folder", folder.path("").c_str());
    folder.write("poisson2d-8-report.html", "earlier");
    open("poisson2d:8");
    finishRace();
    click("Report");
    ASSERT_TRUE(eventually([&] { return shows("Wrote "); })) << workspace().error().toStdString();
    QDesktopServices::unsetUrlHandler("file");
    ASSERT_EQ(opened.size(), 1);
    EXPECT_EQ(opened[0][0].toUrl().fileName(), "poisson2d-8-report-2.html");
    EXPECT_EQ(readFile(folder.path("poisson2d-8-report.html")), "earlier");
    const std::string html = readFile(folder.path("poisson2d-8-report-2.html"));
    for (const char* words : {">CG+Jacobi<", ">converged<", "data:image/svg+xml", "residua solve poisson2d:8"})
        EXPECT_NE(html.find(words), std::string::npos) << words;
}

} // namespace
} // namespace residua::test
