#include "tests/app/cli/script.hpp"

#include <gmock/gmock.h>

namespace residua::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class CutCommand : public Script {
protected:
    /// Two cycles share the edge from a to b, which is the dearest.
    void SetUp() override {
        scratch.write("g.csv",
                      "source,target,calls,why\np.x.a,p.x.b,9,=1\np.x.b,p.y.c,2,\np.y.c,p.x.a,3,\np.x.b,p.y.d,5,\n"
                      "p.y.d,p.x.a,4,\np.x.a,p.z,1,\n");
    }
    static json edges(const std::string& text) { return json::parse(text); }
};

TEST_F(CutCommand, FindsTheFewestEdgesOrTheLeastWeight) {
    const json fewest = jsonOf("residua scc g.csv --cut -o g.cut.csv");
    EXPECT_EQ(fewest["cut"], edges(R"([["p.x.a", "p.x.b"]])"));
    EXPECT_EQ(fewest["cut_lower_bound"], 1);
    EXPECT_EQ(fewest["cut_frees"], json::array({4}));
    EXPECT_EQ(file("g.cut.csv"),
              "source,target,status,cost,frees,frees_in_turn,calls,why\np.x.a,p.x.b,to cut,1,4,4,9,'=1\n");

    const json lightest = jsonOf("residua scc g.csv --weight calls");
    EXPECT_EQ(lightest["cut"], edges(R"([["p.x.b", "p.y.c"], ["p.y.d", "p.x.a"]])"));
    EXPECT_EQ(lightest["cut_weight"], 6);
    EXPECT_EQ(lightest["cut_frees_in_turn"], json::array({1, 3}));
    EXPECT_EQ(jsonOf("residua scc g.csv --protect x.a,p.x.b")["cut"].size(), 2);
    EXPECT_FALSE(jsonOf("residua scc g.csv").contains("cut"));
    EXPECT_THAT(shell("residua scc g.csv --cut").out, HasSubstr("Cutting 1 edge leaves no cycle. No cut is smaller."));
}

TEST_F(CutCommand, WeighsAMatrixByItsEntries) {
    scratch.write("a.mtx", "%%MatrixMarket matrix coordinate complex general\n2 2 2\n1 2 -6 0\n2 1 3 -4\n");
    const json result = jsonOf("residua scc a.mtx --weight weight -o a.residua");
    EXPECT_EQ(result["cut"], edges(R"([["2", "1"]])"));
    EXPECT_EQ(result["cut_weight"], 5);
    EXPECT_EQ(jsonOf("residua scc a.residua")["cut_weight"], 5);
}

TEST_F(CutCommand, FailsOnACycleOnlyIfAsked) {
    const Result result = shell("residua scc g.csv --fail-on-cycle -o c.csv");
    EXPECT_EQ(result.code, 1);
    EXPECT_THAT(result.errors, HasSubstr("has a cycle: p.x.a"));
    EXPECT_TRUE(file("c.csv").starts_with("vertex,component\n"));
    EXPECT_EQ(shell("residua scc g.csv --fail-on-cycle --remove p.x.a,p.x.b").code, 0);
    EXPECT_EQ(shell("residua scc path:4 --fail-on-cycle --cut").code, 0);
    scratch.write("loop.dot", "digraph { a -> b -> b }");
    EXPECT_EQ(jsonOf("residua scc loop.dot --fail-on-cycle --cut", 1)["cut"], edges(R"([["b", "b"]])"));
}

TEST_F(CutCommand, RefusesWhatCannotBe) {
    expectRefusal("residua scc g.csv --weight cals", 2, "\"calls\"");
    expectRefusal("residua scc g.csv --weight why", 2, "is a number");
    expectRefusal("residua scc g.csv --protect x.b,x.a", 2, "no edge");
    expectRefusal("residua scc g.csv --protect x.a,x.b --protect x.b,y.c --protect y.c,x.a", 2,
                  "all its edges are protected");
    expectRefusal("residua scc g.csv --initial nobody", 2, "no vertex");
    expectRefusal("residua scc g.csv --colour size", 2, "no attribute");
    expectRefusal("residua scc cycle:5 --group 1", 2, "numbered");
}

TEST_F(CutCommand, GroupsByPrefixAndCountsTheFilesEdges) {
    const json result = jsonOf("residua scc g.csv --group 2 --cut -o g.edges.csv -o g.vertices.csv");
    EXPECT_EQ(result["vertices"], 3);
    EXPECT_EQ(result["cut"].size(), 1);
    EXPECT_EQ(result["cut_weight"], 2);
    EXPECT_EQ(file("g.vertices.csv"), "vertex,component,vertices\np.x,0,2\np.y,0,2\np.z,1,1\n");
    EXPECT_THAT(file("g.edges.csv"), HasSubstr("p.x,p.z,no,1,\"x.a → z\",1,\n"));
}

TEST_F(CutCommand, AStudyKeepsAttributesEditsAndTheCut) {
    ASSERT_EQ(
        shell(
            "residua scc g.csv --weight calls --remove x.b,y.c --protect y.d,x.a -o g.residua -o 1.cut.csv; rm g.csv; "
            "residua export g.residua -o 2.cut.csv -o r.html")
            .code,
        0)
        << file("stderr");
    EXPECT_THAT(file("1.cut.csv"), HasSubstr("\np.x.b,p.y.c,removed,,,,2,\np.x.b,p.y.d,to cut,5,3,3,5,\n"));
    EXPECT_EQ(file("2.cut.csv"), file("1.cut.csv"));
    EXPECT_THAT(file("r.html"), HasSubstr("<td>x.b → y.d</td>"));
    EXPECT_THAT(file("r.html"), HasSubstr("--remove p.x.b,p.y.c --cut --weight calls --protect p.y.d,p.x.a"));
    EXPECT_EQ(jsonOf("residua scc g.residua")["cut_weight"], 5);
}

TEST_F(CutCommand, GivesAShortestRunIntoEachDeadlockAndTrap) {
    scratch.write("s.aut",
                  "des (1, 9, 8)\n(1, a, 0)\n(0, b, 2)\n(2, c, 3)\n(1, d, 2)\n(3, e, 4)\n(4, f, 3)\n(0, g, 1)\n"
                  "(1, h, 5)\n(6, unreached, 7)\n");
    const json result = jsonOf("residua scc s.aut -o s.traps.csv");
    EXPECT_EQ(result["traps"], json::parse(R"([{"kind": "deadlock", "size": 1, "run": ["1", "5"], "labels": ["h"]},
                                               {"kind": "trap", "size": 2, "run": ["1", "2", "3"], "labels": ["d", "c"]}])"));
    EXPECT_TRUE(file("s.traps.csv").ends_with("2,trap,2,1,2,d\n2,trap,2,2,3,c\n"));
    EXPECT_THAT(shell("residua scc s.aut").out, HasSubstr("1 –d→ 2 –c→ 3"));
    EXPECT_EQ(jsonOf("residua scc s.aut --initial 3")["trap_count"], 0);
    EXPECT_EQ(jsonOf("residua scc s.aut --initial 6")["traps"][0]["labels"], json::array({"unreached"}));
}

} // namespace
} // namespace residua::test
