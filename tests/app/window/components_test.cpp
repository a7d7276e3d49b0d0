#include "app/ui/theme.hpp"
#include "tests/app/window/driver.hpp"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QLabel>
#include <QTabBar>
#include <QTableView>
#include <QTest>

namespace residua::test {
namespace {

constexpr const char* drawing = "Component drawing";
constexpr const char* matrix = "Block-triangular matrix";
const QColor firstColour(groupColour(0)), secondColour(groupColour(1));

class ComponentsWindow : public Window {
protected:
    /// start → {a, b, c} → {x, <b>y} → end
    void openSmallGraph() {
        open(folder.write("small.csv", "start,a\na,b\nb,c\nc,a\nc,x\nx,<b>y\n<b>y,x\nx,end\n"));
        ASSERT_TRUE(eventually([&] { return endedRuns() == 5 && pixelsNear(pixelsOf(drawing), firstColour) > 300; }));
    }
    std::size_t endedRuns() {
        const auto& split = workspace().study().decomposition;
        return split ? split->runs.size() : 0;
    }
    QString caption() { return dynamic_cast<QLabel&>(control("Component caption")).text(); }
    bool captionHas(const QString& text) {
        return eventually([&] { return caption().contains(text); });
    }
    QTableView& table() { return dynamic_cast<QTableView&>(control("Component table")); }
    QString cell(int row, int column) { return table().model()->index(row, column).data().toString(); }
    /// The mouse meets the topmost widget of a view.
    QWidget* surfaceOf(const char* view) { return control(view).childAt(control(view).rect().center()); }
    void zoomIn(const char* view, int notches) {
        const QPointF at = control(view).rect().marginsRemoved({44, 40, 96, 34}).center(); // on the matrix's diagonal
        QWheelEvent wheel(at, at, {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(surfaceOf(view), &wheel);
    }
};

TEST_F(ComponentsWindow, DrawsAGraphAtOnceAndFoldsIt) {
    openSmallGraph();
    EXPECT_TRUE(captionHas("4 components. The largest has 3 of 7 vertices"));
    EXPECT_GT(pixelsNear(pixelsOf(drawing), secondColour), 200);
    const QImage unfolded = pixelsOf(drawing);
    click("Condensation");
    EXPECT_TRUE(eventually(
        [&] { return pixelsNear(pixelsOf(drawing), firstColour) > 1.5 * pixelsNear(unfolded, firstColour); }));
    click("Condensation");
    EXPECT_TRUE(eventually(
        [&] { return pixelsNear(pixelsOf(drawing), firstColour) < 1.2 * pixelsNear(unfolded, firstColour); }));
}

TEST_F(ComponentsWindow, OpensAnEmptyGraph) {
    openSmallGraph();
    const QAbstractItemModelTester contract(table().model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
    open(folder.write("empty.dot", "digraph {}\n"));
    EXPECT_TRUE(eventually([&] { return endedRuns() == 5 && workspace().study().decomposition->runs[0].count == 0; }));
    EXPECT_TRUE(eventually([&] { return table().model()->rowCount() == 0; }));
}

TEST_F(ComponentsWindow, SharesOneSelectionAndExplainsIt) {
    openSmallGraph();
    type("Find a vertex", "nobody");
    EXPECT_TRUE(shows("No vertex is called"));
    type("Find a vertex", "<b>y");
    EXPECT_TRUE(shows("<b>y is one of 2 vertices in component 2."));
    EXPECT_EQ(cell(table().currentIndex().row(), 0), "2");
    type("Why is it together with…", "start");
    EXPECT_TRUE(captionHas("Not together: start → a → b → c → x → <b>y (5 edges), but no path leads back."));

    table().selectRow(0);
    EXPECT_EQ(workspace().selection().node, 1);
    type("Why is it together with…", "c");
    EXPECT_TRUE(captionHas("Together, because a → b → c (2 edges) and back c → a (1 edge)."));
    EXPECT_TRUE(eventually([&] { return pixelsNear(pixelsOf(drawing), theme().bad) > 50; }));

    const QImage picture = pixelsOf(drawing);
    QPoint onSecond;
    for (int x = 0; x < picture.width(); ++x)
        for (int y = 0; y < picture.height(); ++y)
            onSecond = picture.pixelColor(x, y) == secondColour ? QPoint(x, y) : onSecond;
    QTest::mouseClick(surfaceOf(drawing), Qt::LeftButton, {}, onSecond);
    EXPECT_TRUE(shows("vertices in component 2."));
}

TEST_F(ComponentsWindow, PlaysBackWhatEachAlgorithmDid) {
    openSmallGraph();
    click("First step");
    EXPECT_TRUE(captionHas("At the start"));
    EXPECT_TRUE(eventually([&] { return pixelsNear(pixelsOf(drawing), firstColour) < 100; }));
    click("Next step");
    EXPECT_TRUE(captionHas("Trim: start and end have no way in or no way out"));
    click("Next step");
    EXPECT_TRUE(captionHas("as the pivot"));
    EXPECT_TRUE(eventually([&] { return pixelsNear(pixelsOf(drawing), theme().bad) > 200; }));
    choose("Playback", "Tarjan");
    click("Next step");
    EXPECT_TRUE(captionHas("The depth-first search enters start"));
    click("Last step");
    EXPECT_TRUE(captionHas("4 components"));
}

TEST_F(ComponentsWindow, ShowsALargeGraphAsAMatrixAndOpensItsComponents) {
    open("chain:110:3");
    ASSERT_TRUE(eventually([&] { return endedRuns() == 1 && colouredShare(pixelsOf(matrix)) > 0.002; }));
    // Close enough for single entries, the components have their colours and the colour bar goes.
    const auto hasColourBar = [&] {
        const QImage picture = pixelsOf(matrix);
        return colouredShare(picture.copy(picture.width() - 90, 0, 90, picture.height())) > 0.01;
    };
    ASSERT_TRUE(eventually(hasColourBar));
    zoomIn(matrix, 30);
    EXPECT_TRUE(eventually([&] { return !hasColourBar(); }));

    table().sortByColumn(0, Qt::DescendingOrder);
    EXPECT_EQ(cell(0, 0), "12,099");
    EXPECT_EQ(cell(0, 2), "sink");
    table().selectRow(0);
    QTest::keyClick(&table(), Qt::Key_Return);
    EXPECT_TRUE(captionHas("In this component of 3 vertices, only the red edge points back up."));
    EXPECT_TRUE(eventually([&] { return colouredShare(pixelsOf(drawing)) > 0.005; }));
}

TEST_F(ComponentsWindow, PaintsAMatrixsComponentsOnItsGrid) {
    open("poisson2d:12");
    auto& tabs = dynamic_cast<QTabBar&>(control("Pages"));
    tabs.setCurrentIndex(tabs.count() - 1);
    click("Run");
    ASSERT_TRUE(eventually([&] { return endedRuns() == 5; }));
    EXPECT_TRUE(eventually([&] { return pixelsNear(pixelsOf(matrix), firstColour) > 2000; }));
    click("Mesh");
    EXPECT_TRUE(eventually([&] { return pixelsNear(pixelsOf("Components on the mesh"), firstColour) > 50'000; }));
}

TEST_F(ComponentsWindow, CancelsAnAlgorithmOnItsWorstCase) {
    openSmallGraph();
    for (const char* other : {"Tarjan", "Colouring", "OBF"})
        click(other);
    std::string pairs;
    for (int v = 0; v < 200'000; ++v)
        pairs += std::to_string(v) + " " + std::to_string(v ^ 1) + "\n";
    open(folder.write("pairs.txt", pairs));
    ASSERT_TRUE(eventually([&] { return endedRuns() == 1 && workspace().engine().status().fraction > 0; }));
    click("Cancel");
    ASSERT_TRUE(eventually([&] { return shows("The race was cancelled."); }));
    EXPECT_TRUE(captionHas("100,000 components"));

    // So many rows are sorted in the background, and the selection follows its component.
    type("Find a vertex", "1001");
    table().sortByColumn(3, Qt::DescendingOrder);
    ASSERT_TRUE(eventually([&] { return cell(0, 3) == "199998"; }));
    EXPECT_EQ(table().currentIndex().row(), (199'998 - 1000) / 2);
}

} // namespace
} // namespace residua::test
