#include "tests/app/cli/script.hpp"

namespace residua::test {
namespace {

class SccCommand : public Script {
protected:
    int scc(const std::string& arguments, const std::string& wrapper = "") const {
        return shell(wrapper + " residua scc " + arguments).code;
    }
};

TEST_F(SccCommand, TakesAnEmptyGraph) {
    for (const auto& [name, content] :
         {std::pair{"a.txt", ""}, {"b.txt", "# none\n"}, {"c.csv", "source,target\n"}, {"d.dot", "digraph {}\n"}}) {
        scratch.write(name, content);
        const auto result = jsonOf(std::string("residua scc -a auto -a tarjan -a fb -a coloring -a obf -o out.csv -o "
                                               "out.graphml ") +
                                   (RESIDUA_GUI != 0 ? "-o out.png " : "") + name);
        EXPECT_EQ(result["vertices"], 0);
        for (const auto& run : result["runs"])
            EXPECT_EQ(run["scc_count"], 0);
        EXPECT_EQ(file("out.csv"), "vertex,component\n");
    }
}

TEST_F(SccCommand, RacesAndExports) {
    scratch.write("g.txt", "b a\na b\nc a\n");
    ASSERT_EQ(scc("g.txt -a fb -a tarjan --json -o c.csv -o g.dot -o g.graphml -o c.condensation.dot"), 0)
        << file("stderr");
    const auto json = nlohmann::json::parse(file("stdout"));
    EXPECT_EQ(json["vertices"], 3);
    EXPECT_EQ(json["edges"], 3);
    ASSERT_EQ(json["runs"].size(), 2);
    EXPECT_EQ(json["runs"][0]["algorithm"], "fb");
    for (const auto& run : json["runs"]) {
        EXPECT_EQ(run["device"], "cpu");
        EXPECT_EQ(run["scc_count"], 2);
        EXPECT_EQ(run["largest"], 2);
        EXPECT_EQ(run["nontrivial"], 1);
        EXPECT_GT(run["seconds"], 0);
    }
    EXPECT_EQ(file("c.csv"), "vertex,component\nb,1\na,1\nc,0\n");
    EXPECT_TRUE(file("g.dot").ends_with("\"c\" -> \"a\";\n}\n"));
    EXPECT_TRUE(file("c.condensation.dot").ends_with("];\n  \"0\" -> \"1\";\n}\n"));
    EXPECT_TRUE(file("g.graphml").ends_with("</graphml>\n"));
}

TEST_F(SccCommand, AnArrowIsNoVertex) {
    scratch.write("g.txt", "a -> b\nb -> a\nb -- c\n");
    const auto result = jsonOf("residua scc g.txt");
    EXPECT_EQ(result["vertices"], 3);
    EXPECT_EQ(result["runs"][0]["scc_count"], 1);
}

TEST_F(SccCommand, TakesAMatrixAsAGraph) {
    ASSERT_EQ(scc("'" + sourcePath("tests/data/tricky/repeated_entries.mtx") + "' --json -o c.csv"), 0);
    EXPECT_EQ(nlohmann::json::parse(file("stdout"))["runs"][0]["scc_count"], 3);
    EXPECT_TRUE(file("c.csv").starts_with("vertex,component\n1,"));
}

TEST_F(SccCommand, RefusesWithTheRightCode) {
    scratch.write("g.csv", "a,b\nb,a\n");
    EXPECT_EQ(scc("g.csv -a kosaraju"), 2);
    EXPECT_NE(file("stderr").find("auto, tarjan, fb, coloring, obf"), std::string::npos);
    EXPECT_EQ(scc("g.csv -o g.csv"), 2);
    EXPECT_EQ(file("g.csv"), "a,b\nb,a\n");
    EXPECT_EQ(scc("g.csv --device cuda:99"), 3);
}

TEST_F(SccCommand, AnInterruptKeepsTheRunsThatHadEnded) {
    // Forward-Backward needs minutes for the tens of thousands of separate cycles in this grid.
    EXPECT_EQ(scc("grid:1500 --device cpu -a tarjan -a fb --json -o c.csv",
                  "timeout --foreground --preserve-status -s INT 6"),
              130);
    EXPECT_EQ(nlohmann::json::parse(file("stdout"))["runs"].size(), 1);
    EXPECT_TRUE(file("c.csv").starts_with("vertex,component\n0,"));
}

#if RESIDUA_GUI
TEST_F(SccCommand, DrawsWithNoDisplay) {
    for (const char* input : {"chain:3:4", "rmat:14"}) {
        ASSERT_EQ(scc(input + std::string(" -o figure.png")), 0);
        EXPECT_EQ(file("stderr"), "");
        EXPECT_EQ(file("figure.png").substr(1, 3), "PNG");
        EXPECT_GT(file("figure.png").size(), 60'000);
    }
}
#endif

} // namespace
} // namespace residua::test
