// Tables as pandas, NumPy, Markdown and the shells of databases write them.

#include "engine/io/readers.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/study/migration/first_files.hpp"
#include "tests/engine/io/loading.hpp"

namespace residua::test {
namespace {

const LoadOptions forSolving{InputKind::matrix, ""}, forComponents{InputKind::graph, ""};
using Values = std::vector<double>;

std::string read(const std::string& text, const LoadOptions& options = forComponents) {
    return contentOf(*loadText("a.csv", text, options));
}

testing::AssertionResult isRefused(const std::string& text, const LoadOptions& options, std::string_view words) {
    const std::string refusal = refusalOf("a.csv", text, options);
    return testing::AssertionResult(refusal.find(words) != std::string::npos) << text << "gives: " << refusal;
}

/// With the vector as its right-hand side and as its start.
LinearSystem systemOf(const std::string& matrix, const std::string& vector) {
    const ScratchFolder folder;
    ProblemSetup setup;
    setup.rhs = setup.start = folder.write("b.csv", vector);
    return *makeProblem(loadText("a.csv", matrix, forSolving), setup)->system;
}

TEST(TableExports, ColumnNumbersAreAHeaderAboveRowsWrittenOtherwise) {
    EXPECT_EQ(read("0,1,2\n0.0,0.0,4.0\n0.0,1.0,-1.5\n1.0,0.0,-1.0\n1.0,1.0,5.0\n", forSolving),
              "[[4, -1.5], [-1, 5]]");
    EXPECT_EQ(read("Stiffness\n0,1,2\n0.0,0.0,4.0\n0.0,1.0,-1.5\n1.0,0.0,-1.0\n1.0,1.0,5.0\n", forSolving),
              "[[4, -1.5], [-1, 5]]");
    EXPECT_EQ(read("0,1\n4.0,-1.5\n-1.0,5.0\n", forSolving), "[[4, -1.5], [-1, 5]]");
    for (const char* text : {"0,1\na,b\nb,a\n", "0\t1\t2\na\tb\t7\nb\ta\t8\na\tb\t7\n"})
        EXPECT_EQ(read(text), "a>b b>a") << text;
}

TEST(TableExports, TheEdgeFromZeroToOneIsAskedAboutWhereItIsOutOfPlace) {
    const auto ring = [](int first, int size) {
        std::string text;
        for (int k = 0; k < size; ++k)
            for (const int step : {1, 2, 3})
                text += std::to_string(first + k) + "," + std::to_string(first + (k + step) % size) + "\n";
        return text;
    };
    for (const std::string& below : {ring(1, 9), "7,4\n5,9\n8,3\n" + ring(0, 12).substr(4)})
        EXPECT_NE(refusalOf("a.csv", "0,1\n" + below).find("column numbers"), std::string::npos) << below;
    // A graph of its own from 0 on, and one that has the edge anyway.
    EXPECT_EQ(loadText("a.csv", ring(0, 9))->graph->adjacency.edges(), 27);
    const auto twice = loadText("a.csv", "0,1\n7,4\n5,9\n8,3\n0,1\n");
    EXPECT_EQ(edgesOf(*twice->graph), "0>1 5>9 7>4 8>3");
    EXPECT_TRUE(twice->notes.empty());
}

TEST(TableExports, TheEdgeFromZeroToOneIsReadAndMentioned) {
    for (const char* text : {"0,1\n1,2\n2,1\n", "0,1\n2,3\n3,2\n", "0\t1\n2\t0\n"}) {
        const auto input = loadText("a.csv", text, forComponents);
        EXPECT_TRUE(contentOf(*input).starts_with("0>1 ")) << text;
        EXPECT_TRUE(hasNote(*input, "--header yes")) << text;
    }
    EXPECT_TRUE(loadText("a.csv", "0,1\n1,2\n", {.header = false})->notes.empty());
    EXPECT_TRUE(loadText("a.txt", "0 1\n1 2\n", forComponents)->notes.empty());
}

TEST(TableExports, AStackedMatrixIsTripletsAndItsZerosAreNotTakenForEdges) {
    for (const std::string header : {",,0\n", "level_0,level_1,0\n"}) {
        EXPECT_EQ(read(header + "0,0,4.0\n0,1,-1.5\n1,0,0.0\n1,1,5.0\n", forSolving), "[[4, -1.5], [0, 5]]");
        EXPECT_EQ(read(header + "a,b,1\nb,a,2\nb,c,0\n"), "a>b b>a b>c");
        const std::string everyPair = header + "a,a,0\na,b,1\nb,a,0\nb,b,0\n";
        EXPECT_TRUE(isRefused(everyPair, forComponents, "may mean no edge"));
        EXPECT_EQ(read(everyPair, {.as = "edges"}), "a>a a>b b>a b>b");
    }
}

TEST(TableExports, AMatrixOfMarksNeedsNoLabels) {
    for (const char* text : {"-,x,-\n-,-,x\nx,-,-\n", "0 X 0\n0 0 X\nX 0 0\n", ". 1 .\n. . 1\n1 . .\n",
                             "False,True,False\nFalse,False,True\nTrue,False,False\n"})
        EXPECT_EQ(read(text), "1>2 2>3 3>1") << text;
    EXPECT_EQ(read("a,b,c\n-,x,-\n-,-,x\nx,-,-\n"), "a>b b>c c>a");
    EXPECT_TRUE(isRefused(",a,b,c,Remarks\na,0,1,0,ok\nb,0,0,1,ok\nc,1,0,0,ok\n", forComponents, "no square"));
    EXPECT_EQ(read(",yes,no\nyes,0,1\nno,0,0\n"), "yes>no");
    EXPECT_EQ(read(",a,b,c\na,NA,1,NA\nb,NA,NA,1\nc,NA,NA,NA\n"), "a>b b>c");
}

TEST(TableExports, ADatabasesCountOfRowsIsSkipped) {
    for (const std::string last : {"(2 rows)", "(2 rows affected)", "2 rows selected.", "2 rows in set (0.00 sec)"})
        EXPECT_EQ(read("src dst kind\n--- --- ----\na b call\nb a call\n\n" + last + "\r\n\n"), "a>b b>a") << last;
}

TEST(TableExports, WhatPythonPrintsIsNotTakenForNames) {
    const std::string lists = "source,target\na,\"['b', 'c']\"\nb,['a']\nc,[]\n";
    EXPECT_TRUE(isRefused(lists, forComponents, "--as adjacency-list"));
    EXPECT_EQ(read(lists, {.as = "adjacency-list"}), "a>b a>c b>a");
    EXPECT_TRUE(isRefused("(1, 2)\n(2, 1)\n", forComponents, "bracket"));
    EXPECT_TRUE(isRefused("a 1\nb {}\nb 1\na {}\n", {.as = "adjacency-list"}, "multiline"));
    EXPECT_EQ(read("from,to\n[a],(b)\n(b),[a]\n"), "(b)>[a] [a]>(b)");
}

TEST(TableExports, ARowOfUnitsIsNoEdge) {
    EXPECT_TRUE(isRefused("source,target,length\nid,id,m\na,b,1\nb,a,2\n", forComponents, "the columns' units"));
    for (const std::string units : {"-,-", "[-],[-]"})
        EXPECT_TRUE(isRefused("source,target\n" + units + "\na,b\nb,a\n", forComponents, "may stand for no vertex"));
}

TEST(TableExports, AWordForAMissingValueIsAskedAboutUnlessEdgesEnterAndLeaveIt) {
    for (const std::string word : {"NULL", "\\N", "NA", "NaN", "None"}) {
        const std::string text = "parent,child\n" + word + ",a\na,b\n";
        EXPECT_TRUE(isRefused(text, forComponents, "may stand for no vertex"));
        EXPECT_EQ(loadText("a.csv", text, {.columns = {"1", "2"}})->graph->names.size(), 3U);
    }
    EXPECT_EQ(read("from,to\nEU,NA\nNA,EU\n"), "EU>NA NA>EU");
    EXPECT_TRUE(isRefused("from,to\n1,2\nNULL,1\n2,NULL\n", forComponents, "may stand for no vertex"));
}

TEST(TableExports, ColumnNumbersThatCouldBeDataAreAskedAbout) {
    for (const char* text : {"0,1\n11,12\n12,11\n", "0,1\n7,a\n8,b\n", "0,1,2\n1,2,5\n2,1,5\n2,3,5\n"})
        EXPECT_TRUE(isRefused(text, forComponents, "--header yes"));
    EXPECT_EQ(read("0,1\n11,12\n12,11\n", {.header = true}), "11>12 12>11");
    EXPECT_EQ(read("0,1\n11,12\n12,11\n", {.header = false}), "0>1 11>12 12>11");
    const std::string entries = "0,1,2\n0,0,4.0\n1,0,-1.0\n1,1,5.0\n";
    EXPECT_TRUE(isRefused(entries, forSolving, "--header yes"));
    EXPECT_EQ(read(entries, {.as = "triplets", .header = true}), "[[4, 0], [-1, 5]]");
    EXPECT_EQ(read(entries, {.as = "triplets", .header = false}), "[[4, 2], [-1, 5]]");
    EXPECT_EQ(read("0,1\n2,3\n3,0\n"), "0>1 2>3 3>0");
    EXPECT_EQ(read("0 1\n2 3\n3 2\n"), "0>1 2>3 3>2");
}

TEST(TableExports, AVectorIsMatchedToTheMatrixByItsLabels) {
    const std::string matrix = ",a,b,c\na,4,1,0\nb,1,4,1\nc,0,1,4\n";
    for (const char* vector :
         {",0\nc,3\na,1\nb,2\n", "b 2\nc 3\na 1\n", "c,a,b\n3,1,2\n", ",node,load\n0,c,3\n1,a,1\n2,b,2\n",
          ",0\n2,3\n0,1\n1,2\n", "z,1\ny,2\nx,3\n", "1\n2\n3\n"})
        EXPECT_EQ(systemOf(matrix, vector).rhs, (Values{1, 2, 3})) << vector;
    for (const char* other : {"a,b,c\n4.5,1.5,0\n1,4,1\n0,1,4\n", "a,4,1,0\nb,1,4,1\nc,0,1,4\n"})
        EXPECT_EQ(systemOf(other, "c,3\na,1\nb,2\n").rhs, (Values{1, 2, 3})) << other;
    EXPECT_EQ(systemOf(",2,1\n2,4,1\n1,1,4\n", ",0\n2,5\n1,6\n").rhs, (Values{5, 6}));
    EXPECT_EQ(systemOf(",x,y,z\nu,4,1,0\nu,1,4,1\nv,0,1,4\n", "u,1\nu,2\nv,3\n").rhs, (Values{1, 2, 3}));

    const LinearSystem crossed = systemOf(",b,a\na,1,4\nb,4,1\n", "a,1\nb,2\n");
    EXPECT_EQ(crossed.rhs, (Values{1, 2}));
    EXPECT_EQ(crossed.start, (Values{2, 1}));
    for (const char* vector : {"c,3\na,1\nd,2\n", "c,3\na,1\na,2\n", "C,3\nA,1\nB,2\n", "c,3\na,1\nb,2\nd,4\n"})
        EXPECT_THROW(systemOf(matrix, vector), InputError) << vector;
}

TEST(TableExports, AnOldStudyKeepsItsVectorsOrderAndItsRuleLines) {
    const Source vector{
        .name = "b.csv", .bytes = ",0\nb,2\na,1\n", .control = TaskControl::none(), .options = {.columns = {"a", "b"}}};
    EXPECT_EQ(contentOf(readVectorText(vector)), "[[1], [2]]");
    const migration::Reading saved = migration::readAsSaved(vector, readVectorText);
    EXPECT_EQ(contentOf(saved.input), "[[2], [1]]");
    EXPECT_FALSE(saved.options);
    const Source ruled{.name = "a.txt", .bytes = "src dst\n--- ---\na b\n", .control = TaskControl::none()};
    EXPECT_EQ(contentOf(migration::readAsSaved(ruled, readAnyTable).input), "--->--- a>b");
}

TEST(TableExports, RuleLinesAreNoRows) {
    for (const char* text : {
             "| from | to |\n|---|---|\n| a | b |\n| b | a |\n",
             "| from | to |\r\n|:-:|:-|\r\n| a | b |\r\n| b | a |\r\n",
             "src  dst\n---  ---\na  b\nb  a\n",
             " src | dst \n-----+-----\n a | b \n b | a \n(2 rows)\n\n",
             "+-----+-----+\n| src | dst |\n+=====+=====+\n| a | b |\n+-----+-----+\n| b | a |\n+-----+-----+",
             "|   | a | b |\n|:--|--:|--:|\n| a | 0 | 1 |\n| b | 1 | 0 |\n",
         })
        EXPECT_EQ(read(text), "a>b b>a") << text;
    EXPECT_EQ(read("-,x,-\n-,-,-\nx,-,-\n", {.as = "adjacency-matrix", .header = false}), "1>2 3>1");
}

TEST(TableExports, TotalsAreNoVertex) {
    const std::string both = "n,a,b,c,All\na,0,1,0,1\nb,0,0,2,2\nc,1,1,0,2\nAll,1,2,2,5\n";
    for (const std::string& text : {both, std::string(",a,b,c,Summe\na,,1,,1\nb,,,2,2\nc,1,1,,2\nSumme,1,2,2,5\n")})
        for (const LoadOptions& options : {forComponents, LoadOptions()})
            EXPECT_EQ(read(text, options), "a>b b>c c>a c>b") << text;
    for (const char* text : {",a,b,Total\na,0,1,1\nb,2,0,2\n", ",a,b\na,0,1\nb,2,0\nGrand Total,2,1\n"})
        EXPECT_EQ(read(text, {{}, "adjacency-matrix"}), "a>b b>a") << text;
    EXPECT_EQ(read(both, forSolving), "[[0, 1, 0], [0, 0, 2], [1, 1, 0]]");
    EXPECT_TRUE(hasNote(*loadText("a.csv", both), "the last row and column"));
    // A makefile's target, whose row happens to be the sum of the others.
    EXPECT_EQ(read(",a,b,all\na,0,1,0\nb,0,0,0\nall,0,1,0\n"), "a>b all>b");
}

TEST(TableExports, RSpellsRoundIdsAndHeadingsItsOwnWay) {
    EXPECT_EQ(read("from,to\n7,100000\n1e+05,7\n"), "100000>7 7>100000");
    EXPECT_EQ(read(",base,my.pkg,X3d\nbase,0,1,0\nmy-pkg,0,0,1\n3d,1,0,0\n"), "3d>base base>my-pkg my-pkg>3d");
}

TEST(TableExports, APointThatMayGroupThousandsIsRefused) {
    EXPECT_TRUE(isRefused("i;j;v\n1;1;5.510\n2;2;950\n", forSolving, "may group thousands"));
    EXPECT_EQ(read("i;j;v\n1;1;5.51\n2;2;950\n", forSolving), "[[5.51, 0], [0, 950]]");
    EXPECT_EQ(read("i;j;v\n1;1;5.510\n2;2;950.000\n", forSolving), "[[5.51, 0], [0, 950]]");
}

TEST(TableExports, ListsWithBlanksAreAskedAbout) {
    const std::string lists = "source,target\na,b c\nb,a\n";
    EXPECT_TRUE(isRefused(lists, forComponents, "--as adjacency-list"));
    EXPECT_EQ(read(lists, {{}, "adjacency-list"}), "a>b a>c b>a");
    EXPECT_EQ(read(lists, {.columns = {"1", "2"}}), "a>b c b>a");
    for (const LoadOptions& options : {forComponents, LoadOptions{{}, "adjacency-list"}}) {
        EXPECT_EQ(read("from,to\nYork,New York\nNew York,York\n", options), "New York>York York>New York");
        EXPECT_EQ(read("from,to\nRome,New York\n", options), "Rome>New York");
    }
}

TEST(TableExports, AFaultyMatrixGetsAdviceAboutMatrices) {
    for (const char* text : {"4.0,-1.5,,,\n-1.0,5.0,-1.0,,\n,-0.5,6.0,-2.0,\n,,-1.0,7.0,-1.0\n,,,-3.0,8.0\n",
                             "4,,\n,5,\n,,6\n", ",a,b\na,4,\nb,,5\n"})
        EXPECT_TRUE(isRefused(text, forSolving, "empty cell"));
    for (const char* text :
         {"[[ 4.  -1.5]\n [-1.   5. ]]", "array([[4, 1],\n       [1, 5]], dtype=int32)\n", "[1.5 2. ]\n"})
        EXPECT_TRUE(isRefused(text, forSolving, "numpy.savetxt"));
    EXPECT_EQ(read("[1],[2]\n[2],[1]\n"), "[1]>[2] [2]>[1]");
    EXPECT_TRUE(isRefused("(4, 1, 0)\n(1, 4, 1)\n(0, 1, 4)\n", forSolving, "a matrix has numbers"));
}

} // namespace
} // namespace residua::test
