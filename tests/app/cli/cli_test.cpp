#include "tests/app/cli/script.hpp"

namespace residua {
namespace {

using nlohmann::json;
using namespace test;

class Cli : public Script {
protected:
    /// [2 1; 0 4], whose solution for ones is (3/8, 1/4).
    std::string small =
        scratch.write("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 2\n1 2 1\n2 2 4\n");
};

TEST_F(Cli, InfoDescribesEachKind) {
    const json matrix = jsonOf("residua info a.mtx");
    EXPECT_EQ(matrix["kind"], "matrix");
    EXPECT_EQ(matrix["nnz"], 3);
    EXPECT_EQ(matrix["symmetric"], false);
    EXPECT_DOUBLE_EQ(matrix["frobenius"], std::sqrt(21.0));
    EXPECT_EQ(matrix["findings"][0]["code"], "nonsymmetric");

    const json mesh = jsonOf("residua info '" + sourcePath("tests/data/tricky/cells_in_two_groups.msh") + "'");
    EXPECT_EQ(mesh["cells"], 4);
    EXPECT_EQ(mesh["boundary_names"], json({"base"}));

    scratch.write("g.txt", "a b\nb c\n");
    const json graph = jsonOf("residua info g.txt");
    EXPECT_EQ(graph["vertices"], 3);
    EXPECT_EQ(graph["directed"], true);
    EXPECT_EQ(jsonOf("residua devices")["devices"][0]["device"], "cpu");
}

TEST_F(Cli, SolveReportsEachRunAndWritesFiles) {
    const json result = jsonOf("residua solve a.mtx -m cg -m pqmrcgstab -o x.mtx -o h.csv --system s.mtx", 1);
    EXPECT_EQ(result["unknowns"], 2);
    EXPECT_EQ(result["runs"][0]["verdict"], "unsuitable");
    EXPECT_TRUE(result["runs"][0]["residual"].is_null());
    EXPECT_EQ(result["runs"][1]["verdict"], "converged");
    EXPECT_NEAR(result["runs"][1]["solution_max"], 0.375, 1e-9);
    EXPECT_TRUE(file("h.csv").starts_with("run,method,iteration,residual,true_residual\n2,qmrcgstab+jacobi,0,1,1\n"));
    EXPECT_EQ(jsonOf("residua solve s.mtx --rhs s_b.mtx --x0 x.mtx")["runs"][0]["iterations"], 0);

    const json onMesh = jsonOf("residua solve '" + sourcePath("tests/data/tricky/unused_node.msh") + "'")["runs"][0];
    EXPECT_NEAR(onMesh["solution_max"], 0.75, 1e-9);
    EXPECT_NEAR(onMesh["solution_integral"], 2.25, 1e-9);
}

TEST_F(Cli, OneOfAThingIsSingular) {
    EXPECT_TRUE(shell("residua solve poisson2d:1").out.starts_with("poisson2d:1: 1 unknown\n"));
    scratch.write("loop.txt", "a a\n");
    EXPECT_TRUE(shell("residua scc loop.txt").out.starts_with("loop.txt: 1 vertex, 1 edge\n"));
    scratch.write("row.mtx", "%%MatrixMarket matrix coordinate real general\n1 2 1\n1 1 2\n");
    EXPECT_NE(shell("residua info row.mtx").out.find("1 row and 2 columns"), std::string::npos);
    scratch.write("b.txt", "1\n");
    expectRefusal("residua solve a.mtx --rhs b.txt", 2, "it holds 1 value, but the matrix has 2 rows");
}

TEST_F(Cli, BadUsageAndInputExitWithTwo) {
    scratch.write("bad.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 x\n");
    expectRefusal("residua info bad.mtx --json", 2, "bad.mtx:3:");
    expectRefusal("residua solve missing.mtx", 2, "missing.mtx");
    expectRefusal("residua solve", 2, "INPUT");
    expectRefusal("residua solve a.mtx -m newton", 2, "qmrcgstab");
    expectRefusal("residua solve a.mtx --tol 1,5", 2, "--tol");
    expectRefusal("residua solve a.mtx --omega 2", 2, "between 0 and 2");
    expectRefusal("residua solve a.mtx --gpu-memory lots", 2, "512M");
    expectRefusal("residua solve poisson2d:0", 2, "N must be");
    expectRefusal("residua solve poisson3d:5000", 2, "limit");
    EXPECT_NE(shell("residua solve a.mtx -m gmres --omega 1.5").errors.find("no effect"), std::string::npos);
    expectRefusal("residua solve a.mtx -o x.docx", 2, ".csv");
    expectRefusal("residua solve a.mtx -o nowhere/x.csv", 2, "folder");
    expectRefusal("residua solve a.mtx -o ./a.mtx", 2, "input");
}

TEST_F(Cli, MissingResourcesExitWithThreeAndLoseNothing) {
    expectRefusal("residua solve a.mtx --device cuda:99", 3, "no ");
    expectRefusal("residua solve dense:2000000", 3, "TiB");
    if (RESIDUA_GUI)
        expectRefusal("residua a.mtx", 3, "no display");
    scratch.write("x.mtx", "earlier");
    EXPECT_EQ(shell("trap '' XFSZ; ulimit -f 4; residua solve poisson2d:64 -o x.mtx").code, 3);
    EXPECT_EQ(file("x.mtx"), "earlier");
}

TEST_F(Cli, AnInterruptKeepsTheResultsSoFar) {
    // The system's files appear just before the race begins, and this race would last for hours.
    const json result = json::parse(
        shell("residua solve poisson2d:700 -m jacobi -m cg --device cpu --max-iterations 1e9 --system s.mtx -o h.csv "
              "--json & until [ -e s_b.mtx ]; do sleep 0.05; done; kill -INT $!; wait $!; echo $? >code")
            .out);
    EXPECT_EQ(file("code"), "130\n");
    EXPECT_EQ(result["runs"][0]["verdict"], "cancelled");
    EXPECT_EQ(result["runs"][1]["verdict"], "cancelled");
    EXPECT_TRUE(file("h.csv").starts_with("run,method"));
}

TEST_F(Cli, SetUpFetchesMicromambaIfThereIsNoCondaToolAndInstallsOnce) {
    if (shell("command -v curl").code != 0)
        GTEST_SKIP() << "no curl";
    scratch.write("download", "#!/bin/sh\necho \"$@\" >>calls; mkdir -p \"$4\"\n");
    shell("mkdir tools; for tool in curl mkdir chmod mv rm cmp cp sed dirname sha256sum; do "
          "ln -s $(command -v $tool) tools; done");
    const std::string setUp =
        "PATH=$PWD/tools RESIDUA_CACHE=$PWD/cache RESIDUA_MICROMAMBA_URL=file://$PWD/download; source '" +
        sourcePath("scripts/toolchain.sh") + "'; set -e; use_toolchain; use_toolchain";
    const Result refused = shell(setUp);
    EXPECT_NE(refused.code, 0);
    EXPECT_NE(refused.errors.find("checksum"), std::string::npos) << refused.errors;
    EXPECT_EQ(shell("test ! -e calls && rmdir cache/bin").code, 0);

    const Result result = shell("RESIDUA_MICROMAMBA_SHA256=$(sha256sum download | cut -c -64); " + setUp);
    EXPECT_EQ(result.code, 0) << result.errors;
    const std::string calls = file("calls");
    EXPECT_TRUE(calls.starts_with("create --yes --prefix " + scratch.path("cache/toolchain"))) << calls;
    EXPECT_NE(calls.find(" qt6-charts="), std::string::npos);
    EXPECT_EQ(std::ranges::count(calls, '\n'), 1);
}

} // namespace
} // namespace residua
