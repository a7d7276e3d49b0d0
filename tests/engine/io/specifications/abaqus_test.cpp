// The element types, nodes and sets of Abaqus and CalculiX.

#include "engine/mesh/measure.hpp"
#include "engine/mesh/order.hpp"
#include "tests/engine/io/loading.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace residua::test {
namespace {

using testing::HasSubstr;

/// Nodes 1 to 8 are the corners of a box of 2 × 3 × 1, and 11 to 29 lie elsewhere.
std::string boxNodes() {
    std::string text = "*NODE\n1,0,0,0\n2,2,0,0\n3,2,3,0\n4,0,3,0\n5,0,0,1\n6,2,0,1\n7,2,3,1\n8,0,3,1\n";
    for (int node = 11; node <= 29; ++node)
        text += fmt::format("{0},{0},0,0\n", node);
    return text;
}

std::string element(const std::string& type, const std::string& nodes) {
    return fmt::format("*ELEMENT,TYPE={}\n1,{}\n", type, nodes);
}

const std::string brick = "1,2,3,4,5,6,7,8";

TEST(Abaqus, EveryElementIsReadByItsCorners) {
    const std::tuple<std::string, std::string, double> cases[] = {
        {"F3D8", brick, 6},
        {"F3D8R", brick, 6},
        {"FC3D8", brick, 6},
        {"F3D6", "1,2,4,5,6,8", 3},
        {"F3D4", "1,2,4,5", 1},
        {"FC3D5", "1,2,3,4,5", 2},
        {"COH3D8P", brick + ",11,12,13,14", 6},
        {"COH3D6P", "1,2,4,5,6,8,11,12,13", 3},
        {"COH2D4P", "1,2,3,4,11,12", 6},
        {"COHAX4", "1,2,3,4", 6},
        {"DCCAX4", "1,2,3,4", 6},
        {"EMC2D3", "1,2,3", 3},
        {"C3D15V", "1,2,4,5,6,8,11,12,13,14,15,16,17,18,19,\n0,20", 3},
        {"C3D27R", brick + ",11,12,13,14,15,16,17,\n18,19,20,21,22,23", 6},
        {"C3D27", brick + ",11,12,13,14,15,16,17,\n18,19,20,21,22,23,24,0,,25,26,27", 6}};
    for (const auto& [type, nodes, measure] : cases)
        EXPECT_NEAR(measureOf(*fem::firstOrderOf(loadText("a.inp", boxNodes() + element(type, nodes))->mesh)), measure,
                    1e-12)
            << type;
}

TEST(Abaqus, ABeamMayHaveANodeThatOrientsIt) {
    const auto mesh = loadText("a.inp", boxNodes() + element("S4", "1,2,3,4") +
                                            "*ELEMENT,TYPE=B31,ELSET=rim\n2,1,2,5\n3,2,3,\n"
                                            "*ELEMENT,TYPE=B32,ELSET=rim\n4,3,11,4,5\n")
                          ->mesh;
    EXPECT_EQ(mesh->boundaries.at(0).facets.nodes, (std::vector<Index>{0, 1, 1, 2, 2, 3}));
}

TEST(Abaqus, WhatFillsNoPartOfTheBodyIsLeftOut) {
    const std::string body = boxNodes() + "*ELEMENT,TYPE=C3D8\n9," + brick + "\n";
    for (const auto& [type, rest] : {std::pair("SPRINGA", ""),
                                     {"MASS", ""},
                                     {"DCOUP3D", ""},
                                     {"D", ""},
                                     {"GK3D4L", ""},
                                     {"CIN3D8", ""},
                                     {"F3D4", "*FLUID PROPERTY,ELSET=wall\n"}}) {
        const auto input = loadText("a.inp", body + element(type, "1,2,4,5") + rest);
        EXPECT_EQ(input->mesh->cells.size(), 1) << type;
        EXPECT_TRUE(hasNote(*input, fmt::format("elements of type {}.", type))) << type;
    }
}

TEST(Abaqus, AnUnknownTypeIsRefusedByNameEvenBesideKnownOnes) {
    for (const std::string type : {"U1", "C3D7", "CCL12", "CAXA41", "GKPS4", "Q9X"})
        EXPECT_THAT(refusalOf("a.inp", boxNodes() + element("C3D8", brick) + element(type, "1,2,3,4")),
                    HasSubstr("a.inp:31: elements of the type \"" + type + "\""));
}

TEST(Abaqus, ANodeThatIsDefinedAgainTakesItsLastPlace) {
    const std::string tetra = element("C3D4", "1,2,4,5"), again = "*NODE\n5,0,0,7\n5,0,0,2\n";
    for (const std::string& rest : {again + tetra, tetra + again})
        EXPECT_NEAR(measureOf(*loadText("a.inp", boxNodes() + rest)->mesh), 2, 1e-12);
    EXPECT_THAT(refusalOf("a.inp", boxNodes() + tetra + tetra), HasSubstr("element 1 is defined twice"));
}

TEST(Abaqus, SetsGrowByPartsAndByRangesWithGaps) {
    std::string text = boxNodes() + "*ELEMENT,TYPE=CPS3\n";
    for (int k = 0; const int id : {1, 2, 3, 5, 7, 1000, 9, 1001})
        text += fmt::format("{},1,4,{}\n", id, 11 + k++);
    const auto cellsOf = [&](const std::string& sets) {
        return loadText("a.inp", text + sets)->mesh->regions.at(0).cells;
    };
    using Members = std::vector<Index>;
    EXPECT_EQ(cellsOf("*ELSET,ELSET=a,GENERATE\n1,3\n"), (Members{0, 1, 2}));
    EXPECT_EQ(cellsOf("*ELSET,ELSET=a,GENERATE\n3,9000000000000000000,2\n"), (Members{2, 3, 4, 6, 7}));
    EXPECT_EQ(cellsOf("*ELSET,ELSET=a,GENERATE\n0,1000,5\n"), (Members{3, 5}));
    std::string doubling = "*ELSET,ELSET=a\n9\n*ELSET,ELSET=a\n2\n";
    for (int k = 0; k < 100; ++k)
        doubling += "*ELSET,ELSET=a\na,a\n";
    EXPECT_EQ(cellsOf(doubling), (Members{1, 6}));
}

TEST(Abaqus, EachOfManyNodeSetsHasItsOwnEdge) {
    constexpr int squares = 2000;
    std::string nodes = "*NODE\n1,0,0\n2,0,1\n", cells = "*ELEMENT,TYPE=CPS4\n", sets;
    for (int k = 1; k <= squares; ++k) {
        nodes += fmt::format("{1},{0},0\n{2},{0},1\n", k, 2 * k + 1, 2 * k + 2);
        cells += fmt::format("{},{},{},{},{}\n", k, 2 * k - 1, 2 * k + 1, 2 * k + 2, 2 * k);
        sets += fmt::format("*NSET,NSET=s{0:04}\n{1},{2},{1}\n", k, 2 * k - 1, 2 * k + 1);
    }
    const auto mesh = loadText("a.inp", nodes + cells + sets)->mesh;
    ASSERT_EQ(std::ssize(mesh->boundaries), squares);
    for (Index k = 0; k < squares; ++k)
        ASSERT_EQ(mesh->boundaries[k].facets.nodes, (std::vector<Index>{2 * k, 2 * k + 2}));
}

TEST(Abaqus, CalculixsCouetteFlowIsRead) {
    REQUIRE_CORPUS();
    const auto mesh = loadInput(corpusPath("../cases/public/couette1.inp"))->mesh;
    EXPECT_EQ(mesh->cells.size(), 20);
    EXPECT_NEAR(measureOf(*mesh), 0.01, 1e-9);
}

} // namespace
} // namespace residua::test
