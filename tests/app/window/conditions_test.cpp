#include "app/views/field/field_options.hpp"
#include "app/views/field/marks.hpp"
#include "tests/app/window/driver.hpp"

#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QTest>
#include <QTextDocumentFragment>
#include <QToolButton>

namespace residua::test {
namespace {

class Conditions : public Window {
protected:
    const Problem& problem() { return *workspace().study().problem; }

    void openSample(const std::string& name) { open(sourcePath("resources/samples/" + name)); }

    /// Does something that changes the set-up, and waits for the new problem.
    void change(const std::function<void()>& action) {
        const auto before = workspace().study().problem;
        action();
        ASSERT_TRUE(
            eventually([&] { return workspace().study().problem != before || !workspace().error().isEmpty(); }));
        ASSERT_EQ(workspace().error().toStdString(), "");
        wait(60);
    }

    void add(const QString& what, const QString& where) {
        QMenu* menu = dynamic_cast<QToolButton&>(control("Add")).menu();
        emit menu->aboutToShow();
        const auto itemOf = [](const QMenu* parent, const QString& text) {
            for (QAction* action : parent->actions())
                if (action->text() == text)
                    return action;
            throw std::runtime_error("no menu item is called " + text.toStdString());
        };
        itemOf(itemOf(menu, what)->menu(), where)->trigger();
    }

    int markPixels(std::size_t row) { return pixelsNear(pixelsOf("Field view"), markColour(row)); }
    QString textOf(const QString& name) { return dynamic_cast<QLineEdit&>(control(name)).text(); }
    QString refinementTable() {
        const QString html = dynamic_cast<QLabel&>(control("Iterations by refinement")).text();
        return QTextDocumentFragment::fromHtml(html).toPlainText().simplified();
    }
};

TEST_F(Conditions, AreSetByNameDrawnAndUndone) {
    openSample("plate.msh");
    const Index innerNodes = problem().system->matrix->rows;
    change([&] { add("Fix", "bore"); });
    change([&] { type("Fix bore", "100*y"); });
    change([&] { add("Flux", "right"); });
    change([&] { add("Coefficient in", "insert"); });
    change([&] { type("Coefficient insert", "1000"); });
    change([&] { type("Source", "0"); });
    const ProblemSetup& setup = problem().setup;
    EXPECT_EQ(setup.fixes, (std::vector<Assignment>{{"bore", Assignment::all, "100*y"}}));
    EXPECT_EQ(setup.coefficients, (std::vector<Assignment>{{"insert", Assignment::all, "1000"}}));
    EXPECT_EQ(setup.sources, (std::vector<Assignment>{{"", Assignment::all, "0"}}));
    EXPECT_GT(problem().system->matrix->rows, innerNodes);

    finishRace();
    wait(300);
    const int marked = markPixels(1);
    click("Marks");
    EXPECT_TRUE(eventually([&] { return markPixels(1) < marked - 200; }));

    change([&] { click("Remove Flux right"); });
    EXPECT_TRUE(problem().setup.fluxes.empty());
    control("Source").setFocus();
    for (int step = 0; step < 7; ++step)
        change([&] { press("Ctrl+Z"); });
    EXPECT_EQ(problem().system->matrix->rows, innerNodes);
    EXPECT_EQ(textOf("Source"), "");
    change([&] { press("Ctrl+Shift+Z"); });
    EXPECT_EQ(textOf("Fix bore"), "0");
}

TEST_F(Conditions, ABadFormulaLosesNothing) {
    openSample("plate.msh");
    const auto before = workspace().study().problem;
    type("Source", "sin(x");
    ASSERT_TRUE(eventually([&] { return shows("Missing parenthesis"); }));
    wait(100);
    EXPECT_EQ(workspace().study().problem, before);
    EXPECT_EQ(textOf("Source"), "sin(x");
    change([&] { type("Source", "sin(x)"); });
    EXPECT_EQ(problem().setup.sources.at(0).value, "sin(x)");

    const Index cells = problem().mesh->cells.size();
    change([&] { click("Refine"); });
    EXPECT_EQ(problem().mesh->cells.size(), 4 * cells);
    change([&] { click("Coarsen"); });
    EXPECT_EQ(problem().mesh->cells.size(), cells);
}

TEST_F(Conditions, RefiningKeepsTheCoarserCountsInSight) {
    click("Remove", 2);
    openSample("plate.msh");
    finishRace();
    const Runs coarse = runs();
    EXPECT_FALSE(shows("by unknowns"));
    change([&] { click("Refine"); });
    finishRace();
    const QString table = refinementTable();
    EXPECT_TRUE(table.contains(QString("CG+Jacobi %1 → %2").arg(coarse[0]->iterations).arg(runs()[0]->iterations)))
        << table.toStdString();
    // Half the edge length is four times the condition, and so twice CG's iterations.
    EXPECT_NEAR(1.0 * runs()[0]->iterations / coarse[0]->iterations, 2, 0.4);
    change([&] { type("Source", "x"); });
    EXPECT_FALSE(shows("by unknowns"));
}

TEST_F(Conditions, ATreatedRunDoesNotTakeThePlainRunsCoarserCount) {
    click("Remove", 2);
    openSample("plate.msh");
    finishRace();
    change([&] { click("Refine"); });
    finishRace();
    click("Settings");
    click("Reorder by RCM");
    press("Space");
    ASSERT_TRUE(eventually([&] { return !runs().empty() && runs().front()->request.settings.treatments.reorder; }));
    finishRace();
    const QString table = refinementTable();
    EXPECT_TRUE(table.contains(QString("CG+Jacobi (RCM) – → %1").arg(runs()[0]->iterations))) << table.toStdString();
}

TEST_F(Conditions, AClickedFaceCarriesALoad) {
    openSample("bracket.msh");
    change([&] { add("Fix", "bolts"); });
    change([&] { choose("Equation", "Elasticity"); });
    EXPECT_EQ(problem().dofs.fields[0].nodes.components, 3);
    EXPECT_TRUE(eventually([&] { return !runs().empty() && runs()[0]->request.solver == "cg+amg"; }));
    add("Load", "Click a face…");
    ASSERT_TRUE(shows("Esc cancels"));
    wait(500);
    const QWidget& view = control("Field view");
    const QPoint middle = view.mapTo(window.get(), view.rect().center() + QPoint(-105, 75));
    change([&] { QTest::mouseClick(window->windowHandle(), Qt::LeftButton, {}, middle); });
    ASSERT_EQ(problem().setup.fluxes.size(), 1U);
    EXPECT_EQ(problem().setup.fluxes[0].component, Assignment::normal);
    EXPECT_FALSE(shows("Esc cancels"));
    EXPECT_TRUE(eventually([&] { return markPixels(1) > 200; }));

    change([&] { choose("Fix bolts: direction", "z"); });
    EXPECT_TRUE(eventually([&] { return shows("slide or turn"); }));
}

TEST_F(Conditions, AMatrixTakesAMeshThatNeedsAnIndex) {
    open(folder.write("k.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 1 1\n2 2 1\n3 3 1\n"));
    click("Mesh and fields");
    click("Attach a mesh");
    chooseFile(sourcePath("resources/samples/plate.msh"));
    ASSERT_TRUE(eventually([&] { return shows("the matrix has 3 rows, but the mesh has"); }));
    choose("Order of the rows", "Rows by an index file…");
    change([&] { chooseFile(folder.write("nodes.txt", "7\n8\n9\n")); });
    EXPECT_EQ(problem().mesh->dim, 2);
    change([&] { click("Detach the mesh"); });
    EXPECT_EQ(problem().mesh->dim, 1);
}

TEST_F(Conditions, OneClickMendsLockingAndTheResultsFollow) {
    openSample("plate.msh");
    ProblemSetup setup{.physics = Physics::elasticity,
                       .materials = {{"", Assignment::all, "rubber"}},
                       .fixes = {{"left", Assignment::all, "0"}}};
    change([&] { workspace().changeSetup(setup, "Set up"); });
    const Index linear = problem().system->matrix->rows;
    change([&] { click("Use second order"); });
    EXPECT_GT(problem().system->matrix->rows, 3 * linear);
    EXPECT_EQ(std::ranges::count(problem().findings, "locking", &Finding::code), 0);
    finishRace();
    ASSERT_TRUE(eventually([&] { return workspace().study().modelSummary != nullptr; }));
    click("Results");
    ASSERT_TRUE(eventually([&] { return shows("Reaction on left"); }));
    choose("Field", "Stress");
    choose("Field and component", "xy component");
    EXPECT_EQ(FieldOptions(workspace().study()).part.component, 3);
    change([&] { click("Second order"); });
    EXPECT_EQ(problem().system->matrix->rows, linear);
}

} // namespace
} // namespace residua::test
