// Files against the tables that give their values.

#include "engine/diagnose/matrix_facts.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/mesh/order.hpp"
#include "kernels/sparse/real_equivalent.hpp"
#include "tests/engine/io/loading.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace residua::test {
namespace {

std::string yesOrNo(bool isSo) {
    return isSo ? "yes" : "no";
}

template <class Texts>
std::string listed(const Texts& texts) {
    return texts.empty() ? "-" : fmt::to_string(fmt::join(texts, ","));
}

TableRow describe(const Matrix& read) {
    const Matrix matrix = read.isComplex ? moduliOf(read) : read;
    MatrixFacts facts = examineMatrix(matrix);
    facts.symmetric = examineMatrix(read).symmetric;
    return {{"rows", fmt::to_string(matrix.rows)},
            {"cols", fmt::to_string(matrix.cols)},
            {"nnz", fmt::to_string(facts.nonZeros)},
            {"symmetric", matrix.isSquare() ? yesOrNo(facts.symmetric) : "-"},
            {"zero_diagonals", fmt::to_string(facts.zeroDiagonals.size())},
            {"frobenius", fmt::to_string(facts.frobenius)}};
}

TableRow describe(const Graph& graph) {
    return {{"vertices", fmt::to_string(graph.adjacency.vertices())},
            {"edges", fmt::to_string(graph.adjacency.edges())},
            {"directed", yesOrNo(graph.directed)}};
}

TableRow describe(const Mesh& mesh) {
    const auto measured = [&](const auto& group, int dim, const Cells& cells) {
        const Mesh part{dim, mesh.points, mesh.nodeIds, cells, {}, {}};
        return fmt::format("{}:{:.9g}", group.name.empty() ? fmt::to_string(group.number) : group.name,
                           measureOf(part));
    };
    std::set<std::string> names, boundaries, regions, types;
    for (const Boundary& boundary : mesh.boundaries) {
        boundaries.insert(measured(boundary, mesh.dim - 1, boundary.facets));
        if (!boundary.name.empty())
            names.insert(boundary.name);
    }
    for (const Region& region : mesh.regions) {
        Cells cells;
        for (const Index cell : region.cells)
            cells.add(mesh.cells.types[cell], mesh.cells[cell]);
        regions.insert(measured(region, mesh.dim, cells));
    }
    for (const CellType type : std::set(mesh.cells.types.begin(), mesh.cells.types.end()))
        types.insert(fmt::format("{}{}:{}", shapeOf(type).name,
                                 type == CellType::tetra && mesh.higherOrderNodes > 0 ? "10" : "",
                                 std::ranges::count(mesh.cells.types, type)));
    return {{"dim", fmt::to_string(mesh.dim)},
            {"nodes", fmt::to_string(mesh.nodes() + mesh.higherOrderNodes)},
            {"cells", fmt::to_string(mesh.cells.size())},
            {"cell_types", listed(types)},
            {"measure", fmt::to_string(measureOf(mesh))},
            {"boundary_names", listed(names)},
            {"boundaries", listed(boundaries)},
            {"regions", listed(regions)}};
}

/// Solutions and components, which the tables give too, are not a reader's to get right.
void expectValues(const std::string& path, const TableRow& expected) {
    SCOPED_TRACE(path);
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    std::shared_ptr<const Input> input;
    std::string chatter;
    try {
        input = loadInput(path);
    } catch (const InputError& error) {
        chatter = error.what();
    }
    chatter += testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr();
    ASSERT_EQ(chatter, "");

    int compared = 0;
    for (const auto& [key, value] : input->matrix ? describe(*input->matrix)
                                    : input->mesh ? describe(*fem::firstOrderOf(input->mesh))
                                                  : describe(*input->graph)) {
        if (!expected.contains(key))
            continue;
        ++compared;
        if (key == "frobenius" || key == "measure")
            EXPECT_NEAR(std::stod(value) / std::stod(expected.at(key)), 1, 1e-8) << key;
        else
            EXPECT_EQ(value, expected.at(key)) << key;
    }
    EXPECT_GE(compared, 2);
}

void expectOutcomes(const std::string& folder) {
    const std::vector<TableRow> rows = readTable(folder + "/expected.tsv");
    ASSERT_FALSE(rows.empty());
    for (const TableRow& row : rows) {
        const std::string path = folder + "/" + row.at("file");
        TableRow checks = checksOf(row);
        if (row.at("outcome") == "refuse") {
            const std::string place = row.at("file") + ":" + checks["line"];
            EXPECT_EQ(refusalOf(row.at("file"), readFile(path)).substr(0, place.size()), place);
        } else if (canRead(path)) {
            expectValues(path, checks);
        } else {
            EXPECT_NE(refusalOf(path.substr(path.rfind('/') + 1), readFile(path)).find("need VTK"), std::string::npos);
        }
    }
}

TEST(Reading, CorpusGivesItsTablesValues) {
    REQUIRE_CORPUS();
    for (const char* table : {"matrices.tsv", "meshes.tsv", "graphs.tsv"})
        for (const TableRow& row : readTable(corpusPath(table))) {
            const std::string path = corpusPath(row.at("file"));
            if (canRead(path))
                expectValues(path, row);
        }
}

TEST(Reading, TrickyFilesAreReadOrRefused) {
    expectOutcomes(sourcePath("tests/data/tricky"));
}

TEST(Reading, MeshesKeepTheirBoundariesAndRegions) {
    expectOutcomes(sourcePath("tests/data/formats"));
}

TEST(Reading, EveryMatrixFormatGivesTheSameMatrix) {
    const Rows expected{{4, -1, 0, 0}, {-2, 5, -1.5, 0}, {0, -1, 6, 0.25}, {1, 0, -3, 7}};
    for (const std::string& path : samplesIn("formats/matrices")) {
        const auto input = loadInput(path, {InputKind::matrix, ""});
        ASSERT_TRUE(input->matrix) << path;
        EXPECT_EQ(rowsOf(*input->matrix), expected) << path;
        EXPECT_EQ(input->rhs,
                  input->name.starts_with("with_rhs") ? (std::vector<double>{1, 2, 3, 4.5}) : std::vector<double>())
            << path;
    }
}

TEST(Reading, EveryGraphFormatGivesTheSameGraph) {
    const std::map<std::string, std::string> numbered{{"arcs.dimacs", "1>2 2>3 3>1 3>4 4>5 5>4"},
                                                      {"numbered.txt", "1>2 2>3 3>1 3>4 4>5 5>4"},
                                                      {"states.aut", "0>1 1>2 2>0 2>3 3>4 4>3"}};
    for (const std::string& path : samplesIn("formats/graphs")) {
        const auto input = loadInput(path);
        ASSERT_TRUE(input->graph) << path;
        EXPECT_TRUE(input->graph->directed) << path;
        EXPECT_EQ(edgesOf(*input->graph), numbered.contains(input->name)
                                              ? numbered.at(input->name)
                                              : "drain>sewer pump>valve sewer>drain tank>drain tank>pump valve>tank")
            << path;
    }
}

} // namespace
} // namespace residua::test
