// A deck's step as the default problem. The expected values are from beam theory and thermal resistances.

#include "engine/mesh/measure.hpp"
#include "engine/mesh/refine.hpp"
#include "engine/problem/mesh_problem.hpp"
#include "engine/problem/model_results.hpp"
#include "engine/problem/solution_summary.hpp"
#include "engine/study/origin.hpp"
#include "engine/study/study_file.hpp"
#include "tests/engine/fem/solving.hpp"
#include "tests/engine/io/loading.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <numeric>

namespace residua::test {
namespace {

using testing::HasSubstr;

/// A strip 2 long, 1 high and 0.5 thick, turned to stand along y, as Abaqus/CAE writes it. It is pulled by 3 in all.
const std::string strip = R"(*Heading
*Part, name=Strip
*Node
1, 0., 0.
2, 1., 0.
3, 2., 0.
4, 0., 1.
5, 1., 1.
6, 2., 1.
*Element, type=CPS4R
1, 1, 2, 5, 4
2, 2, 3, 6, 5
*Elset, elset=_PickedSet2, internal, generate
1, 2, 1
*Solid Section, elset=_PickedSet2, material=Soft
0.5,
*End Part
*Assembly, name=Assembly
*Instance, name=Strip-1, part=Strip
5., 0., 0.
5., 0., 0., 5., 0., 1., 90.
*End Instance
*Nset, nset=_PickedSet4, internal, instance=Strip-1
1, 4
*Elset, elset=_Top_S2, internal, instance=Strip-1
2,
*Surface, type=ELEMENT, name=Top
_Top_S2, S2
*End Assembly
*Material, name=Soft
*Conductivity
4.,
*Density
2.,
*Elastic
100., 0.
*Boundary
_PickedSet4, ENCASTRE
*Step, name=Pull, nlgeom=NO
*Static
1., 1., 1e-05, 1.
*Dsload
Top, P, -4.
*Cload
Strip-1.3, 2, 0.5
Strip-1.6, 2, 0.5
*Restart, write, frequency=0
*Output, field, variable=PRESELECT
*End Step
)";

std::string with(std::string text, const std::string& old, const std::string& replacement) {
    return text.replace(text.find(old), old.size(), replacement);
}

std::shared_ptr<const Problem> deckProblem(const std::string& text, const ProblemSetup& setup = {}) {
    return makeProblem(loadText("job.inp", text), setup);
}

double largestOf(const Problem& problem) {
    fem::requireSolvableStep(problem);
    return summarise(problem, solve(problem)).max;
}

TEST(Deck, ItsStaticStepIsTheDefaultProblem) {
    const auto problem = deckProblem(strip);
    EXPECT_NEAR(largestOf(*problem), 3 * 2 / (100 * 0.5), 1e-12);
    EXPECT_NEAR(summariseModel(*problem, solve(*problem)).reactions.at(0).total[1], -3, 1e-10);
    EXPECT_EQ(problem->mesh->idealisation, Idealisation::planeStress);
    // Its weight, 2 * 10 * L² / 2E, stretches it further.
    EXPECT_NEAR(largestOf(*deckProblem(with(strip, "*Cload", "*Dload\n, GRAV, 10., 0., 3.\n*Cload"))), 0.12 + 0.4,
                1e-12);
}

TEST(Deck, FinerElementsKeepItsSupportsAndLoads) {
    const std::string pressed = with(strip, "Strip-1.3, 2, 0.5\nStrip-1.6, 2, 0.5\n", "");
    const auto fine = deckProblem(pressed, {.degree = 2, .refinements = 1});
    EXPECT_NEAR(largestOf(*fine), 0.08, 1e-11);
    EXPECT_EQ(fine->system->matrix->rows, 2 * 8 * 5);
    const auto loaded = deckProblem(strip, {.degree = 2, .refinements = 1});
    EXPECT_NEAR(summariseModel(*loaded, solve(*loaded)).load[1], 3, 1e-12);
}

TEST(Deck, FinerElementsKeepValuesThatAreGivenNodeByNode) {
    // The root is turned by 0.1 about its first node, which is held by a line of its own. The strip follows rigidly.
    const std::string turned = with(strip.substr(0, strip.find("*Dsload")), "_PickedSet4, ENCASTRE",
                                    "Strip-1.1, PINNED\nStrip-1.4, 1, 1, 0.\nStrip-1.4, 2, 2, -1.-1") +
                               "*End Step\n";
    for (const int refinements : {0, 2}) {
        const auto fine = deckProblem(turned, {.degree = 2, .refinements = refinements});
        const int across = 2 << refinements;
        EXPECT_EQ(fine->system->matrix->rows, 2 * (2 * across) * (across + 1));
        EXPECT_NEAR(largestOf(*fine), 0.1 * std::sqrt(5), 1e-10);
        EXPECT_TRUE(std::isnan(summariseModel(*fine, solve(*fine)).error));
    }
}

TEST(Deck, NodesOfEqualValueDoNotHoldAnInnerEdge) {
    // A square's rim is held at x + y, and an edge cuts off each of two corners between equal values.
    const std::string square =
        "*NODE\n1,0,0\n2,1,0\n3,2,0\n4,0,1\n5,1,1\n6,2,1\n7,0,2\n8,1,2\n9,2,2\n*ELEMENT,TYPE=DC2D3,ELSET=A\n"
        "1,1,2,4\n2,2,5,4\n3,2,3,5\n4,3,6,5\n5,4,5,7\n6,5,8,7\n7,5,6,8\n8,6,9,8\n"
        "*MATERIAL,NAME=M\n*CONDUCTIVITY\n1\n*SOLID SECTION,ELSET=A,MATERIAL=M\n*STEP\n"
        "*HEAT TRANSFER,STEADY "
        "STATE\n*BOUNDARY\n1,11,11,0\n2,11,11,1\n3,11,11,2\n4,11,11,1\n6,11,11,3\n7,11,11,2\n8,11,11,3\n9,11,11,4\n*"
        "END STEP\n";
    EXPECT_EQ(deckProblem(square, {.degree = 2})->system->matrix->rows, 3 * 3);
    const auto fine = deckProblem(square, {.refinements = 2});
    EXPECT_EQ(fine->system->matrix->rows, 7 * 7);
    EXPECT_NEAR(std::ranges::max(solve(*fine)), 3.5, 1e-10);
}

/// A block of unit cubes with a source of 8, whose temperature is given node by node where `held` has one.
std::string heatedBlock(std::array<int, 3> cells, const std::function<std::optional<double>(int, int, int)>& held) {
    const auto id = [](int i, int j, int k) { return 1 + i + 10 * j + 100 * k; };
    std::string nodes, elements, supports;
    for (int i = 0; i <= cells[0]; ++i)
        for (int j = 0; j <= cells[1]; ++j)
            for (int k = 0; k <= cells[2]; ++k) {
                const int n = id(i, j, k);
                nodes += fmt::format("{},{},{},{}\n", n, i, j, k);
                if (i < cells[0] && j < cells[1] && k < cells[2])
                    elements += fmt::format("{0},{0},{1},{2},{3},{4},{5},{6},{7}\n", n, n + 1, n + 11, n + 10, n + 100,
                                            n + 101, n + 111, n + 110);
                if (const auto value = held(i, j, k))
                    supports += fmt::format("{},11,11,{}\n", n, *value);
            }
    return fmt::format("*NODE\n{}*ELEMENT,TYPE=DC3D8,ELSET=A\n{}*MATERIAL,NAME=M\n*CONDUCTIVITY\n1\n*SOLID "
                       "SECTION,ELSET=A,MATERIAL=M\n"
                       "*STEP\n*HEAT TRANSFER,STEADY STATE\n*BOUNDARY\n{}*DFLUX\nA,BF,8\n*END STEP\n",
                       nodes, elements, supports);
}

TEST(Deck, PlateausOfValuesMakeOneFace) {
    const std::string cube = heatedBlock({3, 3, 3}, [](int i, int j, int k) {
        return i % 3 == 0 || j % 3 == 0 || k % 3 == 0 ? std::optional<double>(i < 2 ? 20 : 21) : std::nullopt;
    });
    EXPECT_EQ(deckProblem(cube, {.refinements = 1})->system->matrix->rows, 5 * 5 * 5);
}

TEST(Deck, AThinWallWhoseValuesVaryStaysFreeInside) {
    const std::string wall = heatedBlock({3, 3, 1}, [](int i, int j, int k) { return k * (1 + i + 0.37 * j); });
    const auto problem = deckProblem(wall, {.degree = 2});
    ASSERT_EQ(problem->system->matrix->rows, 7 * 7);
    // In the middle: half the mean of the upper side, and the source's parabola.
    const std::vector<double> x = solve(*problem);
    EXPECT_NEAR(std::reduce(x.begin(), x.end()) / 49, (1 + 1.5 * 1.37) / 2 + 1, 1e-9);
}

TEST(Deck, TheSidesOfAThinWallStayApart) {
    const std::string wall = with(strip.substr(0, strip.find("*Static")), "*Elset, elset=_Top_S2",
                                  "*Nset, nset=Hot, instance=Strip-1\n1, 2, 3\n*Nset, nset=Cold, instance=Strip-1\n4, "
                                  "5, 6\n*Elset, elset=_Top_S2") +
                             "*HEAT TRANSFER, STEADY STATE\n*BOUNDARY\nHot, 11, 11, 10.\nCold, 11, 11, 0.\n*END STEP\n";
    EXPECT_EQ(deckProblem(with(wall, "CPS4R", "DC2D4"), {.degree = 2})->system->matrix->rows, 5);
}

TEST(NodeSets, TakeInOnlyTheNewNodesOfTheirFacesAndLines) {
    const auto isOnSides = [](const Point& p) { return p[0] * (1 - p[0]) * p[1] * (1 - p[1]) == 0; };
    const std::function<bool(const Point&)> shapes[] = {
        isOnSides, [&](const Point& p) { return isOnSides(p) && p[2] == 0; },
        [](const Point& p) { return p[0] == 0.5; }, [](const Point& p) { return p[0] == 0.5 && p[2] == 0; },
        [](const Point& p) { return p[0] <= 0.25; }};
    for (const CellType type : {CellType::tetra, CellType::prism, CellType::hexahedron})
        for (const auto& contains : shapes) {
            Mesh mesh = boxMesh({type}, 4);
            NodeSet& set = mesh.nodeSets.emplace_back(NodeSet{"held", {}});
            for (Index node = 0; node < mesh.nodes(); ++node)
                if (contains(mesh.points[node]))
                    set.nodes.push_back(node);
            const auto fine = fem::refine(std::make_shared<const Mesh>(mesh), 2, 1, TaskControl::none());
            std::vector<Index> expected;
            for (Index node = mesh.nodes(); node < fine->nodes(); ++node)
                if (contains(fine->points[node]))
                    expected.push_back(node);
            EXPECT_EQ(fine->nodeSets[0].between, expected) << nameOf({type}) << ", shape " << &contains - shapes;
        }
}

TEST(Deck, ANameMayBeQuotedInParts) {
    EXPECT_NEAR(largestOf(*deckProblem(with(strip, "Strip-1.3", "\"Strip-1\".3"))), 0.12, 1e-12);
}

TEST(Deck, ItsSteadyHeatStepIsToo) {
    std::string heat =
        strip.substr(0, strip.find("*Static")) +
        "*HEAT TRANSFER, STEADY STATE\n*BOUNDARY\n_pickedset4, 11, 11, 10.\n*film\n_top_s2, F2, 100., 2.\n*END STEP\n";
    heat = with(heat, "CPS4R", "DC2D4");
    EXPECT_NEAR(largestOf(*deckProblem(heat)), 55, 1e-10);
    EXPECT_NEAR(largestOf(*deckProblem(with(heat, "*film\n_top_s2, F2, 100., 2.", "*Dsflux\nTop, S, 6."))), 13, 1e-10);
    EXPECT_THAT([&] { largestOf(*deckProblem(with(heat, "*END STEP", "*Sfilm\nTop, F, 0., 1.\n*END STEP"))); },
                testing::ThrowsMessage<InputError>(HasSubstr("already has a film")));
}

TEST(Deck, AFlagOfPhysicsReplacesTheStepWhole) {
    const auto problem = deckProblem(strip, setupOf({"fix Top=7", "source 0"}));
    EXPECT_EQ(problem->dofs.fields[0].nodes.components, 1);
    EXPECT_NEAR(largestOf(*problem), 7, 1e-12);
}

TEST(Deck, WhatWouldChangeTheAnswerIsRefusedByKeywordAndLine) {
    const std::array<std::string, 3> cases[] = {
        {"nlgeom=NO", "nlgeom=YES", "job.inp:39: *Step with the parameter \"nlgeom=yes\""},
        {"*Boundary\n", "*Plastic\n1., 0.\n*Boundary\n", "job.inp:37: *Plastic"},
        {"*Cload", "*Cload, amplitude=Ramp", "job.inp:44: *Cload with the parameter \"amplitude=ramp\""},
        {"*End Assembly", "*Transform, nset=_PickedSet4\n0,1,0,-1,0,0\n*End Assembly", "job.inp:29: *Transform"},
        {"*End Assembly", "*Equation\n2\n*End Assembly", "job.inp:29: *Equation"},
        {"*Static", "*Frequency", "job.inp:40: *Frequency"},
        {"*Static", "*Heat Transfer", "job.inp:40: *Heat Transfer without STEADY STATE"},
        {"CPS4R", "S4R", "job.inp:10: *Element of the type \"S4R\""},
        {"*Elastic\n", "*Elastic, type=ORTHO\n", "job.inp:35: *Elastic with the parameter \"type=ortho\""},
        {"100., 0.\n", "100., 0., 20.\n90., 0., 200.\n", "job.inp:35: *Elastic depends on the temperature"},
        {"Top, P,", "Top, HP,", "job.inp:43: *Dsload of the kind \"HP\""},
        {"Strip-1.3, 2,", "Strip-1.3, 6,", "job.inp:45: *CLOAD acts on degree of freedom 6"},
        {"Strip-1.3, 2,", "Strip-1.9, 2,", "job.inp:45: the node or set \"Strip-1.9\""},
        {"1, 2, 1\n", "1, 1, 1\n", "job.inp:10: *Element has an element that is in no *SOLID SECTION"},
        {"*End Step", "", "job.inp:39: *Step has no *END STEP"}};
    for (const auto& [old, replacement, message] : cases) {
        const std::string deck = with(strip, old, replacement);
        EXPECT_THAT([&] { largestOf(*deckProblem(deck)); }, testing::ThrowsMessage<InputError>(HasSubstr(message)));
        EXPECT_NO_THROW(largestOf(*deckProblem(deck, setupOf({"fix 1"}))));
    }
}

TEST(Deck, LaterStepsGetAWarning) {
    const auto problem = deckProblem(strip + "*Step\n*Frequency\n*End Step\n");
    EXPECT_NEAR(largestOf(*problem), 0.12, 1e-12);
    const auto finding = std::ranges::find(problem->findings, "deck-step", &Finding::code);
    ASSERT_NE(finding, problem->findings.end());
    EXPECT_EQ(finding->severity, Severity::warning);
}

TEST(Deck, AStudyKeepsTheStep) {
    const ScratchFolder folder;
    std::ofstream(folder.path("job.inp")) << strip;
    {
        std::ofstream file(folder.path("job.residua"), std::ios::binary);
        writeStudy(withSetup(studyOf(folder.path("job.inp"), {}), {.degree = 2}), file, folder.path("job.residua"));
    }
    const Study study = readStudy(folder.path("job.residua")).study;
    EXPECT_NEAR(summariseModel(*study.problem, solve(*study.problem)).reactions.at(0).total[1], -3, 1e-9);
    EXPECT_NEAR(largestOf(*withSetup(study, {}).problem), 0.12, 1e-12);
}

TEST(MidNodes, AreFoundInEachFormatsOrder) {
    // The unit cube, whose edge from (0,0,0) to (1,0,0) bulges by 0.1 and so adds a third of that.
    const std::string corners = "1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 0\n5 0 0 1\n6 1 0 1\n7 1 1 1\n8 0 1 1\n";
    const std::string mids = "9 .5 0 -.1\n10 1 .5 0\n11 .5 1 0\n12 0 .5 0\n13 .5 0 1\n14 1 .5 1\n15 .5 1 1\n16 0 .5 "
                             "1\n17 0 0 .5\n18 1 0 .5\n19 1 1 .5\n20 0 1 .5\n";
    for (const char* order : {"9 10 11 12 13 14 15 16 17 18 19 20", "9 12 17 10 18 11 19 20 13 16 14 15",
                              "9 10 11 12 17 18 19 20 13 14 15 16"}) {
        const auto input = loadText(
            "cube.msh", fmt::format("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n20\n{}{}$EndNodes\n$Elements\n1\n1 "
                                    "17 0 1 2 3 4 5 6 7 8 {}\n$EndElements\n",
                                    corners, mids, order));
        EXPECT_NEAR(measureOf(*input->mesh), 1 + 0.1 / 3, 1e-12) << order;
    }
    // MFEM lists the edges as its cells meet them. A parabola adds two thirds of its height.
    const auto mfem = loadText(
        "two.mesh",
        "MFEM mesh v1.0\ndimension\n2\nelements\n2\n1 2 0 1 2\n1 2 0 2 "
        "3\nboundary\n0\nvertices\n4\nnodes\nFiniteElementSpace\n"
        "FiniteElementCollection: H1_2D_P2\nVDim: 2\nOrdering: 1\n0 0 1 0 1 1 0 1\n.5 0 1 .5 .5 .5 .5 1.3 0 .5\n");
    EXPECT_NEAR(measureOf(*mfem->mesh), 1.2, 1e-12);
}

TEST(MidNodes, CarryTheRowsOfAMatrix) {
    const ScratchFolder folder;
    std::ofstream(folder.path("one.inp"))
        << "*NODE\n1,0,0\n2,1,0\n3,0,1\n14,.5,0\n15,.5,.5\n16,0,.5\n*ELEMENT,TYPE=CPS6\n1,1,2,3,14,15,16\n";
    std::ofstream(folder.path("index.txt")) << "15\n3\n14\n";
    const auto problem =
        makeProblem(loadText("a.mtx", "%%MatrixMarket matrix array real general\n3 3\n4\n1\n1\n1\n4\n1\n1\n1\n4\n"),
                    {.mesh = folder.path("one.inp"), .nodeIndex = folder.path("index.txt")});
    EXPECT_EQ(problem->mesh->degree(), 2);
    EXPECT_EQ(problem->dofs.fields[0].nodes.unknownOf, (std::vector<Index>{-1, -1, 1, 2, 0, -1}));
}

} // namespace
} // namespace residua::test
