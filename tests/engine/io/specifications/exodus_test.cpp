// The element types and side numbers of Exodus II.

#include "engine/io/formats.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/mesh/order.hpp"
#include "tests/engine/io/loading.hpp"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <numeric>
#include <set>

namespace residua::test {
namespace {

using testing::HasSubstr;

/// Writes netCDF's classic format, with variables of integers in one dimension.
class ClassicNetcdf {
public:
    void dimension(const std::string& name, std::size_t length) {
        dimensions_ += text(name) + word(length);
        ++dimensionCount_;
    }
    void variable(const std::string& name, const std::vector<int>& values, const std::string& elementType = "") {
        const std::string attributes =
            elementType.empty() ? absent() : word(12) + word(1) + text("elem_type") + word(2) + text(elementType);
        std::string data;
        for (const int value : values)
            data += word(value);
        variables_.emplace_back(text(name) + word(1) + word(dimensionCount_) + attributes + word(4) + word(data.size()),
                                data);
        dimension("length_of_" + name, values.size());
    }
    std::string bytes() const {
        constexpr std::size_t headerBytes = 8192;
        std::string header = "CDF\1" + word(0) + word(10) + word(dimensionCount_) + dimensions_ + absent() + word(11) +
                             word(variables_.size());
        std::string body;
        for (const auto& [description, data] : variables_) {
            header += description + word(headerBytes + body.size());
            body += data;
        }
        header.resize(headerBytes);
        return header + body;
    }

private:
    static std::string word(std::size_t value) {
        return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
                static_cast<char>(value)};
    }
    static std::string text(const std::string& letters) {
        return word(letters.size()) + letters + std::string(-letters.size() % 4, '\0');
    }
    static std::string absent() { return word(0) + word(0); }

    std::string dimensions_;
    std::size_t dimensionCount_ = 0;
    std::vector<std::pair<std::string, std::string>> variables_;
};

using Corners = std::vector<std::array<int, 3>>;

/// Two separate elements, and a side set for each of these sides of the first.
std::string exodusOf(const std::string& type, std::size_t nodes, const Corners& corners, int spaceDim,
                     const std::vector<int>& sides = {}) {
    ClassicNetcdf file;
    file.dimension("num_dim", spaceDim);
    file.dimension("num_nodes", 2 * nodes);
    file.dimension("num_el_blk", 1);
    file.dimension("num_el_in_blk1", 2);
    file.dimension("num_nod_per_el1", nodes);
    for (int axis = 0; axis < spaceDim; ++axis) {
        std::vector<int> coordinates(2 * nodes);
        for (std::size_t k = 0; k < 2 * nodes; ++k)
            coordinates[k] = k % nodes >= corners.size() ? -1 - static_cast<int>(k)
                                                         : corners[k % nodes][axis] + (k >= nodes && axis == 0 ? 9 : 0);
        file.variable(std::string("coord") + "xyz"[axis], coordinates);
    }
    std::vector<int> numbers(2 * nodes);
    std::iota(numbers.begin(), numbers.end(), 1);
    file.variable("connect1", numbers, type);
    if (!sides.empty())
        file.dimension("num_side_sets", sides.size());
    for (std::size_t k = 0; k < sides.size(); ++k) {
        file.variable(fmt::format("elem_ss{}", k + 1), {1});
        file.variable(fmt::format("side_ss{}", k + 1), {sides[k]});
    }
    return file.bytes();
}

const Corners triangle{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}}, quad{{0, 0, 0}, {2, 0, 0}, {2, 3, 0}, {0, 3, 0}},
    tetra{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}, {0, 0, 1}}, pyramid{{0, 0, 0}, {2, 0, 0}, {2, 3, 0}, {0, 3, 0}, {0, 0, 1}},
    wedge{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}, {0, 0, 1}, {2, 0, 1}, {0, 3, 1}},
    hexahedron{{0, 0, 0}, {2, 0, 0}, {2, 3, 0}, {0, 3, 0}, {0, 0, 1}, {2, 0, 1}, {2, 3, 1}, {0, 3, 1}};

class Exodus : public testing::Test {
    void SetUp() override {
        if (!hasVtkReaders())
            GTEST_SKIP() << "This build has no VTK.";
    }
};

TEST_F(Exodus, EveryElementIsReadByItsCornersAndSides) {
    struct Family {
        std::string name;
        std::vector<std::size_t> nodes;
        const Corners& corners;
        int spaceDim;
        double measure;
        std::vector<int> sides;
        std::string sideNodes;
    };
    const Family families[] = {
        {"TRI", {3, 4, 6, 7}, triangle, 2, 3, {1, 2, 3}, "12 23 13 "},
        {"TRISHELL", {3, 6, 7}, triangle, 3, 3, {3, 4, 5}, "12 23 13 "},
        {"quad", {4, 5, 8, 9, 12, 16}, quad, 2, 6, {1, 2, 3, 4}, "12 23 34 14 "},
        {"SHELL", {4, 8, 9}, quad, 3, 6, {3, 4, 5, 6}, "12 23 34 14 "},
        {"TETRA", {4, 5, 8, 10, 11, 14, 15}, tetra, 3, 1, {1, 2, 3, 4}, "124 234 134 123 "},
        {"PYRAMID", {5, 13, 14, 18, 19}, pyramid, 3, 2, {1, 2, 3, 4, 5}, "125 235 345 145 1234 "},
        {"WEDGE", {6, 12, 15, 16, 18, 20, 21}, wedge, 3, 3, {1, 2, 3, 4, 5}, "1245 2356 1346 123 456 "},
        {"HEX", {8, 9, 16, 20, 27, 64}, hexahedron, 3, 6, {1, 2, 3, 4, 5, 6}, "1256 2367 3478 1458 1234 5678 "}};
    for (const Family& family : families)
        for (const std::size_t nodes : family.nodes) {
            const std::string type = family.name + std::to_string(nodes);
            const auto mesh = fem::firstOrderOf(
                loadText("a.e", exodusOf(type, nodes, family.corners, family.spaceDim, family.sides))->mesh);
            EXPECT_NEAR(measureOf(*mesh), 2 * family.measure, 1e-12) << type;
            EXPECT_EQ(mesh->higherOrderNodes, 2 * (nodes - family.corners.size())) << type;
            std::string sideNodes;
            for (const Boundary& boundary : mesh->boundaries) {
                std::set<std::int64_t> ids;
                for (const Index node : boundary.facets.nodes)
                    ids.insert(mesh->nodeIds[node]);
                sideNodes += fmt::format("{} ", fmt::join(ids, ""));
            }
            EXPECT_EQ(sideNodes, family.sideNodes) << type;
        }
}

TEST_F(Exodus, WhatIsNotKnownIsRefusedByName) {
    EXPECT_THAT(refusalOf("a.e", exodusOf("BEX_HEX", 8, hexahedron, 3)), HasSubstr("\"BEX_HEX\" with 8 nodes"));
    EXPECT_THAT(refusalOf("a.e", exodusOf("HEX", 4, tetra, 3)), HasSubstr("\"HEX\" with 4 nodes"));
    EXPECT_THAT(refusalOf("a.e", exodusOf("TETRA", 4, tetra, 3, {5})), HasSubstr("side 5 of element 1"));
}

TEST_F(Exodus, LibMeshsCubesHaveTheirVolumeAndFaces) {
    REQUIRE_CORPUS();
    for (const auto& [type, cells] : {std::pair("PYRAMID14", 48), std::pair("TET14", 192)}) {
        const auto mesh = loadInput(corpusPath(fmt::format("../cases/public/read_exodus_{}.e", type)))->mesh;
        EXPECT_EQ(mesh->cells.size(), cells);
        EXPECT_NEAR(measureOf(*mesh), 64, 1e-10);
        ASSERT_EQ(mesh->boundaries.size(), 6U);
        for (const Boundary& face : mesh->boundaries)
            EXPECT_NEAR(measureOf({.dim = 2, .points = mesh->points, .cells = face.facets}), 16, 1e-10);
    }
}

} // namespace
} // namespace residua::test
