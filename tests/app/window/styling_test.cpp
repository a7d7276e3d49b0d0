// Figures as an author changes them, with other programs' curves and several problems.

#include "app/export/exports.hpp"
#include "app/export/figures/figure_files.hpp"
#include "app/render/charts/markers.hpp"
#include "app/render/charts/plot_labels.hpp"
#include "app/render/figure_renderer.hpp"
#include "app/session/first_example.hpp"
#include "app/views/analysis/problem_plots.hpp"
#include "engine/base/input_error.hpp"
#include "engine/run/race.hpp"
#include "engine/study/origin.hpp"
#include "engine/study/systems.hpp"
#include "tests/app/window/driver.hpp"

#include <QDropEvent>
#include <QInputDialog>
#include <QMimeData>
#include <QPainter>
#include <QProcess>
#include <QTabBar>
#include <QTest>
#include <QUndoStack>

#include <gmock/gmock.h>

#include <set>

namespace residua::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Study raced(const std::string& source, const std::vector<std::string>& methods) {
    Study study = withSetup(studyOf(source, {}), {.layOutMatrix = true});
    std::vector<RunRequest> requests;
    requests.reserve(methods.size());
    for (const std::string& method : methods)
        requests.push_back({.solver = method, .settings = {.maxIterations = 400}});
    study.runs = race(*study.problem, requests);
    return study;
}

Study with(Study study, const std::vector<std::string>& settings) {
    FigureStyle style;
    for (const std::string& setting : settings)
        style.set(setting);
    setFigureStyle(study.view, style);
    return study;
}

Plot plotOf(const Study& study, std::string_view view = "convergence", std::size_t pane = 0) {
    return std::get<Plot>(drawFigure(study, Subject::solve, view, TaskControl::none()).panes.at(pane).content);
}

std::string svgOf(const Study& study, const std::string& view = "convergence") {
    return figureBytes(study, Subject::solve, FigureFormat::svg, {.view = view, .size = "column", .dpi = 60});
}

QImage pngOf(const Study& study, const std::string& view) {
    const FigureOptions options{.view = view, .size = "column", .dpi = 150, .titled = false};
    return QImage::fromData(QByteArray::fromStdString(figureBytes(study, Subject::solve, FigureFormat::png, options)));
}

bool takesLegend(const Plot& plot) {
    Chart chart(Chart::Medium::paper);
    QImage picture(360, 300, QImage::Format_RGB32);
    QPainter painter(&picture);
    chart.paint(painter, picture.size(), plot, paperTheme());
    return chart.usedLegend();
}

TEST(CurveKeys, OfTenRunsDifferInShapeAndInPen) {
    const Plot plot = plotOf(raced("poisson2d:12", {"cg", "cg+ilu", "cg+jacobi", "cg+ssor", "cg+amg", "gmres",
                                                    "gmres+ilu", "bicgstab", "cg", "jacobi"}));
    std::set<Plot::Marker> markers;
    std::set<std::pair<int, Qt::PenStyle>> pens;
    std::set<QString> names;
    for (const Plot::Curve& curve : plot.curves) {
        if (!isMainCurve(curve))
            continue;
        EXPECT_GE(curve.marker, Plot::Marker::square);
        markers.insert(curve.marker);
        pens.emplace(curve.colour, curve.dash);
        names.insert(curve.key);
    }
    EXPECT_EQ(std::tuple(markers.size(), pens.size(), names.size()), std::tuple(10U, 10U, 10U));
    EXPECT_TRUE(takesLegend(plot)) << "two of them end at the same point";
}

TEST(CurveKeys, LabelsStayAtTheEndsOnlyWhileEachIsClearlyItsCurves) {
    ensureApplication();
    const auto endingApart = [](double gap) {
        Plot plot{.x = {.from = 0, .to = 20}, .y = {.from = 0, .to = 10}};
        for (int k = 0; k < 3; ++k)
            plot.curves.push_back({.points = {{0, 9}, {10, 2 + k * gap}},
                                   .label = QString::number(k),
                                   .colour = k,
                                   .key = QString::number(k)});
        return plot;
    };
    EXPECT_FALSE(takesLegend(endingApart(2)));
    EXPECT_TRUE(takesLegend(endingApart(0.1)));
}

TEST(CurveKeys, LabelsThatMustStayAtCrowdedEndsStandBesideTheAxesInOrder) {
    ensureApplication();
    Plot plot{.x = {.from = 0, .to = 10}, .y = {.from = 0, .to = 10}, .naming = Plot::Naming::ends};
    for (int k = 0; k < 8; ++k) {
        const QString name = "Method " + QString::number(k);
        plot.curves.push_back({.points = {{0, 9}, {10, 1 - 0.1 * k}}, .label = name, .colour = k, .key = name});
    }
    Chart chart(Chart::Medium::paper);
    QImage picture(360, 300, QImage::Format_RGB32);
    QPainter painter(&picture);
    chart.paint(painter, picture.size(), plot, paperTheme());
    const std::span boxes = chart.labelBoxes();
    ASSERT_EQ(boxes.size(), 8U);
    for (std::size_t k = 0; k < boxes.size(); ++k) {
        EXPECT_GT(boxes[k].left(), chart.plotArea().right());
        EXPECT_TRUE(QRectF(picture.rect()).contains(boxes[k]));
        EXPECT_GE(boxes[k].top(), k > 0 ? boxes[k - 1].bottom() - 1e-6 : 0);
    }
}

TEST(CurveKeys, EstimatedErrorsAreExplainedOnceAndCanBeLeftOut) {
    Study study = raced("poisson2d:12", {"cg", "cg+ssor", "cg+ilu", "gmres"});
    for (auto& run : study.runs) {
        residua::Run held = *run;
        held.heldBackBy = {{held.iterations - 2, 1e-4}, {held.iterations, 1e-7}};
        run = std::make_shared<const residua::Run>(std::move(held));
    }
    EXPECT_EQ(std::ranges::count_if(plotOf(study).curves, isMainCurve), 4);
    for (const char* legend : {"legend=auto", "legend=ends"})
        EXPECT_EQ(QString::fromStdString(svgOf(with(study, {legend}))).count("estimated error"), 1) << legend;
    EXPECT_THAT(svgOf(with(study, {"curve.estimated error.name=Fehler"})), HasSubstr(">Fehler<"));
    const Study plain = with(study, {"curve.estimated error.shown=off"});
    EXPECT_EQ(plotOf(plain).curves.size(), plotOf(study).curves.size() - 4);
    EXPECT_THAT(svgOf(plain), Not(HasSubstr(" error<"))) << "nor their aim, nor the axis's words for them";
}

TEST(CurveKeys, LabelsMakeWayForNotes) {
    ensureApplication();
    Plot plot{.x = {.from = 0, .to = 20}, .y = {.from = 0, .to = 10}, .levels = {{2, "tolerance"}}};
    plot.curves = {{.points = {{0, 9}, {10, 6}}, .label = "CG", .key = "CG"}};
    Chart chart(Chart::Medium::paper);
    QImage picture(400, 300, QImage::Format_RGB32);
    QPainter painter(&picture);
    chart.paint(painter, picture.size(), plot, paperTheme());
    const std::vector<QRectF> first(chart.labelBoxes().begin(), chart.labelBoxes().end());
    ASSERT_EQ(first.size(), 2U);

    // A note on each label: one at values of the axes, and one at shares of the pane.
    const QPointF onCurve = first[0].center(), onLevel = first[1].center();
    plot.notes = {{.at = {chart.valueAt(onCurve.x()), 6}, .text = "fast"},
                  {.at = {onLevel.x() / 400, 1 - onLevel.y() / 300}, .text = "enough", .inShares = true}};
    chart.paint(painter, picture.size(), plot, paperTheme());
    ASSERT_EQ(chart.labelBoxes().size(), 2U);
    for (const QRectF label : chart.labelBoxes())
        EXPECT_FALSE(label.adjusted(-8, -4, 8, 4).contains(onCurve) || label.adjusted(-8, -4, 8, 4).contains(onLevel));
}

TEST(CurveKeys, MarkersSitOnIterations) {
    ensureApplication();
    Plot plot{.x = {.from = 0, .to = 4}, .y = {.from = 0, .to = 2}, .hasGrid = false};
    plot.curves = {{.points = {{0, 1}, {1, 1}, {2, 1}, {3, 1}}, .colour = 1, .marker = Plot::Marker::square}};
    Chart chart(Chart::Medium::paper);
    QImage picture(800, 200, QImage::Format_RGB32);
    QPainter painter(&picture);
    chart.paint(painter, picture.size(), plot, paperTheme());
    const int beside = qRound(chart.plotArea().center().y()) - 3; // within a marker, and clear of the line
    int marked = 0;
    for (int x = 0; x < picture.width(); ++x) {
        if (const QColor colour = picture.pixelColor(x, beside); colour.red() - colour.blue() > 80) {
            EXPECT_NEAR(x, chart.pixelOf(std::round(chart.valueAt(x))), 5);
            ++marked;
        }
    }
    EXPECT_GE(marked, 12);
}

TEST(CurveKeys, RingsAreExplainedAndFailuresSaySo) {
    const Study study = raced("convdiff2d:20:1", {"gmres+ilu", "jacobi(omega=1.9)", "cg"});
    for (const char* legend : {"legend=auto", "legend=ends", "legend=below", "legend=top-left"})
        for (const char* words : {">true residual<", "diverged)<", ">CG (unsuitable)<"})
            EXPECT_THAT(svgOf(with(study, {legend})), HasSubstr(words)) << legend;
    EXPECT_THAT(svgOf(with(study, {"legend=none"})), Not(HasSubstr("GMRES")));
}

TEST(Style, ChangesWordsAxesAndCurves) {
    const Study study = with(raced("poisson2d:12", {"cg", "rb-sor", "jacobi"}),
                             {"title=Mine", "caption=Below <it>", "x-label=Schritte", "y-label=none", "x-range=0:37",
                              "x-ticks=0,17,34,90", "y-ticks=1e-3,0.2", "curve.cg.name=Ours", "curve.cg.colour=#ff00ff",
                              "curve.rb-sor.dash=dotted", "curve.2.marker=star", "curve.Jacobi.shown=off",
                              "curve.tolerance.name=Toleranz", "typeface=DejaVu Sans",
                              "note.a=20, 1e-2 -> 10, 1e-3: on the axes", "note.b=50%, 90%: in shares"});
    const std::string svg = svgOf(study);
    for (const char* words : {">Mine<", ">Below &lt;it&gt;<", ">Schritte<", ">17<", ">34<", ">0.2<", ">10⁻³<", ">Ours<",
                              "#ff00ff", ">Toleranz<", ">on the axes<", ">in shares<", "font-family=\"DejaVu Sans,"})
        EXPECT_THAT(svg, HasSubstr(words));
    for (const char* words : {"Relative residual", ">90<", "Jacobi", ">CG<", "Ubuntu"})
        EXPECT_THAT(svg, Not(HasSubstr(words)));
    const Plot plot = plotOf(study);
    const Plot::Curve& sor = *std::ranges::find(plot.curves, "SOR", &Plot::Curve::key);
    EXPECT_EQ(std::pair(sor.dash, sor.marker), std::pair(Qt::DotLine, Plot::Marker::star));
    EXPECT_EQ(plot.x.to, 37);
    EXPECT_THROW(plotOf(with(study, {"y-scale=log", "y-range=0:1"})), InputError);
    EXPECT_EQ(plotOf(withReportStyle(study)).x.title.left(9), "Iteration") << "one figure's axes are not a report's";
}

TEST(Style, SetsFormulasInItsWords) {
    const Study study = raced("poisson2d:6", {"cg"});
    for (const char* setting : {"x-label=", "y-label=", "title=", "caption=", "curve.cg.name=", "note=1,1:"}) {
        const std::string svg = svgOf(with(study, {std::string(setting) + R"(Step $\omega$)"}));
        EXPECT_THAT(svg, HasSubstr(">ω<")) << setting;
        EXPECT_THAT(svg, Not(HasSubstr("omega$</text>"))) << setting;
    }
    EXPECT_THAT(svgOf(with(study, {"x-label=From $5 to $6"})), HasSubstr(">From $5 to $6<"));
}

TEST(Style, ChangesAFieldsMapRangeAndHatching) {
    const Study study = raced("poisson2d:12", {"cg"});
    for (const char* view : {"field", "matrix"}) {
        EXPECT_GT(colouredShare(pngOf(study, view)), 0.005) << view;
        EXPECT_EQ(colouredShare(pngOf(with(study, {"colour-map=grey"}), view)), 0) << view;
    }
    // All of the solution lies above this range, and so has the map's last colour.
    const Study above = with(study, {"colour-map=viridis", "colour-range=-2:-1"});
    const QImage saturated = pngOf(above, "field");
    EXPECT_GT(pixelsNear(saturated, QColor(0xfde725)), saturated.width() * saturated.height() / 5);
    EXPECT_THAT(svgOf(above, "field"), HasSubstr(">−2<"));

    Study mixed = withSetup(study, {.fixedCells = {"1:6,1=-40"}});
    mixed.runs = race(*mixed.problem, std::vector<RunRequest>{{.solver = "cg"}});
    EXPECT_GT(brightness(pngOf(with(mixed, {"hatching=off"}), "field")), brightness(pngOf(mixed, "field")) + 0.5);
}

TEST(Style, APanelTakesItsOwnSettingsAndSharesALegend) {
    Study study = raced("poisson2d:6", {"cg", "jacobi"});
    addProblems(study, raced("poisson2d:9", {"cg", "jacobi"}));
    study =
        with(study, {"panels=convergence@all,iterations-by-size", "x-label=All", "b.x-label=Second", "c.title=Third"});
    EXPECT_EQ(plotOf(study, "panels", 0).x.title, "All");
    EXPECT_EQ(plotOf(study, "panels", 1).x.title, "Second");
    EXPECT_EQ(plotOf(study, "panels", 2).curves.at(1).points.at(1), QPointF(81, study.later[0].runs[1]->iterations));
    const QString svg = QString::fromStdString(svgOf(study, ""));
    for (const char* words : {">(a)<", ">(c)<", ">Third<", ">poisson2d:9<", ">Jacobi<", ">true residual<"})
        EXPECT_EQ(svg.count(words), 1) << words;
}

TEST(Style, PanelsCountAMethodsFailuresOnceAndEachNamesItsOwn) {
    const std::vector<std::string> methods{"cg", "jacobi(omega=1.9)"};
    Study study = raced("poisson2d:6", methods);
    addProblems(study, raced("poisson2d:9", methods));
    study = with(study, {"panels=convergence@2,iterations-by-size,iteration-profile"});
    const QString svg = QString::fromStdString(svgOf(study, ""));
    for (const char* words : {"failed on 2)<", "diverged)<", ">CG<"})
        EXPECT_EQ(svg.count(words), 1) << words;
    EXPECT_EQ(svg.count(">Jacobi"), 2);
}

TEST(Profile, RisesAtEachRatioAndStopsShortByTheFailures) {
    using enum Verdict;
    const Comparison comparison{
        {{"A", "cg"}, {"B", "gmres"}},
        {{"p", 1, {{{converged, 10, 0}}, {{converged, 30, 0}}}}, {"q", 2, {{{diverged, 1, 0}}, {{converged, 50, 0}}}}}};
    const Plot plot = profilePlot(comparison, Cost::iterations).plot;
    EXPECT_EQ(plot.curves[0].points, (std::vector<QPointF>{{1, 0.5}, {*plot.x.to, 0.5}}));
    EXPECT_EQ(plot.curves[1].points, (std::vector<QPointF>{{1, 0.5}, {3, 0.5}, {3, 1}, {*plot.x.to, 1}}));
    EXPECT_EQ(plot.curves[0].remark, "failed on 1");
}

class Authoring : public Window {
protected:
    const Study& study() { return workspace().study(); }

    void dropOnChart(const std::string& path) {
        QWidget& chart = control("Convergence chart");
        const QPoint at = chart.mapTo(window.get(), chart.rect().center());
        QMimeData dragged;
        dragged.setUrls({QUrl::fromLocalFile(path.c_str())});
        QDragEnterEvent enter(at, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QDropEvent release(at, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QApplication::sendEvent(window->windowHandle(), &enter);
        QApplication::sendEvent(window->windowHandle(), &release);
    }
    void waitFor(const QString& name) {
        ASSERT_TRUE(eventually([&] {
            return std::ranges::any_of(window->findChildren<QWidget*>(), [&](const QWidget* widget) {
                return widget->accessibleName() == name && widget->isVisible();
            });
        })) << name.toStdString();
    }
    void unfold(const QString& name) {
        waitFor(name);
        click(name);
    }
    void runProgram(const QStringList& arguments) {
        QProcess process;
        process.setWorkingDirectory(folder.path("").c_str());
        process.start("env",
                      QStringList{"-u", "DISPLAY", QCoreApplication::applicationDirPath() + "/residua"} + arguments);
        EXPECT_TRUE(process.waitForFinished(120'000));
        EXPECT_EQ(process.exitCode(), 0) << process.readAllStandardError().toStdString();
    }
};

TEST_F(Authoring, ADroppedHistoryJoinsTheRunsAndOutlastsARace) {
    open("poisson2d:8");
    finishRace();
    const Runs before = runs();
    dropOnChart(folder.write("theirs.csv", "iteration,residual\n0,1\n1,1e-4\n2,1e-9\n"));
    ASSERT_TRUE(eventually([&] { return runs().size() == before.size() + 1; }));
    EXPECT_TRUE(std::equal(before.begin(), before.end(), runs().begin()));
    EXPECT_EQ(titleOf(*runs().back()), "theirs");
    EXPECT_TRUE(eventually([&] { return window->isWindowModified(); }));

    click("Run");
    ASSERT_TRUE(eventually([&] { return runs().front() != before.front(); }));
    finishRace();
    ASSERT_EQ(runs().size(), before.size() + 1);
    EXPECT_EQ(runs().back()->history.back(), 1e-9);

    dropOnChart(folder.write("wrong.csv", "iteration,residual\n0,1\n1,0.5\n2,oops\n"));
    EXPECT_TRUE(eventually([&] { return workspace().error().contains("wrong.csv:4"); }));
    workspace().undoStack().undo();
    EXPECT_EQ(runs().size(), before.size());
}

TEST_F(Authoring, APanelsSettingsFollowItWhenAnEarlierOneGoes) {
    open("poisson2d:8");
    finishRace();
    workspace().editResults([](Study& study) {
        study = with(study, {"panels=race,convergence,field", "b.title=Time", "c.title=Curves", "d.title=Picture"});
    });
    trigger("Export…");
    ASSERT_TRUE(eventually([&] { return shows("pixels"); }));
    click("Remove the panel");
    EXPECT_EQ(figureStyleOf(study().view).text("a.title"), "Curves") << "the race had two letters";
    EXPECT_EQ(figureStyleOf(study().view).text("b.title"), "Picture");
    EXPECT_EQ(figureStyleOf(study().view).text("c.title"), std::nullopt);
}

TEST_F(Authoring, FourPanelsInAJournalsStyleComeFromTheWindowAndFromOneCommandAlike) {
    open("poisson2d:8");
    finishRace();
    QStringList command{"solve", "poisson2d:8", "poisson2d:16", "poisson2d:24"};
    for (const auto& run : runs())
        command << "-m" << QString::fromStdString(run->request.solver.text());
    workspace().setView(pageSetting, page_key::sweep);
    trigger("Built in…");
    auto* names = window->findChild<QInputDialog*>();
    names->setTextValue("poisson2d:16 poisson2d:24");
    names->accept();
    ASSERT_TRUE(eventually([&] { return study().later.size() == 2 && study().later[1].runs.size() == runs().size(); }));
    EXPECT_TRUE(eventually([&] { return shows("poisson2d:24") && colouredShare(pixelsOf("Problems chart")) > 0.002; }));

    trigger("Export…");
    choose("View", "Several, in lettered panels");
    trigger("Take the style journal");
    waitFor("Panel's view");
    choose("Panel's problem", "poisson2d:24");
    waitFor("Panel's view");
    choose("Panel's view", "Performance profile by iterations", 2);
    waitFor("Panel's view");
    choose("Panel's view", "Field", 3);
    choose("Figure edit", "(a) poisson2d:24");
    unfold("Axes");
    type("Figure y range", "1:0");
    EXPECT_TRUE(shows("from a smaller number"));
    type("Figure y range", "1e-10:10");
    unfold("Notes on the plot");
    click("Add a note");
    waitFor("Note");
    type("Note", "Here");
    choose("Figure edit", "All panels");
    unfold("Curves");
    const QString first = dynamic_cast<QComboBox&>(control("Figure curve")).currentText();
    type("Figure name", "Ours");
    choose("Figure colour", "red");
    unfold("Text");
    type("Figure caption", "Three methods.");
    click("Save…");
    chooseFile(folder.path("window.png"));
    ASSERT_TRUE(eventually([&] { return shows("Wrote window.png"); }));

    runProgram(command << "--style" << "journal" << "--view"
                       << "convergence@3,iterations-by-size,iteration-profile,field"
                       << "--set" << "a.y-range=1e-10:10" << "--set" << "a.note=60%, 70%: Here" << "--set"
                       << "curve." + first + ".name=Ours" << "--set" << "curve." + first + ".colour=red" << "--set"
                       << "caption=Three methods." << "-o" << "command.png");
    EXPECT_TRUE(readFile(folder.path("command.png")) == readFile(folder.path("window.png")));
    exportStudy(study(), Subject::solve, folder.path("kept.residua"));
    runProgram({"export", "kept.residua", "-o", "kept.png"});
    EXPECT_TRUE(readFile(folder.path("kept.png")) == readFile(folder.path("window.png")));
}

} // namespace
} // namespace residua::test
