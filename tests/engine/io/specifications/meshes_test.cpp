// Forms that the documents of the mesh formats allow and that the usual writers seldom choose.

#include "engine/base/text.hpp"
#include "engine/io/formats.hpp"
#include "engine/mesh/measure.hpp"
#include "tests/engine/io/loading.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua::test {
namespace {

/// Such as "left:1 top:2": each region's cells, then each boundary's facets, in alphabetical order.
std::string groupsOf(const Input& input) {
    std::vector<std::string> regions, boundaries;
    for (const Region& region : input.mesh->regions)
        regions.push_back(fmt::format("{}:{} ", region.name, region.cells.size()));
    for (const Boundary& boundary : input.mesh->boundaries)
        boundaries.push_back(fmt::format(" {}:{}", boundary.name, boundary.facets.size()));
    std::ranges::sort(regions);
    std::ranges::sort(boundaries);
    std::string text;
    for (const std::string& region : regions)
        text += region;
    text += '|';
    for (const std::string& boundary : boundaries)
        text += boundary;
    return text;
}

/// Three squares in a row.
std::shared_ptr<const Input> abaqusStrip(const std::string& rest) {
    return loadText("a.inp", "*Node\n1, 0, 0\n2, 1, 0\n3, 2, 0\n4, 3, 0\n5, 0, 1\n6, 1, 1\n7, 2, 1\n8, 3, 1\n"
                             "*Element, type=S4\n1, 1, 2, 6, 5\n2, 2, 3, 7, 6\n3, 3, 4, 8, 7\n" +
                                 rest);
}

TEST(Specifications, AbaqusNamesMayBeCutShort) {
    EXPECT_EQ(groupsOf(*abaqusStrip("*Elset, elset=all, gen\n1, 3\n")), "all:3 |");
    EXPECT_EQ(groupsOf(*abaqusStrip("*Els, els=ends\n1, 3\n")), "ends:2 |");
}

TEST(Specifications, AbaqusNodeSetTakesTheNodesOfAnElementSet) {
    EXPECT_EQ(groupsOf(*abaqusStrip("*Elset, elset=first\n1\n*Nset, nset=rim, elset=first\n")), "first:1 | rim:3");
}

TEST(Specifications, AbaqusSurfacesAreReadOrNamedAsLeftOut) {
    const auto input = abaqusStrip("*Surface, name=free\n2, EDGE\n*Surface, name=both, combine=union\nfree, free\n");
    EXPECT_EQ(groupsOf(*input), "| free:2");
    EXPECT_TRUE(hasNote(*input, "surfaces both"));
}

TEST(Specifications, AbaqusCoordinatesThatAreOmittedAreZero) {
    EXPECT_EQ(loadText("a.inp", "*Node\n1\n2, 2.\n3, , 3.\n*Element, type=S3\n1, 1, 2, 3\n")->mesh->points,
              (std::vector<Point>{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}}));
}

TEST(Specifications, GmshMayHaveCommentsFirstAndParametricNodes) {
    const auto input = loadText("a.msh", "$Comments\nby hand\n$EndComments\n$MeshFormat\n2.2 0 8\n$EndMeshFormat\n"
                                         "$ParametricNodes\n4\n1 0 0 0 0 1\n2 2 0 0 1 1 0.5\n3 0 3 0 2 1 0.5 0.5\n"
                                         "4 0 0 4 3 1\n$EndParametricNodes\n"
                                         "$Elements\n1\n1 4 2 0 1 1 2 3 4\n$EndElements\n");
    EXPECT_EQ(input->mesh->points, (std::vector<Point>{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}, {0, 0, 4}}));
}

TEST(Specifications, ObjFacesBelongToTheirObjectAndToEachGroup) {
    const auto input = loadText("a.obj", "v 0 0 0\nv 1 0 \\\n0\nv 1 1 0\nv 0 1 0\no plate\n"
                                         "g steel lower # two groups\nf 1 2\\\n3\ng steel\nfo 1 3 \\\n4\n");
    EXPECT_EQ(groupsOf(*input), "lower:1 plate:2 steel:2 |");
}

TEST(Specifications, LegacyVtkRegionsMayFollowOtherScalars) {
    if (!hasVtkReaders())
        GTEST_SKIP() << "This build has no VTK.";
    const auto input = loadText("a.vtk", "# vtk DataFile Version 3.0\ntwo\nASCII\nDATASET POLYDATA\nPOINTS 4 double\n"
                                         "0 0 0 1 0 0 1 1 0 0 1 0\nPOLYGONS 2 8\n3 0 1 2\n3 0 2 3\nCELL_DATA 2\n"
                                         "SCALARS quality double\nLOOKUP_TABLE default\n1 1\n"
                                         "SCALARS MaterialID int\nLOOKUP_TABLE default\n1 2\n");
    EXPECT_EQ(input->mesh->regions.size(), 2U);
}

TEST(Specifications, LegacyVtkNumbersMayFollowTheirKeywordOnItsLine) {
    if (!hasVtkReaders())
        GTEST_SKIP() << "This build has no VTK.";
    const auto input = loadText("a.vtk", "# vtk DataFile Version 3.0\none\nASCII\nDATASET POLYDATA\n"
                                         "POINTS 3 double 0 0 0 2 0 0 0 3 0\nPOLYGONS 1 4 3 0 1 2\n");
    EXPECT_EQ(input->mesh->points, (std::vector<Point>{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}}));
}

TEST(Specifications, ThePiecesOfAVtkFileAreJoined) {
    if (!hasVtkReaders())
        GTEST_SKIP() << "This build has no VTK.";
    const auto piece = [](const std::string& points) {
        return R"(<Piece NumberOfPoints="3" NumberOfCells="1"><Points>
            <DataArray type="Float64" NumberOfComponents="3" format="ascii">)" +
               points + R"(</DataArray></Points>
            <Cells><DataArray type="Int32" Name="connectivity" format="ascii">0 1 2</DataArray>
            <DataArray type="Int32" Name="offsets" format="ascii">3</DataArray>
            <DataArray type="UInt8" Name="types" format="ascii">5</DataArray></Cells></Piece>)";
    };
    const auto input = loadText("a.vtu", R"(<VTKFile type="UnstructuredGrid" version="0.1"><UnstructuredGrid>)" +
                                             piece("0 0 0 1 0 0 1 1 0") + piece("0 0 0 1 1 0 0 1 0") +
                                             "</UnstructuredGrid></VTKFile>\n");
    EXPECT_EQ(input->mesh->cells.nodes, (std::vector<Index>{0, 1, 2, 0, 2, 3}));
    EXPECT_TRUE(hasNote(*input, "pieces"));
}

TEST(Specifications, MeditOrderingMustListTheCornersFirst) {
    const std::string mesh =
        "MeshVersionFormatted 2\nDimension 2\nVertices 6\n0 0 0\n2 0 0\n0 2 0\n1 0 0\n1 1 0\n0 1 0\n"
        "TrianglesP2 1\n1 2 3 4 5 6 0\nTrianglesP2Ordering 6\n";
    EXPECT_EQ(refusalOf("a.mesh", mesh + "2 0 0 0 2 0 0 0 2 1 1 0 0 1 1 1 0 1\nEnd\n"), "");
    EXPECT_NE(refusalOf("a.mesh", mesh + "2 0 0 1 1 0 0 2 0 1 0 1 0 1 1 0 0 2\nEnd\n").find("corners first"),
              std::string::npos);
}

TEST(Specifications, CalculixNumbersAShellsEdgesAfterItsTwoFaces) {
    const auto input = abaqusStrip("*Surface, name=top\n1, S2\n*Surface, name=end\n3, S4\n");
    EXPECT_EQ(groupsOf(*input), "top:1 | end:1");
    EXPECT_EQ(input->mesh->boundaries.front().facets.nodes, (std::vector<Index>{3, 7}));
    EXPECT_EQ(abaqusStrip("*Surface, name=end\n3, E2\n")->mesh->boundaries.front().facets.nodes,
              (std::vector<Index>{3, 7}));
    EXPECT_EQ(
        groupsOf(*abaqusStrip("*Element, type=CPS3\n4, 1, 2, 6\n*Surface, name=a\n4, SP\n*Surface, name=b\n4, S1\n")),
        "a:1 | b:1");
}

TEST(Specifications, ObjFacesMayComeBeforeTheirVertices) {
    const auto input = loadText("a.obj", "f 1 2 3\nv 0 0 0\nv 1 0 0\nv 1 1 0\nf -3 -1 4\nv 0 1 0\n");
    EXPECT_EQ(input->mesh->cells.nodes, (std::vector<Index>{0, 1, 2, 0, 2, 3}));
}

TEST(Specifications, ObjCurvesAreLeftOutAndSurfacesRefused) {
    const std::string face = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\ncstype bezier\n";
    EXPECT_TRUE(
        hasNote(*loadText("a.obj", face + "deg 3\ncurv 0 1 1 2 \\\n3 4\nparm u 0 \\\n1\nend\n"), "1 free-form curve"));
    EXPECT_TRUE(refusalOf("a.obj", face + "deg 1 1\nsurf 0 1 0 1 1 2 4 3\nend\n").starts_with("a.obj:8: free-form"));
}

TEST(Specifications, PlyElementsMayComeInAnyOrder) {
    const auto input = loadText("a.ply", "ply\nformat ascii 1.0\nelement face 1\nproperty list uchar int vertex_index\n"
                                         "element vertex 5\nproperty float x\nproperty float y\nend_header\n"
                                         "5 0 1 2 3 4\n0 0\n2 0\n2 2\n1 1\n0 2\n");
    EXPECT_DOUBLE_EQ(measureOf(*input->mesh), 3);
}

TEST(Specifications, TheTrianglesOfAStripFaceAlike) {
    const std::string points = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 2 0\n";
    const std::vector<Index> anticlockwise{0, 1, 2, 2, 1, 3, 2, 3, 4};
    EXPECT_EQ(loadText("a.ply", "ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float y\n"
                                "property float z\nelement tristrips 1\nproperty list int int vertex_indices\n"
                                "end_header\n" +
                                    points + "8 0 1 2 3 -1 2 3 4\n")
                  ->mesh->cells.nodes,
              anticlockwise);
    if (hasVtkReaders()) {
        EXPECT_EQ(loadText("a.vtk", "# vtk DataFile Version 3.0\nstrip\nASCII\nDATASET POLYDATA\nPOINTS 5 float\n" +
                                        points + "TRIANGLE_STRIPS 1 7\n6 0 1 2 3 4 4\n")
                      ->mesh->cells.nodes,
                  anticlockwise);
    }
}

TEST(Specifications, VtkGridsNeedNotListTheirPoints) {
    if (!hasVtkReaders())
        GTEST_SKIP() << "This build has no VTK.";
    const std::string legacy = "# vtk DataFile Version 3.0\ngrid\nASCII\nDATASET ";
    const std::string uniform = legacy + "STRUCTURED_POINTS\nORIGIN 0 0 0\nSPACING 0.5 2 3\nDIMENSIONS ";
    for (const std::string& text :
         {uniform + "3 2 2\n",
          legacy + "RECTILINEAR_GRID\nDIMENSIONS 3 2 2\nX_COORDINATES 3 float\n0 0.25 1\n"
                   "Y_COORDINATES 2 float\n0 2\nZ_COORDINATES 2 float\n0 3\n",
          std::string(R"(<VTKFile type="ImageData"><ImageData WholeExtent="0 2 0 1 0 1" Origin="0 0 0" Spacing=".5 2 3">
              <Piece Extent="0 1 0 1 0 1"/><Piece Extent="1 2 0 1 0 1"/></ImageData></VTKFile>)")}) {
        const auto input = loadText("grid", text);
        EXPECT_EQ(input->mesh->cells.size(), 2) << text;
        EXPECT_NEAR(measureOf(*input->mesh), 6, 1e-12) << text;
        EXPECT_TRUE(input->notes.empty()) << text;
    }
    EXPECT_NE(refusalOf("a.vtk", uniform + "9000 9000 9000\n").find("too many"), std::string::npos);
}

TEST(Specifications, MeditCellsOfOtherKindsAreNotPassedOver) {
    for (const std::string kind : {"TrianglesP3", "Quadrilaterals6", "Prisms9", "Hexahedra12", "Polyhedra"})
        EXPECT_EQ(refusalOf("a.mesh", "MeshVersionFormatted 2\nDimension 3\n" + kind + " 0\nEnd\n"),
                  fmt::format("a.mesh:3: cells of the kind \"{}\" are not supported", lowercase(kind)));
}

} // namespace
} // namespace residua::test
