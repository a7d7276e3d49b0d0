// Several fields, their components, and unknowns that are not on corners.

#include "app/export/figures/figure_files.hpp"
#include "app/render/charts/convergence.hpp"
#include "app/views/field/field_picture.hpp"
#include "app/views/field/probe.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/engine/problem/mixed_systems.hpp"

#include <QTest>

#include <numbers>

namespace residua::test {
namespace {

/// A finished run whose solution is given.
Study studyWithSolution(const std::shared_ptr<const Problem>& problem, const std::vector<double>& x) {
    residua::Run run;
    run.outcome.verdict = Verdict::converged;
    run.frames = {std::make_shared<const Frame>(0, x, x)};
    return {{problem, {std::make_shared<const residua::Run>(run)}}};
}

FieldPicture firstPictureOf(const Study& study) {
    return makeFieldPictures(makeFieldGeometry(study.problem), study).front();
}

class Unknowns : public Window {
protected:
    const Problem& problem() { return *workspace().study().problem; }
    bool isColoured() {
        const QImage view = pixelsOf("Field view");
        return colouredShare(view.copy(0, 0, view.width() - 95, view.height())) > 0.03;
    }
    void attach(const QString& what, const std::string& path) {
        const auto before = workspace().study().problem;
        click("Attach " + what);
        chooseFile(path);
        EXPECT_TRUE(
            eventually([&] { return workspace().study().problem != before || !workspace().error().isEmpty(); }));
    }
};

TEST_F(Unknowns, AreAttachedPickedAndProbed) {
    const MixedSystem mixed(boxMesh({CellType::triangle}, 5, 0.2));
    const Matrix& matrix = mixed.matrix;
    std::string text = fmt::format("%%MatrixMarket matrix coordinate real general\n{0} {0} {1}\n", matrix.rows,
                                   matrix.storedEntries());
    for (Index row = 0; row < matrix.rows; ++row)
        matrix.forEachInRow(row, [&](Index k, double a) { text += fmt::format("{} {} {}\n", row + 1, k + 1, a); });
    const ProblemSetup files = mixed.setupIn(folder, true);
    open(folder.write("mixed.mtx", text));
    click("Mesh and fields");
    attach("coordinates", files.coordinates);
    ASSERT_EQ(problem().dofs.places, DofMap::Places::coordinates);
    emit workspace().runsRequested({{"sparse-lu", Device::cpu()}});
    ASSERT_TRUE(eventually([&] { return !runs().empty() && isSuccess(runs().back()->outcome.verdict); }));
    workspace().select({runs().size() - 1});
    ASSERT_TRUE(eventually([&] { return isColoured(); }));

    const QWidget& view = control("Field view");
    const QPoint middle((view.width() - qRound(colourBarWidth)) / 2 + 6, view.height() / 2 + 10);
    QTest::mouseClick(window->windowHandle(), Qt::LeftButton, {}, view.mapTo(window.get(), middle));
    ASSERT_TRUE(workspace().selection().node);
    EXPECT_NEAR(problem().mesh->points[*workspace().selection().node][0], 0.5, 0.1);

    choose("Field and component", "Multiplier");
    EXPECT_EQ(FieldOptions(workspace().study()).part.field, 1);
    click("Go to the worst residual");
    EXPECT_TRUE(hasNode(problem(), 1, workspace().selection().node.value()));
    EXPECT_TRUE(eventually([&] { return shows("Primal") && shows("Multiplier: "); }));

    attach("a mesh", files.mesh);
    EXPECT_EQ(problem().dofs.places, DofMap::Places::mesh);
    EXPECT_EQ(FieldOptions(workspace().study()).part.field, 1);
    open("poisson2d:5");
    EXPECT_ANY_THROW(control("Field and component"));
}

TEST_F(Unknowns, EachPartHasItsOwnCellsRangeAndLegend) {
    const MixedSystem mixed(boxMesh({CellType::triangle}, 4, 0.2));
    std::vector<double> x(mixed.places.size(), 100);
    for (Index row = 0; row < mixed.primal; ++row)
        x[row] = row % 2 == 0 ? 3 : -4;
    for (const bool withMesh : {true, false}) {
        Study study = studyWithSolution(problemOfMatrix(mixed.matrix, mixed.setupIn(folder, withMesh)), x);
        FieldPicture picture = firstPictureOf(study);
        EXPECT_EQ(picture.title, "Solution\nprimal\n|u|");
        EXPECT_DOUBLE_EQ(picture.scale->to, 5);
        EXPECT_EQ(picture.shape.skin->size(), withMesh ? 128 : 49);
        setViewSetting(study.view, field_setting::part, "y");
        picture = firstPictureOf(study);
        EXPECT_EQ(picture.title, "Solution\nprimal, y");
        EXPECT_DOUBLE_EQ(picture.scale->from, -4);
        const std::string before = figureBytes(study, Subject::solve, FigureFormat::png, {.view = "field", .dpi = 50});
        setViewSetting(study.view, field_setting::name, "multiplier");
        picture = firstPictureOf(study);
        EXPECT_DOUBLE_EQ(picture.scale->to, 100);
        EXPECT_EQ(picture.shape.skin->size(), withMesh ? 32 : 25);
        EXPECT_NE(figureBytes(study, Subject::solve, FigureFormat::png, {.view = "field", .dpi = 50}), before);
        EXPECT_TRUE(nodeFacts(study, *nodeOfRow(*study.problem, mixed.primal - 1)).contains("Multiplier ≈ 100"));
    }
}

TEST_F(Unknowns, AComplexSolutionHasFourPartsAndIsNoVector) {
    const Mesh mesh = boxMesh({CellType::quad}, 2);
    std::vector<double> x;
    for (int node = 0; node < 9; ++node)
        x.insert(x.end(), {3, 4});
    Study study = studyWithSolution(problemOfMatrix(complexMatrixOf(*loadInput("poisson2d:3")->matrix),
                                                    {.coordinates = folder.write("x.txt", pointsText(mesh.points, 2))}),
                                    x);
    ASSERT_EQ(partsOf(*study.problem).size(), 4);
    setViewSetting(study.view, field_setting::warp, 1);
    for (const auto& [name, largest] : {std::pair("", 3), {"imaginary part", 4}, {"modulus", 5}}) {
        setViewSetting(study.view, field_setting::part, name);
        EXPECT_DOUBLE_EQ(firstPictureOf(study).scale->to, largest) << name;
        EXPECT_TRUE(firstPictureOf(study).hasRelief);
    }
    setViewSetting(study.view, field_setting::part, "phase");
    EXPECT_EQ(firstPictureOf(study).scale->map, ColourMap::twilight);
    EXPECT_NEAR(firstPictureOf(study).skinShades.at(0), 0.5 + std::atan2(4, 3) / (2 * std::numbers::pi), 1e-6);
    EXPECT_EQ(nodeName(*study.problem, 4), "row 5");
    EXPECT_TRUE(nodeFacts(study, 4).contains("Solution 3 + 4i"));
}

TEST(FieldCurves, AreDrawnForTheSelectedRunAlone) {
    residua::Run run;
    run.solver = run.request.solver = "cg";
    run.history = {1, 0.1, 0.01};
    run.iterations = 2;
    run.fields = {{"primal", {{0, 1}, {2, 0.008}}}, {"multiplier", {{0, 0}, {2, 0.006}}}};
    const auto shared = std::make_shared<const residua::Run>(run);
    const auto curvesOf = [](const Plot& plot) {
        return std::ranges::count(plot.curves, "primal", &Plot::Curve::label);
    };
    const Plot alone = convergencePlot({shared});
    EXPECT_EQ(curvesOf(alone), 1);
    EXPECT_EQ(alone.curves.back().points, (std::vector<QPointF>{{2, 0.006}}));
    EXPECT_EQ(curvesOf(convergencePlot({shared, shared})), 0);
    EXPECT_EQ(curvesOf(convergencePlot({shared, shared}, IterationAxis::automatic, 1)), 1);
}

} // namespace
} // namespace residua::test
