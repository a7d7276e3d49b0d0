// What figures say with colours, they say in greys too.

#include "app/export/figures/figure_files.hpp"
#include "app/render/figure_renderer.hpp"
#include "app/render/scene/colour_scale.hpp"
#include "app/session/first_example.hpp"
#include "app/views/components/drawing_scene.hpp"
#include "app/views/field/field_options.hpp"
#include "engine/io/load.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/run/race.hpp"

#include <gtest/gtest.h>

namespace residua::test {
namespace {

Study solved(const std::string& source, ProblemSetup setup = {}) {
    setup.layOutMatrix = true;
    const auto problem = makeProblem(loadInput(source), setup);
    return {problem, race(*problem, std::vector<RunRequest>{{.solver = "auto"}})};
}

QImage figureOf(const Study& study, const char* view) {
    const FigureOptions options{.view = view, .size = "5x3in", .dpi = 150, .titled = false};
    return QImage::fromData(QByteArray::fromStdString(figureBytes(study, Subject::solve, FigureFormat::png, options)));
}

int greyAt(const QImage& picture, int x, int y) {
    return qGray(picture.pixel(x, y));
}

template <class Holds>
int pixelsWhere(const QRect& area, Holds holds) {
    int count = 0;
    for (int y = area.top(); y <= area.bottom(); ++y)
        for (int x = area.left(); x <= area.right(); ++x)
            count += holds(x, y) ? 1 : 0;
    return count;
}

/// Those whose greys a reader can tell apart.
int differingPixels(const QImage& one, const QImage& other) {
    return pixelsWhere(one.rect(),
                       [&](int x, int y) { return std::abs(greyAt(one, x, y) - greyAt(other, x, y)) > 20; });
}

Study withUniformSolution(Study study, double value) {
    residua::Run run = *study.runs[0];
    Frame frame = *run.frames.back();
    std::ranges::fill(frame.solution, value);
    frame.solution[0] = -2; // so that the scale runs from -2 to 2
    frame.solution[1] = 2;
    run.frames.back() = std::make_shared<const Frame>(std::move(frame));
    study.runs[0] = std::make_shared<const residua::Run>(std::move(run));
    return study;
}

TEST(Greyscale, ShowsTheSignOnAGridOnACutAndOnTheGraphOfAMatrix) {
    for (const std::string& source :
         {std::string("poisson2d:30"), samplesFolder() + "/bracket.msh", samplesFolder() + "/vortex.mtx"}) {
        SCOPED_TRACE(source);
        const Study study = solved(source);
        // The blue and the red of these two are the same grey.
        const QImage negative = figureOf(withUniformSolution(study, -1), "field");
        const QImage positive = figureOf(withUniformSolution(study, 1), "field");
        const auto redness = [&](int x, int y) { return qRed(positive.pixel(x, y)) - qBlue(positive.pixel(x, y)); };
        const QRect body(0, 0, positive.width() * 3 / 4, positive.height());
        const int area = pixelsWhere(body, [&](int x, int y) { return redness(x, y) > 80; });
        const auto hatchedIn = [&](const QImage& picture) {
            return pixelsWhere(body, [&](int x, int y) { return redness(x, y) > 80 && greyAt(picture, x, y) < 110; });
        };
        ASSERT_GT(area, 3000);
        EXPECT_GT(hatchedIn(negative), area / 15);
        EXPECT_LT(hatchedIn(negative), area / 4) << "the colours still show";
        EXPECT_LT(hatchedIn(positive), area / 100);
    }
}

TEST(Greyscale, HatchesTheNegativeHalfOfTheColourBar) {
    ensureApplication();
    const auto barOf = [](bool hatched) {
        const Painting bar = [=](QPainter& painter, QSizeF size, const Theme& theme) {
            paintColourBar(painter, size, {ColourMap::blueWhiteRed, false, -1, 1, hatched}, "", theme);
        };
        return FigureRenderer(TaskControl::none())
            .image({.panes = {{bar}}}, paperFor({.size = "column", .dpi = 200, .titled = false}));
    };
    const QImage plain = barOf(false), hatched = barOf(true);
    const QRect upperHalf(0, 0, plain.width(), plain.height() / 2 - 1);
    EXPECT_EQ(differingPixels(plain.copy(upperHalf), hatched.copy(upperHalf)), 0);
    EXPECT_GT(differingPixels(plain, hatched), 300);
}

TEST(Greyscale, ALabelSaysWhichOfTwoCurvesThatEndTogetherItNames) {
    ensureApplication();
    const auto labelling = [](std::size_t curve) {
        Plot plot;
        plot.curves = {{{{0, 9}, {5, 1}}, {}, 0, Qt::SolidLine}, {{{0, 4}, {5, 1}}, {}, 2, Qt::DotLine}};
        plot.curves[curve].label = "this one";
        return FigureRenderer(TaskControl::none()).image({.panes = {{plot}}}, paperFor({.size = "column", .dpi = 300}));
    };
    EXPECT_GT(differingPixels(labelling(0), labelling(1)), 80);
}

TEST(Greyscale, EdgesStandOutAtBothEndsOfTheColourMap) {
    Study study = solved("poisson2d:16");
    const QImage plain = figureOf(study, "field");
    setViewSetting(study.view, field_setting::edges, true);
    const QImage edged = figureOf(study, "field");
    const auto edgesOver = [&](int least, int most) {
        return pixelsWhere(plain.rect(), [&](int x, int y) {
            const int grey = greyAt(plain, x, y);
            return grey >= least && grey <= most && std::abs(greyAt(edged, x, y) - grey) > 40;
        });
    };
    EXPECT_GT(edgesOver(0, 60), 200);
    EXPECT_GT(edgesOver(190, 255), 200);
}

TEST(Greyscale, GivesEachSetOfAPlaybackAShapeAndEachPartALook) {
    ensureApplication();
    const auto split = std::make_shared<const Decomposition>(decompose(loadInput("cycle:9")->graph));
    const auto scene = std::make_shared<DrawingScene>();
    scene->setDrawing(split, std::make_shared<const Drawing>(
                                 layOut(*split->graph, *split->components, wholeGraph(*split->components))));
    const auto pictureOf = [&](Moment::Vertex state) {
        scene->setEmphasis({.moment = Moment{.vertices = std::vector(9, state)}});
        return FigureRenderer(TaskControl::none())
            .image({.panes = {{scene}}}, paperFor({.size = "column", .dpi = 200}));
    };

    std::vector<QImage> outlines;
    for (const Moment::Vertex state : std::initializer_list<Moment::Vertex>{
             {}, {.pivot = true}, {.forward = true}, {.backward = true}, {.forward = true, .backward = true}}) {
        QImage& picture = outlines.emplace_back(pictureOf(state));
        for (int y = 0; y < picture.height(); ++y)
            for (int x = 0; x < picture.width(); ++x)
                picture.setPixelColor(x, y, greyAt(picture, x, y) < 225 ? Qt::black : Qt::white);
    }
    std::vector<QImage> parts(9);
    for (Index group = 0; group < std::ssize(parts); ++group)
        parts[group] = pictureOf({.group = group});
    for (const std::vector<QImage>* pictures : {&outlines, &parts})
        for (std::size_t one = 0; one < pictures->size(); ++one)
            for (std::size_t other = 0; other < one; ++other)
                EXPECT_GT(differingPixels((*pictures)[one], (*pictures)[other]), 300) << one << " and " << other;
}

TEST(Greyscale, OutlinesTheComponentsOnAMesh) {
    const auto darkPixelsInTheMiddle = [](std::vector<std::string> fixedCells) {
        Study study = solved("poisson2d:21", {.fixedCells = std::move(fixedCells)});
        study.decomposition = std::make_shared<const Decomposition>(decompose(graphOf(*study.problem)));
        const QImage picture = figureOf(study, "component-mesh");
        QRect middle(0, 0, 150, 150);
        middle.moveCenter(picture.rect().center());
        return pixelsWhere(middle, [&](int x, int y) { return greyAt(picture, x, y) < 75; });
    };
    EXPECT_EQ(darkPixelsInTheMiddle({}), 0);
    EXPECT_GE(darkPixelsInTheMiddle({"11,1:21=0"}), 150);
}

} // namespace
} // namespace residua::test
