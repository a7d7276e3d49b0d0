#include "tests/engine/io/loading.hpp"

namespace residua::test {
namespace {

std::string edgesIn(const std::string& statements) {
    return edgesOf(*loadText("a.dot", "digraph { " + statements + " }")->graph);
}

TEST(DotScopes, ASubgraphsNameHoldsOnlyWithinItsParent) {
    EXPECT_EQ(edgesIn("subgraph p { subgraph s {a} } subgraph q { x -> subgraph s {b} }"), "x>b");
    EXPECT_EQ(edgesIn("subgraph s {a} subgraph q { x -> subgraph s {b} }"), "x>b");
    EXPECT_EQ(edgesIn("{ subgraph s {a} } { x -> subgraph s {b} }"), "x>b");
    EXPECT_EQ(edgesIn("subgraph s { a; x -> subgraph s {b} }"), "x>b");
}

TEST(DotScopes, ASubgraphMayBeOpenedAgainWithinItsParent) {
    EXPECT_EQ(edgesIn("subgraph s {a} x -> subgraph s {b}"), "x>a x>b");
    EXPECT_EQ(edgesIn("subgraph p { subgraph s {a} c } subgraph p { x -> subgraph s {b} }"), "x>a x>b");
    EXPECT_EQ(edgesIn("subgraph p { subgraph s {a} } x -> subgraph p {}"), "x>a");
    EXPECT_EQ(edgesIn("subgraph s {a} -> subgraph s {b}"), "a>a a>b b>a b>b");
}

} // namespace
} // namespace residua::test
