#include "engine/io/formats.hpp"
#include "tests/engine/io/loading.hpp"

namespace residua::test {
namespace {

using namespace std::string_literals;

struct Refusal {
    std::string place; ///< the file's name, and the line to blame
    std::string content;
    std::string cause;
};

void expectRefusals(const std::vector<Refusal>& refusals, const LoadOptions& options = {}) {
    for (const auto& [place, content, cause] : refusals) {
        const std::string message = refusalOf(place.substr(0, place.find(':')), content, options);
        EXPECT_TRUE(message.starts_with(place + ": ") && message.find(cause) != std::string::npos)
            << "expected " << place << " and \"" << cause << "\", got \"" << message << "\"";
    }
}

/// A sample with the first `from` in it replaced.
std::string edited(const std::string& sample, const std::string& from, const std::string& to) {
    std::string bytes = readFile(sourcePath("tests/data/formats/" + sample));
    return bytes.replace(bytes.find(from), from.size(), to);
}

const std::string general = "%%MatrixMarket matrix coordinate real general\n";
const std::string gmsh = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n";
const std::string gmshNodes = gmsh + "3\n1 0 0 0\n2 1 0 0\n3 0 1 0\n$EndNodes\n$Elements\n1\n";
const std::string vtk = "# vtk DataFile Version 4.2\nt\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS ";

TEST(Refusals, MatricesGetFileLineAndCause) {
    expectRefusals(
        {
            {"a.mtx", " \n", "empty"},
            {"a.mtx:1", "2 2 1\n1 1 1\n", "%%MatrixMarket"},
            {"a.mtx:4", general + "2 2 2\n1 1 1\n2 2 nan\n", "not a finite number"},
            {"a.mtx:3", general + "2 2 1\n1 1 1e999\n", "not a finite number"},
            {"a.mtx", general + "1 1 2\n1 1 1e308\n1 1 1e308\n", "not a finite number"},
            {"a.mtx:3", general + "2 2 1\n1 1 1,5\n", "decimal point"},
            {"a.mtx:3", general + "2 2 1\n3 1 1\n", "outside the 2 × 2 matrix"},
            {"a.mtx:3", general + "2 2 1\n1 1 1 2\n", "the end of the line"},
            {"a.mtx:3", general + "2 2 2\n1 1\n2 2 1\n", "the line ends where a value"},
            {"a.mtx:5", general + "2 2 1\n1 1 1\n\n2 2 1\n", "holds 2"},
            {"a.mtx:3", "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n2 1 3\n1 2 3\n", "both listed"},
            {"a.mtx:3", "%%MatrixMarket matrix coordinate real skew-symmetric\n2 2 1\n1 1 3\n", "not zero"},
            {"a.mtx:3", "%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 30\n", "an imaginary part"},
            {"a.mtx:3", "%%MatrixMarket matrix coordinate complex hermitian\n1 1 1\n1 1 3 1\n", "is not real"},
            {"a.mtx:5", "%%MatrixMarket matrix array complex hermitian\n2 2\n1 0\n2 1\n3 1\n", "is not real"},
            {"a.rua:3", edited("matrices/with_rhs.rua", "RUA", "RUE"), "assemble"},
            {"a.rua:6", edited("matrices/with_rhs.rua", " 1 4 7", " 1 7 4"), "column pointer"},
            {"a.npy", edited("matrices/rows.npy", "'<f8'", "'<c4'"), "complex128"},
            {"a.npy", edited("matrices/rows.npy", "'<f8'", "'|O' "), "save_npz"},
            {"a.petsc", "\0\x12\x7b\x4e\0\0\0\1"s + std::string(32, '\1'), "quadruple"},
            {"a.csv:2", "1+2i,0\n0,3-infi\n", "finite"},
            {"a.txt:1", "1 1 2 .5\n1 2 2 .5\n2 1 2 .5\n2 2 2 .5\n3 3 1 0\n", "complex"},
            {"a.csv:3", "1.5,2,3\n4.5,5,6\n7.5,8\n", "the first has 3"},
            {"a.csv:2", "1.5,2,3\n4.5,,6\n7.5,8,9\n", "found nothing"},
            {"a.csv:1", "1.5,#N/A,3\n4.5,1,6\n7.5,8,9\n", "#N/A"},
            {"a.tsv:1", "1,250\t2\n3\t4,500\n", "decimal point"},
            {"a.txt:4", "1 1 2\n1 2 3\n2 1 4\n2 2 Inf\n", "not a finite number"},
            {"a.csv:2", "row,col,value\n1,1,\n2,2,3\n", "found 2 fields"},
            {"a.csv:2", "i,j,real,imag\n1,1,2,3\n1,2,2,3\n2,1,2,3\n2,2,2,3\n3,3,2,3\n", "complex"},
            {"a.bin", "\1\2\0\3"s, "not text"},
        },
        {InputKind::matrix, ""});
}

TEST(Refusals, MeshesGetFileLineAndCause) {
    expectRefusals({
        {"a.msh:2", "$MeshFormat\n3 0 8\n$EndMeshFormat\n", "version 4.1 or 2.2"},
        {"a.msh:7", gmsh + "2\n1 0 0 0\n1 1 0 0\n$EndNodes\n", "defined twice"},
        {"a.msh:6", gmsh + "1\n1 0 inf 0\n$EndNodes\n", "not a finite number"},
        {"a.msh:12", gmshNodes + "1 2 0 1 2 4\n$EndElements\n", "node 4, which is not defined"},
        {"a.msh:12", gmshNodes + "1 999 0 1 2 3\n$EndElements\n", "type 999"},
        {"a.msh", gmshNodes + "1 1 0 1 2\n$EndElements\n", "no surface or volume cells"},
        {"a.mesh:6", "MeshVersionFormatted 2\nDimension 2\nVertices 1\n0 0 0\nTriangles 1\n1 1 2 0\n",
         "between 1 and 1"},
        {"a.inp:8", edited("meshes/node_sets.inp", "1, 1, 2, 3, 4", "1, 1, 2, 3, 9"), "not defined"},
        {"a.inp:8", edited("meshes/node_sets.inp", "1, 1, 2, 3, 4", "1, 1, 2, 3"), "its type has 4"},
        {"a.inp:1", "*Part, name=a\n*Node\n1, 0, 0\n", "never ended"},
        {"a.inp:1", "*Include, input=missing.inp\n", "no such file"},
        {"a.obj:3", "v 0 0 0\nv 1 0 0\nf 1 2 3\n", "vertex 3"},
        {"a.stl:4", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0\n", "a coordinate"},
        {"a.ply:10", edited("meshes/text.ply", "0.0 0.0 0.0", "0.0 abc 0.0"), "abc"},
        {"a.vtk:7", vtk + "2 float\n0 0 0\n1 nan 0\n", "not a finite number"},
    });
    if (hasVtkReaders())
        expectRefusals({
            {"a.vtk", vtk + "3 float\n0 0 0 1 0 0 0 1 0\nCELLS 1 4\n3 0 1 7\nCELL_TYPES 1\n5\n", "point 7"},
            {"a.vtk", vtk + "3 float\n0 0 0 1 0 0 0 1 0\nCELLS 1 4\n3 0 1 2\nCELL_TYPES 1\n10\n",
             "does not suit its type"},
            {"a.vtu:2", "<VTKFile type=\"UnstructuredGrid\">\n<Piece></Oops>\n</VTKFile>\n", "XML"},
            {"a.e", "not a mesh\n", "not an Exodus file"},
        });
}

TEST(Refusals, ColumnNumbersAreNotTakenForEntries) {
    expectRefusals({{"a.csv:1", "0,1,2\n4,1,0\n1,4,1\n0,1,4\n", "column numbers"}}, {InputKind::matrix, ""});
}

TEST(Refusals, GraphsGetFileLineAndCause) {
    expectRefusals({
        {"a.txt:3", "1 2\n2 3\n4\n3 1\n", "a source and a target"},
        {"a.txt:2", "pump valve\nvalve main tank\nvalve pump\n", "in quotes"},
        {"a.csv:3", "1,2,0.5\n2,3,0.5\n3,1", "cut short"},
        {"a.csv:2", "a,b\n\"b,c\n", "never closed"},
        {"a.csv", "source,target\n", "no data"},
        {"a.graphml:3", "<graphml><graph>\n<node id='a'/>\n<edge source='a' target='b'/>\n</graph></graphml>", "\"b\""},
        {"a.graphml:2", "<graphml><graph>\n<node id='a'></graph></graphml>", "XML"},
        {"a.gml:3", "graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ]\n]\n", "node id"},
        {"a.gml:3", "graph [\nnode [ id 1 ]\nnode [ id 1 ]\n]\n", "defined twice"},
        {"a.gml:2", "graph [\nedge [ source 1 ]\n]\n", "a source and a target"},
        {"a.gml:2", "graph [\nnode [ id 1 label \"a ]\n]\n", "never closed"},
        {"a.net:3", "*Vertices 2\n*Arcs\n1 3\n", "between 1 and 2"},
        {"a.net:2", "*Vertices 2\n1 \"a\n2 \"b\"\n", "never closed"},
        {"a.net:4", "*Vertices 2\n*Matrix\n0 1\n1\n", "cut short"},
        {"a.net:3", "*Vertices 2\n*Arcs\n1 x\n", "a vertex's number"},
        {"a.dot:2", "digraph {\na\u00a0-> b }", "no-break space"},
        {"a.dot:2", "digraph {\na -- b\n}\n", "\"->\""},
        {"a.dot:2", "digraph {\na -> b\n", "cut short"},
        {"a.gr:2", "p sp 2 1\na 0 1 5\n", "between 1 and 2"},
        {"a.aut:2", "des (0, 1, 2)\n(0, a, 2)\n", "between 0 and 1"},
    });
}

TEST(Refusals, HeadersMayNotPromiseMoreThanTheFileHolds) {
    expectRefusals({
        {"a.mtx:2", general + "9 9 2000000000\n1 1 1\n", "more than the rest of the file"},
        {"a.mtx:2", general + "2000000000 2000000000 1\n1 1 1\n", "empty rows"},
        {"a.mtx:2", general + "3000000000 1 1\n1 1 1\n", "2147483647"},
        {"a.mtx:2", "%%MatrixMarket matrix array real general\n2000000000 2000000000\n1\n",
         "more than the rest of the file"},
        {"a.csv", "row,col,value\n2000000000,1,1\n", "empty rows"},
        {"a.rua:3", edited("matrices/with_rhs.rua", "            11", "    2000000000"),
         "more than the rest of the file"},
        {"a.petsc", "\0\x12\x7b\x50\x70\0\0\0\0\0\0\1\0\0\0\1"s, "more than the rest of the file"},
        {"a.npy", edited("matrices/rows.npy", "(4, 4), }        ", "(99999, 99999), }"), "followed by 128 bytes"},
        {"a.msh:5", gmsh + "2000000000\n1 0 0 0\n", "more than the rest of the file"},
        {"a.mesh:3", "MeshVersionFormatted 2\nDimension 2\nVertices 2000000000\n", "more than the rest of the file"},
        {"a.stl", std::string(80, '\0') + "\xff\xff\xff\x7f", "more than the rest of the file"},
        {"a.ply:3", "ply\nformat ascii 1.0\nelement vertex 2000000000\n", "more than the rest of the file"},
        {"a.vtk:5", vtk + "2000000000 float\n0 0 0\n", "more than the rest of the file"},
        {"a.vtu:1", "<VTKFile><Piece NumberOfPoints=\"2000000000\"/></VTKFile>", "cannot hold"},
        {"a.net:1", "*Vertices 2000000000\n", "the limit is"},
        {"a.gr:1", "p sp 2000000000 1\na 1 2\n", "the limit is"},
        {"a.aut:1", "des (0, 2000000000, 2)\n(0, a, 1)\n", "more than the rest of the file"},
    });
}

TEST(Refusals, NestingHasALimit) {
    const auto nested = [](std::size_t depth) {
        return "digraph {" + std::string(depth, '{') + "a" + std::string(depth + 1, '}');
    };
    EXPECT_EQ(refusalOf("a.dot", nested(100)), "");
    std::string lists;
    for (int k = 0; k < 100'000; ++k)
        lists += "a [ ";
    expectRefusals({{"a.dot:1", nested(100'000), "the limit is 100"},
                    {"a.gml:1", "graph [ " + lists, "cut short"},
                    {"a.inp:1", "*Include, input=a.inp\n", "8 deep"}});
}

TEST(Refusals, ArchivesMustBeWholeAndFitInMemory) {
    std::string flipped = readFile(sourcePath("tests/data/formats/matrices/coordinate.mtx.gz"));
    flipped[flipped.size() - 6] ^= 1;
    expectRefusals({{"a.gz", flipped, "damaged"},
                    {"a.tar.gz", readFile(sourcePath("tests/data/petabyte.tar.gz")), "would expand to"}});
}

} // namespace
} // namespace residua::test
