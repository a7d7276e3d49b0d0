#include "app/render/charts/convergence.hpp"
#include "app/render/charts/ticks.hpp"
#include "app/session/first_example.hpp"
#include "app/ui/wording.hpp"
#include "app/views/field/field_picture.hpp"
#include "tests/app/window/driver.hpp"

#include <QCoreApplication>
#include <QPainter>
#include <QProcess>

#include <cmath>
#include <numeric>

namespace residua::test {
namespace {

double areaOf(const Surface& surface) {
    double sum = 0;
    for (Index piece = 0; piece < surface.size(); ++piece) {
        const Point area = areaOf(surface, piece);
        sum += std::hypot(area[0], area[1], area[2]);
    }
    return sum;
}

Mesh oneCell(CellType type, std::vector<Point> points) {
    Mesh mesh;
    mesh.dim = 3;
    mesh.points = std::move(points);
    std::vector<Index> corners(mesh.points.size());
    std::iota(corners.begin(), corners.end(), 0);
    mesh.cells.add(type, corners);
    return mesh;
}

TEST(Surface, SectionsOfEveryCellTypeHaveTheirGeometricAreas) {
    const std::pair<Mesh, double> cases[] = {
        {oneCell(CellType::tetra, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}), 0.5 * 0.75 * 0.75},
        {oneCell(CellType::pyramid, {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}}), 0.75 * 0.75},
        {oneCell(CellType::prism, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}}), 0.5},
        {oneCell(CellType::hexahedron,
                 {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}}),
         1}};
    for (const auto& [mesh, area] : cases) {
        const Bounds box = boxOf(mesh.points);
        const Surface section = sectionOf(mesh, {2, 0.25, true}, box), skin = skinOf(mesh);
        EXPECT_NEAR(areaOf(section), area, 1e-12);
        for (const auto& [from, to, share] : section.corners)
            EXPECT_NEAR(std::lerp(mesh.points[from][2], mesh.points[to][2], share), 0.25, 1e-6);
        EXPECT_NEAR(areaOf(clip(skin, {2, 0.25, true}, box)) + areaOf(clip(skin, {2, 0.25, false}, box)), areaOf(skin),
                    1e-12);
    }
    EXPECT_EQ(creasesOf(skinOf(cases[3].first)).size(), 12);
}

TEST(Surface, AGridsFacesLieOnItsCells) {
    const Cut cut{0, 0.5, true};
    const Surface faces = facesOf({{5, 4, 3}}, &cut);
    EXPECT_DOUBLE_EQ(areaOf(faces), 2 * (2 * 3 + 3 * 2 + 2 * 2));
    for (std::size_t k = 0; k < faces.points.size(); ++k)
        EXPECT_EQ(faces.corners[k].from, faces.points[k][0] + 5 * faces.points[k][1] + 20 * faces.points[k][2]);
}

TEST(Wording, NumbersReadAsInPrint) {
    EXPECT_EQ(numberText(1e-8), "10⁻⁸");
    EXPECT_EQ(numberText(9.96e-9, 2), "10⁻⁸");
    EXPECT_EQ(numberText(-3.14e12, 2), "−3.1·10¹²");
    EXPECT_EQ(numberText(0.1 + 0.2), "0.3");
    EXPECT_EQ(secondsText(0.0041), "4.10 ms");
    EXPECT_EQ(secondsText(0.99996), "1.00 s");
    EXPECT_EQ(countText(48210), "48,210");
    EXPECT_EQ(typeset("The residual, 9.8e-09, is within 1e-08."), "The residual, 9.8·10⁻⁹, is within 10⁻⁸.");
    EXPECT_EQ(typeset("at (-2.50e+12, 0.5)"), "at (−2.5·10¹², 0.5)");
    EXPECT_EQ(typeset("1e-08.mtx, run_1e-08, --tol 1e-6"), "1e-08.mtx, run_1e-08, --tol 1e-6");
    const std::vector<Tick> fine = linearTicks(0, 0.0013, 0.00025);
    EXPECT_EQ(fine.front().label, "0");
    EXPECT_EQ(fine[1].label, "0.00025");
    EXPECT_EQ(fine.back().label, "0.00125");
    EXPECT_EQ(decadeTicks(-9, 0, 2).front().label, "10⁻⁸");
    EXPECT_EQ(linearTicks(0, 2300, roundStep(2300, 5), true).back().label, "2,000");
}

TEST(Chart, ThinningKeepsEndsAndSpikes) {
    std::vector<double> values(1'000'000, 1.0);
    values[123'457] = 50;
    values[654'321] = 1e-5;
    for (const bool logarithmic : {false, true}) {
        const std::vector<QPointF> points = thinned(values, logarithmic);
        EXPECT_LT(points.size(), 1200U);
        for (const QPointF kept : {QPointF(0, 1), QPointF(123'457, 50), QPointF(654'321, 1e-5), QPointF(999'999, 1)})
            EXPECT_EQ(std::ranges::count(points, kept), 1);
    }
}

TEST(Chart, ACurveSurvivesZeroInfinityAndNaN) {
    for (const double last : {0.0, HUGE_VAL, std::nan("")}) {
        auto run = std::make_shared<residua::Run>();
        run->request.solver = run->method = "cg";
        run->history = {1, 0.1, 1e-2, 1e-3, 1e-4, 1e-5, last};
        run->iterations = 6;
        Plot plot = convergencePlot({run});
        plot.curves.front().label.clear();
        QImage picture(500, 400, QImage::Format_RGB32);
        QPainter painter(&picture);
        Chart().paint(painter, picture.size(), plot, lightTheme());
        EXPECT_GT(pixelsNear(picture, lightTheme().series(0)), 150) << last;
    }
}

/// Runs `residua solve` for a figure, with no display.
std::pair<QImage, QString> figureWithoutDisplay(const QStringList& environment) {
    const ScratchFolder folder;
    const QString path = folder.path("figure.png").c_str();
    QProcess program;
    program.start("env", QStringList{"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY"} + environment +
                             QStringList{QCoreApplication::applicationDirPath() + "/residua", "solve",
                                         firstExamplePath().c_str(), "-m", "cg", "--json", "-o", path});
    EXPECT_TRUE(program.waitForFinished(120'000));
    EXPECT_EQ(program.exitStatus(), QProcess::NormalExit);
    EXPECT_EQ(program.exitCode(), 0);
    const QByteArray output = program.readAllStandardOutput().trimmed();
    EXPECT_TRUE(output.startsWith('{') && output.endsWith('}'));
    return {QImage(path), program.readAllStandardError()};
}

TEST(Program, SaysSoIfItsDisplayCannotBeOpened) {
    QProcess program;
    program.start(
        "env", {"-u", "WAYLAND_DISPLAY", "DISPLAY=not a display", QCoreApplication::applicationDirPath() + "/residua"});
    ASSERT_TRUE(program.waitForFinished(60'000));
    EXPECT_EQ(program.exitStatus(), QProcess::NormalExit);
    EXPECT_EQ(program.exitCode(), 3);
    EXPECT_TRUE(program.readAllStandardError().contains("the display cannot be opened"));
}

TEST_F(Window, ShowsALongChainOfUnknowns) {
    std::string entries = "%%MatrixMarket matrix coordinate real symmetric\n20000 20000 39999\n1 1 3\n";
    for (int row = 2; row <= 20'000; ++row)
        entries += QString("%1 %1 3\n%1 %2 -1\n").arg(row).arg(row - 1).toStdString();
    open(folder.write("chain.mtx", entries));
    finishRace();
    EXPECT_TRUE(eventually([&] {
        const QImage field = pixelsOf("Field view");
        return colouredShare(field.copy(0, 0, field.width() / 2, field.height())) > 0.01;
    }));
}

TEST(Figure, NeedsNoDisplay) {
    const auto [figure, messages] = figureWithoutDisplay({});
    ASSERT_FALSE(figure.isNull());
    EXPECT_FALSE(messages.contains("OpenGL")) << messages.toStdString();
    EXPECT_EQ(figure.pixelColor(2, 2), Qt::white);
    EXPECT_GT(colouredShare(figure.copy(0, 0, figure.width() * 2 / 5, figure.height())), 0.04);
    EXPECT_GT(pixelsNear(figure, lightTheme().series(0)), 1000);
}

TEST(Figure, IsTheChartAloneWithoutOpenGl) {
    const auto [figure, messages] = figureWithoutDisplay({"__EGL_VENDOR_LIBRARY_FILENAMES=/dev/null"});
    ASSERT_FALSE(figure.isNull());
    EXPECT_TRUE(messages.contains("only the chart")) << messages.toStdString();
    EXPECT_GT(pixelsNear(figure, lightTheme().series(0)), 1000);
}

} // namespace
} // namespace residua::test
