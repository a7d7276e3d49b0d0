#include "app/lessons/exhibit.hpp"
#include "engine/base/input_error.hpp"

#include <QPainter>

#include <gtest/gtest.h>

#include <cmath>
#include <ranges>

namespace residua::test {
namespace {

constexpr QSizeF room(620, 330);

ExhibitOutput show(const Exhibit& exhibit, const ExhibitSettings& settings) {
    return exhibit.show(settings, TaskControl::none());
}

double measure(const Exhibit& exhibit, const ExhibitSettings& settings, const std::string& name) {
    return std::get<double>(show(exhibit, settings).measures.at(name));
}

/// A unit at a time, as a slow hand would.
void drag(const Exhibit& exhibit, ExhibitSettings& settings, std::size_t pane, QPointF from, int rightwards,
          bool secondary = false) {
    Pointer pointer{Pointer::Phase::press, pane, room, from, from, from, secondary};
    exhibit.point(pointer, settings);
    for (int moved = 0; moved <= std::abs(rightwards); ++moved) {
        const bool last = moved == std::abs(rightwards);
        pointer.phase = last ? Pointer::Phase::release : Pointer::Phase::drag;
        pointer.previous = std::exchange(pointer.at, pointer.at + QPointF(last ? 0 : rightwards > 0 ? 1 : -1, 0));
        exhibit.point(pointer, settings);
    }
}

TEST(IterationExhibits, AClickOnACellGoesToItsUpdate) {
    const Exhibit& exhibit = exhibitNamed("one-sweep");
    ExhibitSettings settings = exhibit.defaults.with({{{"method", "gauss-seidel"}, {"n", "3"}, {"update", "11"}}});
    drag(exhibit, settings, 0, {165, 157}, 0);
    EXPECT_EQ(settings.whole("update"), 9 + 5) << "the middle cell, in the second sweep";
}

TEST(IterationExhibits, AResidualOfExactlyZeroIsDrawnAsAFall) {
    ensureApplication();
    const Exhibit& exhibit = exhibitNamed("gmres");
    const Figure figure = show(exhibit, exhibit.defaults.with({{{"matrix", "shift"}}})).figure;
    Chart chart;
    QImage picture(400, 300, QImage::Format_RGB32);
    QPainter painter(&picture);
    chart.paint(painter, picture.size(), std::get<Plot>(figure.panes.back().content), lightTheme());
    EXPECT_GT(chart.labelBoxes().front().top(), chart.plotArea().center().y()) << "the label is at the curve's end";
}

TEST(IterationExhibits, EntriesAndTheStartFollowADrag) {
    const Exhibit& exhibit = exhibitNamed("two-unknowns");
    ExhibitSettings settings = exhibit.defaults;
    const QPointF belowTheDiagonal(234, 100);
    drag(exhibit, settings, 1, belowTheDiagonal, 50);
    EXPECT_EQ(settings, exhibit.defaults.with({{{"a12", "2"}}}));
    EXPECT_TRUE(show(exhibit, settings).figure.subtitle.contains("singular"));
    drag(exhibit, settings, 1, belowTheDiagonal, -2000);
    EXPECT_EQ(settings.text("a12"), "-9");
    drag(exhibit, settings, 0, {300, -500}, 2000);
    EXPECT_EQ(settings.text("x1") + " " + settings.text("x2"), "4 4");
}

TEST(IterationExhibits, MultigridRemovesWhatIsPainted) {
    const Exhibit& exhibit = exhibitNamed("multigrid");
    ExhibitSettings settings = exhibit.defaults.with({{{"painting", ""}, {"brush", "12"}}});
    EXPECT_TRUE(show(exhibit, settings).figure.subtitle.startsWith("Nothing is painted"));
    drag(exhibit, settings, 0, {300, 170}, 20, true);
    EXPECT_NE(settings.text("painting").find('a'), std::string::npos);
    EXPECT_EQ(settings.text("painting").find('y'), std::string::npos);
    EXPECT_EQ(settings.whole("cycles"), 0);
    settings.set("cycles", 6);
    EXPECT_LT(measure(exhibit, settings, "left"), 0.01);
    EXPECT_GT(measure(exhibit, settings, "left_alone"), 0.5);
    settings.set("painting", "?");
    EXPECT_THROW(show(exhibit, settings), InputError);
}

TEST(IterationExhibits, EigenvaluesAreDraggedAddedAndRemoved) {
    const Exhibit& exhibit = exhibitNamed("polynomial");
    ExhibitSettings settings = exhibit.defaults.with({{{"spectrum", "1,4:8:50"}}});
    const double unit = (room.width() - 64) / 10.3;
    const auto at = [&](double eigenvalue) { return QPointF(52 + unit * eigenvalue, 280); };
    drag(exhibit, settings, 0, at(1), -500);
    EXPECT_NEAR(measure(exhibit, settings, "kappa"), 8 / 0.05, 1e-9);
    drag(exhibit, settings, 0, at(8), 500);
    EXPECT_EQ(settings.text("spectrum"), "0.05,4:10:50");
    drag(exhibit, settings, 0, at(7), -qRound(2 * unit));
    EXPECT_NEAR(measure(exhibit, settings, "kappa"), 8 / 0.05, 2);
    drag(exhibit, settings, 0, at(9.5), 0);
    EXPECT_EQ(measure(exhibit, settings, "unknowns"), 52);
    drag(exhibit, settings, 0, at(5), 0, true);
    EXPECT_EQ(settings.text("spectrum"), "0.05,9.5");
    EXPECT_EQ(measure(exhibit, settings, "iterations"), 2);
    for (const char* faulty : {"", "0", "3:2:5", "1:2:1000", "1:2", "nan", "1,,2"})
        EXPECT_THROW(show(exhibit, settings.with({{{"spectrum", faulty}}})), InputError) << faulty;
}

/// Of M⁻¹A on the five-point grid, where M = (D + L) D⁻¹ (D + U) in natural order: ILU, or else SSOR with ω = 1.
double naturalCondition(int side, bool ilu) {
    const int pitch = side + 2; // with a rim of zeros
    std::vector<int> cells;
    std::vector<double> inverseD(static_cast<std::size_t>(pitch) * pitch);
    for (int k = 0; k < side * side; ++k) {
        const int i = cells.emplace_back((k / side + 1) * pitch + k % side + 1);
        inverseD[i] = 1 / (4 - (ilu ? inverseD[i - 1] + inverseD[i - pitch] : 0));
    }
    const auto distanceOfFarthestEigenvalue = [&](double from) {
        std::vector<double> x(inverseD.size()), z = x;
        for (const int i : cells)
            x[i] = 1 + i % 7;
        double growth = 1;
        for (int power = 0; power < 1500; ++power) {
            for (const int i : cells)
                z[i] = inverseD[i] *
                       (4 * x[i] - x[i - 1] - x[i + 1] - x[i - pitch] - x[i + pitch] + z[i - 1] + z[i - pitch]);
            for (const int i : cells | std::views::reverse)
                z[i] += inverseD[i] * (z[i + 1] + z[i + pitch]);
            double squares = 0;
            for (const int i : cells) {
                x[i] = (z[i] - from * x[i]) / growth;
                squares += x[i] * x[i];
            }
            growth = std::sqrt(squares);
        }
        return growth;
    };
    const double greatest = distanceOfFarthestEigenvalue(0);
    return greatest / (greatest - distanceOfFarthestEigenvalue(greatest));
}

TEST(IterationExhibits, NaturalOrderConditionsBetterThanRedBlack) {
    const Exhibit& exhibit = exhibitNamed("conditioning");
    for (const int cells : {8, 32, 64})
        for (const std::string name : {"ilu", "ssor"}) {
            const ExhibitSettings settings =
                exhibit.defaults.with({{{"cells", std::to_string(cells)}, {"preconditioner", name}}});
            EXPECT_LT(naturalCondition(cells - 1, name == "ilu"), 0.7 * measure(exhibit, settings, "kappa"))
                << name << " on " << cells;
        }
}

/// For what a text says of every place of a slider, where a claim tries only a few.
TEST(IterationExhibits, TheTheoryHoldsAtEveryStop) {
    const auto forEachStop = [](const char* name, const char* control, const ExhibitSettings& fixed,
                                const std::function<void(const std::function<double(const char*)>&)>& check) {
        const Exhibit& exhibit = exhibitNamed(name);
        ExhibitSettings settings = exhibit.defaults.with(fixed);
        const Control& slider = *std::ranges::find(exhibit.controls, control, &Control::name);
        for (const double stop : stopsOf(std::get<Control::Slider>(slider.kind))) {
            SCOPED_TRACE(testing::Message() << name << " at " << control << " = " << stop);
            settings.set(control, stop);
            const Measures measures = show(exhibit, settings).measures;
            check([&](const char* key) { return std::get<double>(measures.at(key)); });
        }
    };
    forEachStop("over-relaxation", "omega", {},
                [](const auto& of) { EXPECT_NEAR(of("rate"), of("predicted"), 0.005); });
    for (const char* preconditioner : {"none", "jacobi", "ssor", "ilu", "gabp"})
        forEachStop("conditioning", "cells", {{{"preconditioner", preconditioner}}},
                    [](const auto& of) { EXPECT_LT(of("closest"), 1); });
    forEachStop("conditioning", "cells", {{{"preconditioner", "amg"}}}, [](const auto& of) {
        EXPECT_LT(of("closest"), 1);
        EXPECT_LT(of("kappa"), 3);
        EXPECT_LE(of("iterations"), 13);
    });
    forEachStop("flow", "flow", {}, [](const auto& of) {
        EXPECT_EQ(of("bi_converges") + of("qmr_converges"), 2);
        EXPECT_LT(of("qmr_peak"), 2);
        EXPECT_LT(of("bound_share"), 1);
    });
}

} // namespace
} // namespace residua::test
