#include "app/ui/theme.hpp"
#include "app/views/components/label_placer.hpp"
#include "engine/components/cuts/cut.hpp"
#include "tests/app/window/driver.hpp"

#include <QLabel>
#include <QPainter>
#include <QTableView>
#include <QTest>

namespace residua::test {
namespace {

class UntangleWindow : public Window {
protected:
    static constexpr const char* picture = "Component drawing";

    void openAndSplit(const std::string& name, const std::string& text) {
        open(folder.write(name, text));
        ASSERT_TRUE(eventually([&] { return workspace().study().decomposition && split().runs.size() == 5; }));
    }
    /// Two cycles share the edge from x.a to x.b, which is the dearest.
    void openModules() {
        openAndSplit("g.csv", "source,target,calls\np.x.a,p.x.b,9\np.x.b,p.y.c,2\np.y.c,p.x.a,3\np.x.b,p.y.d,5\np.y.d,"
                              "p.x.a,4\np.x.a,p.z,1\n");
    }
    const Decomposition& split() { return *workspace().study().decomposition; }
    bool says(const QString& text) {
        return eventually([&] { return dynamic_cast<QLabel&>(control("Component caption")).text().contains(text); });
    }
    QTableView& list(const QString& name) { return dynamic_cast<QTableView&>(control(name)); }
    /// Such as "a b; c d".
    std::string rowsOf(const QString& name) {
        const QAbstractItemModel& model = *list(name).model();
        QStringList rows;
        for (int row = 0; row < model.rowCount(); ++row) {
            QStringList cells;
            for (int column = 0; column < model.columnCount(); ++column)
                cells << model.index(row, column).data().toString();
            rows << cells.join(' ').simplified();
        }
        return rows.join("; ").toStdString();
    }
};

TEST_F(UntangleWindow, CutsProtectsAndUndoes) {
    openModules();
    click("Untangle");
    ASSERT_TRUE(says("only the red edge points back up."));
    EXPECT_EQ(rowsOf("Cut list"), "x.a x.b 4 4 9");
    EXPECT_TRUE(eventually([&] { return pixelsNear(pixelsOf(picture), theme().bad) > 150; }));
    click("Matrix");
    EXPECT_TRUE(eventually([&] { return pixelsNear(pixelsOf("Block-triangular matrix"), theme().bad) > 1000; }));

    list("Cut list").selectRow(0);
    ASSERT_TRUE(says("Together, because x.a –9→ x.b"));
    EXPECT_EQ(rowsOf("Edge list"), "1 x.a x.b 9; 2 x.b y.c 2; 3 y.c x.a 3");
    click("Cut it");
    ASSERT_TRUE(says("With 1 edge cut, no cycle is left."));
    EXPECT_EQ(split().components->count(), 5);
    EXPECT_EQ(rowsOf("Cut list"), "x.a x.b cut 9");
    press("Ctrl+Z");
    ASSERT_TRUE(says("Cutting 1 edge"));
    EXPECT_EQ(split().components->count(), 2);

    list("Cut list").selectRow(0);
    ASSERT_TRUE(says("Together"));
    click("Protect it");
    ASSERT_TRUE(says("Cutting 2 edges"));
    choose("Weight", "Least calls");
    ASSERT_TRUE(says("(total calls: 6)"));
    EXPECT_EQ(rowsOf("Cut list"), "x.b y.c 2 1 1; y.d x.a 4 1 3; x.a x.b kept");

    click("Run");
    wait(300);
    EXPECT_EQ(split().cut->weight, 6);
    for (int step = 0; step < 3; ++step)
        press("Ctrl+Z");
    EXPECT_TRUE(says("2 components"));
    EXPECT_EQ(split().edits, GraphEdits());
}

TEST_F(UntangleWindow, RefusesToProtectAWholeCycle) {
    openAndSplit("g.dot", "digraph { a -> a }");
    click("Untangle");
    ASSERT_TRUE(says("Cutting 1 edge"));
    list("Cut list").selectRow(0);
    ASSERT_TRUE(says("A shortest cycle"));
    click("Protect it");
    ASSERT_TRUE(eventually([&] { return workspace().error().contains("all its edges are protected"); }));
    EXPECT_TRUE(split().edits.kept.empty());
}

TEST_F(UntangleWindow, ListsLightsColoursAndGroups) {
    openModules();
    EXPECT_THROW(control("Edge list"), std::runtime_error);
    type("Find a vertex", "x.a");
    EXPECT_EQ(rowsOf("Edge list"), "to x.b 9; to z 1; from y.c 3; from y.d 4");
    EXPECT_TRUE(eventually([&] { return pixelsNear(pixelsOf(picture), theme().warning) > 60; }));
    const QColor green(groupColour(2));
    EXPECT_LT(pixelsNear(pixelsOf(picture), green), 10);
    choose("Colour", "Edge’s calls");
    EXPECT_TRUE(eventually([&] { return pixelsNear(pixelsOf(picture), green) > 20; }));

    choose("Group", "3 like p.x");
    ASSERT_TRUE(says("The largest has 2 of 3 vertices"));
    list("Component table").selectRow(0);
    QTest::keyClick(&list("Component table"), Qt::Key_Return);
    EXPECT_TRUE(says("Cutting 1 edge between groups, or 2 of the file's"));
}

TEST_F(UntangleWindow, ShowsTheRunIntoEachTrap) {
    openAndSplit("s.aut", "des (0, 5, 5)\n(0, a, 1)\n(1, b, 2)\n(2, c, 3)\n(3, d, 2)\n(0, e, 4)\n");
    ASSERT_TRUE(says("leads to 1 deadlock and 1 trap"));
    EXPECT_EQ(rowsOf("Trap list"), "deadlock 4 1 1; trap 2 2 2");
    list("Trap list").selectRow(1);
    ASSERT_TRUE(says("trap of 2 states takes 2 steps"));
    choose("Chart", "Path");
    EXPECT_EQ(rowsOf("Edge list"), "1 0 1 a; 2 1 2 b");
    type("Find a vertex", "2");
    click("Initial state");
    EXPECT_TRUE(says("No deadlock and no trap"));
}

TEST_F(UntangleWindow, HidesWhatDoesNotApply) {
    open("path:5");
    ASSERT_TRUE(says("No cycle"));
    for (const char* name : {"Untangle", "Group", "Colour", "Weight", "Cut", "Traps", "Initial state"})
        EXPECT_THROW(control(name), std::runtime_error) << name;
}

TEST_F(UntangleWindow, NoLabelIsWrittenOverAnother) {
    QImage paper(300, 200, QImage::Format_RGB32);
    QPainter painter(&paper);
    LabelPlacer placer(painter, paper.rect(), theme());
    int placed = 0;
    for (int k = 0; k < 20; ++k)
        placed += placer.place({"a rather long name", themeFont(12), Qt::black, {150, 100}, 5, {}, true}) ? 1 : 0;
    EXPECT_GE(placed, 2);
    EXPECT_LE(placed, 6); // above, beside and below, on two sides
}

} // namespace
} // namespace residua::test
