// What the mouse does in the exhibits on beliefs, paths and cycles, judged by what they then measure.

#include "app/lessons/exhibit.hpp"

#include <gtest/gtest.h>

namespace residua {
namespace {

/// An exhibit with its settings, in a pane in which places are easy to work out.
class Trial {
public:
    Trial(std::string_view name, QSizeF size)
        : settings(exhibitNamed(name).defaults), exhibit_(exhibitNamed(name)), size_(size) {}

    void drag(QPointF from, QPointF to, bool secondary = false) {
        exhibit_.point({Pointer::Phase::press, 0, size_, from, from, from, secondary}, settings);
        if (to != from)
            exhibit_.point({Pointer::Phase::drag, 0, size_, to, from, from, secondary}, settings);
        exhibit_.point({Pointer::Phase::release, 0, size_, to, to, from, secondary}, settings);
    }
    void click(QPointF at, bool secondary = false) { drag(at, at, secondary); }
    double operator[](std::string_view measure) const {
        return std::get<double>(exhibit_.show(settings, TaskControl::none()).measures.at(std::string(measure)));
    }

    ExhibitSettings settings;

private:
    const Exhibit& exhibit_;
    QSizeF size_;
};

TEST(GraphExhibits, AClickClosesALoopAndAnotherOpensIt) {
    Trial trial("belief-lattice", {550, 526});
    // The middle of the picture lies on the middle row's middle edge.
    const QPointF middle(275, 250);
    trial.settings.set("links", "all");
    trial.click(middle);
    EXPECT_EQ(trial["loops"], 5);
    trial.click(middle);
    EXPECT_EQ(trial["loops"], 6);
}

TEST(GraphExhibits, WallsAreDrawnAndErasedAndTheGoalIsDragged) {
    Trial trial("paths", {41 * 20 + 106, 27 * 20 + 36});
    const auto cell = [](int column, int row) { return QPointF(20 + 20 * column, 16 + 20 * row); };
    trial.settings.set("walls", "none");
    EXPECT_EQ(trial["arriving"], 41 * 27 - 1);
    trial.drag(cell(30, 0), cell(30, 40));
    EXPECT_EQ(trial["arriving"], 10 * 27 - 1);
    EXPECT_EQ(trial["start_arrives"], 0);
    trial.drag(cell(34, 13), cell(2, 2));
    EXPECT_EQ(trial["arriving"], 30 * 27 - 1);
    trial.click(cell(30, 5));
    EXPECT_EQ(trial["arriving"], 40 * 27);
    trial.drag(cell(15, 13), cell(2, 3));
    EXPECT_EQ(trial["moves"], 1);
}

TEST(GraphExhibits, AGraphIsEditedByClicking) {
    Trial trial("components", {912, 528});
    const auto at = [](double x, double y) { return QPointF(6 + 5 * x, 502 - 5 * y); };
    trial.click(at(168, 92));
    trial.click(at(8, 20));
    EXPECT_EQ(trial["components"], 1);
    trial.click(at(168, 92));
    trial.click(at(8, 20));
    EXPECT_EQ(trial["components"], 8);
    // The arrow from C to D.
    trial.click(at(40, 35));
    EXPECT_EQ(trial["components"], 10);
    trial.click(at(172, 44));
    EXPECT_EQ(trial["vertices"], 19);
    trial.drag(at(172, 44), at(6, 50));
    trial.click(at(6, 50), true);
    EXPECT_EQ(trial["vertices"], 18);
    // Without J, its cycle falls into I and K.
    trial.click(at(168, 22), true);
    EXPECT_EQ(trial["alone"], 8);
}

} // namespace
} // namespace residua
