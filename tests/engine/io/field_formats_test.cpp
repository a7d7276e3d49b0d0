// What the samples that all formats share do not show of MATLAB's, hypre's, Abaqus's and AmgX's matrices, of workbooks,
// and of meshes in several files.

#include "engine/base/text.hpp"
#include "engine/io/ambiguous_input.hpp"
#include "engine/io/file_bytes.hpp"
#include "engine/io/formats.hpp"
#include "engine/io/outside_files.hpp"
#include "engine/mesh/measure.hpp"
#include "tests/engine/io/loading.hpp"

#include <gmock/gmock.h>

#include <set>

namespace residua::test {
namespace {

std::string formatSample(const std::string& name) {
    return sourcePath("tests/data/formats/" + name);
}

auto failsSaying(const std::string& words) {
    return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
}

/// Lists the files that a study would.
struct ListingSupply : FileSupply {
    SharedBytes contentOf(const std::string& path, TaskControl& /*control*/) override {
        names.emplace(baseName(path));
        return nullptr;
    }
    const LoadOptions& inputOptions() const override { return options; }

    std::set<std::string> names;
    LoadOptions options;
};

TEST(FieldFormats, AMatFileOfSeveralMatricesAsksForOne) {
    const std::string path = formatSample("others/two_matrices.mat");
    EXPECT_THROW(loadInput(path), AmbiguousInput);
    const auto input = loadInput(path, {{}, ".M"});
    EXPECT_EQ(contentOf(*input), "[[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]");
    EXPECT_EQ(input->rhs, (std::vector<double>{1, 2, 3, 4.5}));
    EXPECT_THAT([&] { loadInput(path, {{}, ".C"}); }, failsSaying("no matrix \".C\""));
}

TEST(FieldFormats, ATableMayHaveTheEndingOfAnotherFormat) {
    for (const char* name : {"a.mat", "a.m", "a.00000"})
        EXPECT_EQ(contentOf(*loadText(name, "4.5 -1\n-1 2.5\n")), "[[4.5, -1], [-1, 2.5]]") << name;
}

TEST(FieldFormats, HypresPartsAreOneMatrixOrOneVector) {
    const ScratchFolder folder;
    const std::string first = folder.write("A.00000", "1 1 1 1\n1 1 4.0e+00\n1 2 -1.0e+00\n");
    EXPECT_THAT([&] { loadInput(first); }, failsSaying("a part may be missing"));
    const std::string last = folder.write("A.00002", "2 2 2 2\n2 2 3.0e+00\n");
    EXPECT_THAT([&] { loadInput(last); }, failsSaying("A.00001: no such file"));
    for (const std::string& part : {first, folder.write("A.00001", "2 1 2 1\n"), last})
        EXPECT_EQ(contentOf(*loadInput(part)), "[[4, -1], [0, 3]]") << part;
    folder.write("A.00003", "2 2 2 2\n2 2 3.0e+00\n");
    EXPECT_THAT([&] { loadInput(first); }, failsSaying("A.00003:1: this part's rows start at 2"));

    folder.write("b.00001", "1 2\n1 0.0e+00\n2 7.0e+00\n");
    EXPECT_EQ(loadVector(folder.write("b.00000", "0 0\n0 5.0e+00\n")), (std::vector<double>{5, 0, 7}));
}

TEST(FieldFormats, AbaqusTriangleIsMirroredAndInternalNodesComeLast) {
    EXPECT_EQ(contentOf(*loadText("a.mtx", "-1,1, -1,1, 9.0e+00\n10,2, -1,1, -1.0e+00\n10,2, 10,2, 5.0e+00\n"
                                           "10,2, 9,3, -2.0e+00\n9,3, 9,3, 4.0e+00\n")),
              "[[4, -2, 0], [-2, 5, -1], [0, -1, 9]]");
}

TEST(FieldFormats, AmgxVectorsMayComeAfterTheirLengths) {
    const std::string start = "%%MatrixMarket matrix coordinate real general\n%%NVAMG rhs solution\n2 2 1\n1 1 3\n";
    for (const char* tail : {"5\n6\n0\n0\n", "2\n5\n6\n2\n0\n0\n"})
        EXPECT_EQ(loadText("a.mtx", start + tail)->rhs, (std::vector<double>{5, 6}));
    EXPECT_THAT(refusalOf("a.mtx", start + "5\n6\n0\n"), testing::HasSubstr("2 vectors of 2 numbers"));
}

TEST(FieldFormats, AWorkbooksSheetsAreTables) {
    const std::string path = formatSample("others/two_sheets.xlsx");
    EXPECT_THROW(loadInput(path), AmbiguousInput);
    EXPECT_EQ(contentOf(*loadInput(path, {{}, "Pipes.csv"})), "#7>a, b 5\" pipe>a, b");
    EXPECT_TRUE(hasNote(*loadInput(path, {{}, "Pipes.csv"}), "2 sheets, Pipes.csv is read"));
    EXPECT_THAT([&] { loadInput(path, {{}, "Torn.csv"}); }, failsSaying("two_sheets.xlsx/Torn.csv:5:"));
}

TEST(FieldFormats, GexfEdgesHaveTheirOwnDirections) {
    EXPECT_EQ(
        contentOf(*loadText("a.gexf", "<gexf><graph><edges><edge source='a' target='b'/>"
                                      "<edge source='b' target='c' type='directed'/></edges><nodes><node id='a'>"
                                      "<nodes><node id='b'/></nodes></node><node id='c'/></nodes></graph></gexf>")),
        "a>b b>a b>c");
}

TEST(FieldFormats, NastranIncludesStayInTheFolder) {
    const ScratchFolder folder, other;
    const std::string grids = "GRID,1\nGRID,2,,2.\nGRID,3,,0.,3.\n";
    folder.write("grids.blk", grids);
    const auto deck = [&](const std::string& name) {
        return folder.write("a.bdf", "CTRIA3,1,1,1,2,3\nINCLUDE '" + name + "'\nENDDATA\n");
    };
    EXPECT_DOUBLE_EQ(measureOf(*loadInput(deck("gri\n  ds.blk"))->mesh), 3);
    EXPECT_THROW(loadInput(deck(other.write("grids.blk", grids))), OutsideFile);
    EXPECT_THAT([&] { loadInput(deck("a.bdf")); }, failsSaying("8 deep"));
}

TEST(FieldFormats, FaultsAndUnreadFormatsAreNamed) {
    const std::array<std::string, 3> cases[] = {
        {"a.med", "\x89HDF\r\n", "a.med: this is a MED file"},
        {"a.txt", "    -1\n  2411\n 1 1 1 11\n", "(UNV)"},
        {"a.txt", "% A wing\nNDIME= 2\nNELEM= 1\n", "SU2 mesh"},
        {"a.mesh", "MFEM NURBS mesh v1.0\n", "a.mesh:1: of MFEM's files"},
        {"a.mesh", "MFEM mesh v1.0\ndimension 2 elements 2000000000\n", "a.mesh:2: the number of elements"},
        {"a.bdf", "GRID,1\nCTRIA3,1,1,1,2,3\n", "a.bdf:2: grid point 2 is not defined"},
        {"a.bdf", "GRID,1,5\nCORD2R,5,5\n", "a.bdf:2: this coordinate system is defined in terms of itself"},
        {"a.bdf", "CHEXA,1,1,1,2,3,4,5,6,+A\n+B,7,8\n", "a.bdf:2: the continuation"},
        {"a.m", "A = [1 2; 3 4];\n", "runs no scripts"},
        {"a.mtx", "1,1, 1,1, 2.0\n1,2, 1,x, 2.0\n", "a.mtx:2: expected a degree of freedom"},
        {"a.xdmf",
         "<Xdmf><Domain><Grid><Topology/><Geometry>\n<DataItem Format='HDF'>../a.h5:/x</DataItem></Geometry>"
         "</Grid></Domain></Xdmf>",
         "a.xdmf:1: expected a plain <DataItem>"}};
    for (const auto& [name, text, words] : cases)
        EXPECT_THAT(refusalOf(name, text), testing::HasSubstr(words));
}

class LinkedFormats : public testing::Test {
protected:
    void SetUp() override {
        if (!hasVtkReaders())
            GTEST_SKIP() << "This build has no VTK.";
    }
};

TEST_F(LinkedFormats, XdmfTagsAreBoundariesAndRegions) {
    ListingSupply supply;
    const auto mesh = loadInput(formatSample("linked/tagged.xdmf"))->mesh;
    EXPECT_NEAR(measureOf(*mesh), 6, 1e-12);
    ASSERT_EQ(std::pair(mesh->boundaries.size(), mesh->regions.size()), std::pair(1UL, 1UL));
    EXPECT_EQ(std::pair(mesh->boundaries[0].number, mesh->regions[0].number), std::pair(3, 7));
    EXPECT_NEAR(measureOf({2, mesh->points, mesh->nodeIds, mesh->boundaries[0].facets, {}, {}}), 2, 1e-12);
    EXPECT_EQ(mesh->regions[0].cells.size(), 18U);
    EXPECT_THAT(supply.names, testing::ElementsAre("tagged.h5", "tagged.xdmf"));
}

TEST_F(LinkedFormats, XdmfReachesNoOtherFileUnasked) {
    const ScratchFolder folder;
    const auto naming = [&](const std::string& file) {
        std::string text = readFile(formatSample("linked/tagged.xdmf"));
        for (std::size_t at = 0; (at = text.find(">tagged.h5", at + 1)) != std::string::npos;)
            text.replace(at + 1, 9, file);
        return folder.write("a.xdmf", text);
    };
    const std::string path = naming(formatSample("linked/tagged.h5"));
    EXPECT_THROW(loadInput(path), OutsideFile);
    EXPECT_EQ(loadInput(path, {.as = {}, .allowsOutsideFiles = true})->mesh->nodes(), 12);
    folder.write("link.h5", readFile(formatSample("others/link.h5")));
    EXPECT_THAT([&] { loadInput(naming("link.h5")); }, failsSaying("takes data from the file \"../linked/tagged.h5\""));
}

TEST_F(LinkedFormats, PiecesAreJoinedAndListed) {
    for (const std::string name : {"pieces.pvtu", "parts.pvd", "series.pvd"}) {
        ListingSupply supply;
        const auto mesh = loadInput(formatSample("linked/" + name))->mesh;
        EXPECT_EQ(std::pair(mesh->nodes(), mesh->cells.size()), std::pair(12, 18)) << name;
        EXPECT_NEAR(measureOf(*mesh), 6, 1e-12) << name;
        EXPECT_THAT(supply.names, testing::IsSupersetOf({"piece_0.vtu", "piece_1.vtu"})) << name;
    }
}

TEST_F(LinkedFormats, MatlabsVersion73GivesWhatVersion5Does) {
    const auto input = loadInput(formatSample("linked/version_7_3.mat"));
    EXPECT_EQ(contentOf(*input), contentOf(*loadInput(formatSample("complex/sparse.mat"))));
    EXPECT_EQ(input->rhs, (std::vector<double>{1, 0, 2, 0, 3, 0}));
}

} // namespace
} // namespace residua::test
