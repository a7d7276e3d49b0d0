#include "tests/engine/io/loading.hpp"

#include "engine/base/text.hpp"
#include "engine/io/ambiguous_input.hpp"
#include "engine/io/formats.hpp"
#include "engine/io/matrix_market_writer.hpp"
#include "engine/io/unclear_text.hpp"
#include "kernels/exec/device.hpp"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

namespace residua::test {
namespace {

const LoadOptions forSolving{InputKind::matrix, ""}, forComponents{InputKind::graph, ""};

std::string contentOfText(const std::string& content, const LoadOptions& options = {}) {
    return contentOf(*loadText("a.txt", content, options));
}

std::string replaced(const std::string& text, char from, const std::string& to) {
    std::string result;
    for (const char c : text)
        result += c == from ? to : std::string(1, c);
    return result;
}

TEST(Loading, EveryMatrixMarketFormIsRead) {
    const auto read = [](const std::string& text) { return contentOfText("%%MatrixMarket " + text); };
    EXPECT_EQ(read("matrix coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n"), "[[1, 1], [1, 0]]");
    EXPECT_EQ(read("matrix coordinate integer skew-symmetric\n2 2 1\n2 1 3\n"), "[[0, -3], [3, 0]]");
    EXPECT_EQ(read("MATRIX Coordinate Real Symmetric\n2 2 1\n1 2 +1.5D+1"), "[[0, 15], [15, 0]]");
    EXPECT_EQ(read("matrix array real general\n2 3\n1\n2\n3\n4\n5\n6\n"), "[[1, 3, 5], [2, 4, 6]]");
    EXPECT_EQ(read("matrix array real symmetric\n2 2\n1\n2\n3\n"), "[[1, 2], [2, 3]]");
    EXPECT_EQ(read("matrix array real skew-symmetric\n3 3\n1\n2\n3\n"), "[[0, -1, -2], [1, 0, -3], [2, 3, 0]]");
    EXPECT_EQ(read("vector coordinate real general\n2 1\n2 5\n"), "[[0], [5]]");
}

TEST(Loading, WrittenMatricesReadBackBitForBit) {
    const std::vector<double> values{0.1, -1.0 / 3, 5e-324, 1.7976931348623157e308, 1e-7, 2};
    const std::vector<Matrix::Entry> entries{{0, 2, values[1]}, {1, 0, values[2]}};
    for (const Matrix& matrix : {Matrix::dense(2, 3, values), Matrix::fromEntries(2, 3, entries)}) {
        std::ostringstream out;
        writeMatrixMarket(out, matrix);
        EXPECT_EQ(rowsOf(*loadText("a.mtx", out.str())->matrix), rowsOf(matrix));
    }
    std::ostringstream out;
    writeMatrixMarket(out, {&values, 1}, false);
    EXPECT_EQ(loadVector(ScratchFolder().write("b.mtx", out.str())), values);
}

TEST(Loading, VectorsComeAsAColumnOrARow) {
    const ScratchFolder folder;
    for (const char* text : {"1\n0\n2.5\n", "1 0 2.5", "load\r\n1\r\n0\r\n2.5\r\n", "1;0;2,5\n",
                             ",0\n0,1\n1,0\n2,2.5\n", "\"1\"\n\"0\"\n\"2,5\"\n"})
        EXPECT_EQ(loadVector(folder.write("b.csv", text)), (std::vector<double>{1, 0, 2.5})) << text;
    EXPECT_EQ(loadVector(sourcePath("tests/data/formats/matrices/with_rhs.tar.gz")),
              (std::vector<double>{1, 2, 3, 4.5}));
    EXPECT_THROW(loadVector(folder.write("b.csv", "1 2\n3 4\n")), InputError);
    EXPECT_THROW(loadVector(folder.write("b.csv", "1.5x\n2\n3\n")), InputError);
}

TEST(Loading, TextMayBeSavedInAnyUsualWay) {
    for (const char* folder : {"formats/matrices", "formats/meshes", "formats/graphs"})
        for (const std::string& path : samplesIn(folder)) {
            const std::string text = readFile(path), name(baseName(path));
            if (text.find('\0') != std::string::npos || !canRead(path))
                continue;
            std::string utf16 = "\xff\xfe";
            for (const char c : text)
                utf16 += {c, '\0'};
            const std::string clean = contentOf(*loadInput(path, forSolving));
            for (const std::string& saved : {"\xef\xbb\xbf" + replaced(text, '\n', "\r\n"), replaced(text, '\n', "\r"),
                                             utf16, text + "\n\n", text.substr(0, text.size() - 1)})
                EXPECT_EQ(contentOf(*loadText(name, saved, forSolving)), clean) << name;
        }
}

TEST(Loading, TablesMayBeLaidOutInAnyUsualWay) {
    for (const char* text :
         {"a,b\nb,c d\n", "Source;Target\na;b\nb;c d\n", "Plant 7\n\nFROM\tTO\t\na\tb\t\n\t\t\nb\tc d\t\n",
          "sep=|\nsrc|dst\na | b\nb | c d\n", "a b\nb \"c d\" # outlet\n", "p,q,w\na,b,1\nb,c d,2\n",
          ",,\n,Pipes, exported 2024\n,from,to\n,a,b\n,b,c d\n", "from,to,note\na,b,\"x,\ny\"\nb,c d,\n"})
        EXPECT_EQ(contentOfText(text), "a>b b>c d") << text;
    EXPECT_EQ(contentOfText("Stiffness, in N/m\nu;v\n4,5;-1\n-1;2,25\n"), "[[4.5, -1], [-1, 2.25]]");
    EXPECT_EQ(contentOfText("2 2 3\n1 1 4\n2 1 -1\n2 2 5\n", forSolving), "[[4, 0], [-1, 5]]");
    EXPECT_EQ(contentOfText("note,value,col,row\nwall,4,1,1\n,-1,1,2\n"), "[[4], [-1]]");
    EXPECT_EQ(contentOfText("a,\"b \"\n"), "a>b");
    EXPECT_EQ(contentOfText("7 007\n1.0 7\n"), "1.0>7 7>007");
    EXPECT_EQ(contentOfText("1.0e+00 18446744073709551615\n2 1\n1 2\n", forComponents),
              "1>18446744073709551615 1>2 2>1");
    EXPECT_EQ(contentOfText("\"5\"\" pipe\",Zürich\n"), "5\" pipe>Zürich");
}

TEST(Loading, NamesThatDifferOnlyInCaseComeWithANote) {
    EXPECT_TRUE(hasNote(*loadText("a.txt", "pump,tank\nTank,pump\n"), "letter case"));
}

TEST(Loading, TheCommandOrAsSettlesWhatATableIs) {
    const std::string entries = "1,1,4\n1,2,-1\n2,1,-1\n2,2,3\n", matrix = "[[4, -1], [-1, 3]]",
                      graph = "1>1 1>2 2>1 2>2";
    EXPECT_EQ(contentOfText(entries, forSolving), matrix);
    EXPECT_EQ(contentOfText(entries, forComponents), graph);
    EXPECT_EQ(contentOfText(entries, {InputKind::graph, "matrix"}), matrix);
    EXPECT_EQ(contentOfText("4 1 0\n1 4 1\n0 1 4\n", forSolving), "[[4, 1, 0], [1, 4, 1], [0, 1, 4]]");
    EXPECT_EQ(contentOfText("1 2 0.5\n2 3 0.5\n3 1 0.5\n"), "1>2 2>3 3>1");
    EXPECT_EQ(contentOfText("%%MatrixMarket matrix array real general\n2 2\n0\n1\n0\n0\n", {{}, "graph"}), "2>1");
    EXPECT_THROW(contentOfText("1 1 2\n2 2 3\n3 3 4\n", forSolving), UnclearText);
    EXPECT_EQ(refusalOf("a.dot", "digraph { a }", {{}, "mesh"}), "a.dot: this is a graph, not a mesh");
    EXPECT_NE(refusalOf("a.txt", entries, {{}, "pdf"}).find("neither a kind nor a format"), std::string::npos);
    EXPECT_NE(refusalOf("a.txt", entries).find("--as edges or --as triplets"), std::string::npos);
    EXPECT_EQ(contentOfText(entries, {{}, "edges"}), graph);
    EXPECT_EQ(contentOfText(entries, {{}, "triplets"}), matrix);
}

TEST(Loading, AnArchiveOfSeveralProblemsAsksForOne) {
    const std::string path = sourcePath("tests/data/two_problems.zip");
    EXPECT_THROW(loadInput(path), AmbiguousInput);
    EXPECT_EQ(loadInput(path, forComponents)->kind(), InputKind::graph);
    EXPECT_EQ(loadInput(path, {{}, "coordinate.mtx"})->kind(), InputKind::matrix);
}

TEST(Loading, AbaqusInstancesStandInTheirPlacesAndIncludesAreFollowed) {
    const auto assembly = loadInput(sourcePath("tests/data/formats/meshes/assembly.inp"));
    // The corner (1, 2, 3) moves 5 along x and then turns a quarter about the vertical through (5, 0).
    const Point corner = assembly->mesh->points[14];
    EXPECT_NEAR(std::hypot(corner[0] - 3, corner[1] - 1, corner[2] - 3), 0, 1e-14);
    const ScratchFolder folder;
    folder.write("nodes.txt", "2, 1, 0\n3, 0, 1\n");
    const auto included =
        loadInput(folder.write("a.inp", "*Node\n1, 0, 0\n*Include, input=nodes.txt\n*Element, type=S3\n1, 1, 2, 3\n"));
    EXPECT_EQ(contentOf(*included), "[[0, 0, 0], [1, 0, 0], [0, 1, 0]] [0, 1, 2]");
}

/// Cancels once the reading is under way.
struct Impatient : TaskControl {
    void report(std::string_view /*stage*/, double fraction) override {
        if (fraction > 0)
            throw Cancelled();
    }
};

TEST(Loading, LargeFilesAreReadInPiecesWithTheRightLinesAndCanBeCancelled) {
    constexpr int rows = 200'000;
    const std::string padding(60, ' ');
    std::string body;
    for (int row = 1; row <= rows; ++row)
        body += fmt::format("{0} {1} {0}.5{2}\n", row, rows + 1 - row, padding);
    const std::string header = fmt::format("%%MatrixMarket matrix coordinate real general\n{0} {0} {0}\n", rows);
    const auto input = loadText("a.mtx", header + body);
    for (Index row = 0; row < rows; ++row)
        ASSERT_EQ(input->matrix->at(row, rows - 1 - row), row + 1.5);
    EXPECT_EQ(loadText("a.txt", body)->graph->adjacency.edges(), rows);
    EXPECT_EQ(loadText("a.txt", body + "1 named 1\n")->graph->adjacency.edges(), rows + 1);
    EXPECT_TRUE(
        refusalOf("a.mtx", header + body + "1 1 x\n" + body + "y").starts_with(fmt::format("a.mtx:{}:", rows + 3)));

    const ScratchFolder folder;
    const std::string pajek = fmt::format("*Vertices {}\n*Arcs\n", rows) + body;
    Impatient impatient;
    for (const std::string& text : {pajek, "a b 1\n" + body})
        EXPECT_THROW(loadInput(folder.write("a.txt", text), {}, impatient), Cancelled);
    setHostThreads(1);
    EXPECT_THROW(loadInput(folder.write("a.mtx", header + body), {}, impatient), Cancelled);
    setHostThreads(0);
}

TEST(Loading, TheManualListsEveryFormat) {
    const std::string manual = readFile(sourcePath("docs/formats.md")) + readFile(sourcePath("docs/tables.md"));
    for (const FormatInfo& format : formats()) {
        const std::size_t start = manual.find(fmt::format("| `{}` | {} |", format.name, format.title));
        ASSERT_NE(start, std::string::npos) << format.name;
        const std::string row = manual.substr(start, manual.find('\n', start) - start);
        for (const std::string_view extension : format.extensions)
            EXPECT_NE(row.find(extension), std::string::npos) << extension;
    }
}

} // namespace
} // namespace residua::test
