// The rules of docs/tables.md: a table is read as it was meant, or the message names the flag that settles it.

#include "engine/io/tables/preview.hpp"
#include "engine/io/unclear_text.hpp"
#include "tests/engine/io/loading.hpp"

#include <fmt/format.h>

namespace residua::test {
namespace {

const LoadOptions forSolving{InputKind::matrix, ""}, forComponents{InputKind::graph, ""};

/// Or the refusal.
std::string contentOfText(const std::string& text, const LoadOptions& options) {
    const std::string refusal = refusalOf("a.csv", text, options);
    return refusal.empty() ? contentOf(*loadText("a.csv", text, options)) : refusal;
}

LoadOptions withColumns(std::vector<std::string> columns, InputKind kind = InputKind::graph) {
    return {.preferred = kind, .columns = std::move(columns)};
}

TEST(TableRules, AdjacencyMatricesAreKnownByTheirLabelsOrTheirShape) {
    for (const char* text : {
             "node,A,B,C\nA,0,1,0\nB,0,0,1\nC,1,1,0\n",
             ",A,B,C\nA,,1,\nB,,,1\nC,1,1,\n",
             "Who calls whom\n\nfrom \\ to;C;A;B\nB;x;;\nA;;;X\nC;;x;x\n",
             "\"A\" \"B\" \"C\"\n\"A\" 0 1 0\n\"B\" 0 0 2.5\n\"C\" 1 1 0\n",
             "A,B,C\n0,1,0\n0,0,1\n1,1,0\n",
             "A,0,1,0\nB,0,0,1\nC,1,1,0\n",
             ",A,B,C\n0,0,1,0\n1,0,0,1\n2,1,1,0\n",
             ",A,B,C\nA,False,True,False\nB,False,False,True\nC,True,True,False\n",
         })
        for (const LoadOptions& options : {forComponents, LoadOptions(), LoadOptions{{}, "adjacency-matrix"}})
            EXPECT_EQ(contentOfText(text, options), "A>B B>C C>A C>B") << text << options.as;
    EXPECT_EQ(contentOfText("0 1 0\n0 0 1\n1 1 0\n", forComponents), "1>2 2>3 3>1 3>2");
    const std::string numbered = "0,1,2,3\n1,0,1,0\n2,0,0,1\n3,1,0,0\n";
    EXPECT_NE(contentOfText(numbered, forComponents).find("--header"), std::string::npos);
    EXPECT_EQ(contentOfText(numbered, {.header = true}), "1>2 2>3 3>1");
    EXPECT_EQ(contentOfText("id,7,8\n7,0,1\n8,0,0\n", forComponents), "7>8");
    EXPECT_EQ(contentOfText(",source,a,sink\nsource,,1,\na,,,1\nsink,,,\n", forComponents), "a>sink source>a");
    // pandas.crosstab has no row for a sink and no column for a source.
    EXPECT_EQ(contentOfText("source,B,C\nA,1,0\nB,0,1\n", forComponents), "A>B B>C");
    EXPECT_EQ(contentOfText(",A,B\nA,0,1\nB,maybe,0\n", forComponents),
              "a.csv:3: expected a number, an x or nothing, found \"maybe\"");
}

TEST(TableRules, ALargeAdjacencyMatrixIsKnownByItsFirstRows) {
    constexpr int size = 400;
    std::string text = "module";
    for (int column = 0; column < size; ++column)
        text += fmt::format(",m{}", column);
    for (int row = 0; row < size; ++row)
        text += fmt::format("\nm{}{}1", row, std::string((row + 1) % size + 1, ','));
    const auto graph = loadText("a.csv", text, forComponents)->graph;
    EXPECT_EQ(graph->adjacency.edges(), size);
    EXPECT_EQ(graph->nameOf(graph->adjacency.successors(size - 1)[0]), "m0");
}

TEST(TableRules, AdjacencyListsAreAskedAboutAndThenReadWhole) {
    for (const char* text : {"a;b;c\nb;c\nc;a\n", "a b c\nb c\nc a\n", "a: b, c\nb: c\nc: a\n", "a: b c\nb: c\nc: a\n",
                             "source,targets\na,b,c\nb,c,\nc,a,\n", "b,c\nc,a\na,b,c\n",
                             "source,target\na,\"b, c\"\nb,c\nc,a\n", "a -> b c\nb -> c\nc -> a\n"}) {
        EXPECT_NE(contentOfText(text, forComponents).find("--as adjacency-list"), std::string::npos) << text;
        EXPECT_EQ(contentOfText(text, {{}, "adjacency-list"}), "a>b a>c b>c c>a") << text;
    }
    for (const char* text :
         {"1 2 3\n2 3\n3 1\n", "1 2\n2 3 1\n3 1\n", "1 2 3\n2 3 1\n3 1 2\n", "a,b,c\nb,d,e\n", "1 2 3 4\n2 3\n3\n4\n"})
        EXPECT_NE(contentOfText(text, forComponents).find("--as adjacency-list"), std::string::npos) << text;
    EXPECT_EQ(loadText("a.adjlist", "a b c\nb\nc\nd\n")->graph->adjacency.vertices(), 4);

    std::string late;
    for (int row = 0; row < 1000; ++row)
        late += fmt::format("v{},v{}\n", row, row + 1);
    EXPECT_TRUE(contentOfText(late + "v0,v5,v6\n", forComponents).starts_with("a.csv:1001: this line has 3 fields"));
}

TEST(TableRules, EndsThatNothingSettlesAreChosenByHeadingOrNumber) {
    for (const char* text : {"id,module,depends_on\n1,A,B\n2,B,A\n", "1,A,B\n2,B,A\n", "A,calls,B\nB,calls,A\n",
                             "e1,10,20\ne2,20,10\ne3,20,30\n", "1,10,20\n2,20,30\n3,30,10\n4,30,40\n",
                             "source,target,from,to\nA,B,1990,1995\n", "from to\n1 A B\n2 B A\n",
                             "year,u,v\n2020,1,2\n2020,2,1\n2021,2,3\n", "source,target,target\na,b,c\n",
                             "A,B,C,node\n0,1,0,A\n0,0,1,B\n1,0,0,C\n", "u,v,w,t\n1,2,1,7\n2,3,1,8\n3,1,1,9\n3,4,1,9\n",
                             "0,1,0,0\n0,0,1,0\n1,0,0,1\n"})
        EXPECT_NE(contentOfText(text, forComponents).find("--columns"), std::string::npos) << text;

    const std::string table = "Imports\nid,Module,depends on\n1,A,B\n2,B,C\n";
    EXPECT_EQ(contentOfText(table, withColumns({"module", "depends on"})), "A>B B>C");
    EXPECT_EQ(contentOfText(table, withColumns({"3", "2"})), "B>A C>B");
    EXPECT_EQ(contentOfText("needs,module\nB,A\nC,B\n", withColumns({"module", "needs"})), "A>B B>C");
    EXPECT_TRUE(hasNote(*loadText("a.csv", table, withColumns({"2", "3"})), "attributes: column 1 (\"id\")"));
    EXPECT_NE(contentOfText(table, withColumns({"modul", "3"})).find("Did you mean 'Module'?"), std::string::npos);
    EXPECT_NE(contentOfText("p,q\nA,B\n", withColumns({"p", "r"})).find("no column \"r\""), std::string::npos);
    EXPECT_NE(contentOfText(table, withColumns({"2", "4"})).find("from 1 to 3"), std::string::npos);
    EXPECT_NE(contentOfText(table, withColumns({"2", "2"})).find("twice"), std::string::npos);
    EXPECT_NE(refusalOf("a.dot", "digraph { a }", withColumns({"1", "2"})).find("table of text"), std::string::npos);
    EXPECT_EQ(contentOfText("k,eq,var,note\n4,1,1,a\n5,2,2,b\n", withColumns({"eq", "var", "k"}, InputKind::matrix)),
              "[[4, 0], [0, 5]]");
}

TEST(TableRules, FurtherColumnsThatHoldNoVerticesAreNamedInANote) {
    for (const char* text : {"a,b,2\nb,a,3\na,c,1\n", "a,b,calls\nb,a,reads\na,c,calls\n", "a b\nb a 0.5\na c\n",
                             "# weight,target,source\n1,b,a\n1,a,b\n1,c,a\n", ",0,1\n0,a,b\n1,b,a\n2,a,c\n"}) {
        ASSERT_EQ(contentOfText(text, forComponents), "a>b a>c b>a") << text;
        EXPECT_TRUE(hasNote(*loadText("a.csv", text), "The edges' attributes: column")) << text;
    }
}

TEST(TableRules, AHeaderHasNoNameThatComesAgainAsAVertex) {
    EXPECT_EQ(contentOfText("source sink\nsink a\na source\n", forComponents), "a>source sink>a source>sink");
    EXPECT_EQ(contentOfText("a,b\nb,child\nparent,child\nchild,a\nb,parent\n", forComponents),
              "a>b b>child b>parent child>a parent>child");
    EXPECT_EQ(contentOfText("a,b,NA\nb,c,1\nc,a,2\n", forComponents), "a>b b>c c>a");
    EXPECT_EQ(contentOfText("from,to,count\nfrom,to,3\nto,from,1\n", forComponents), "from>to to>from");
    EXPECT_EQ(contentOfText("source,target\na,b\nsource,target\nb,a\n", forComponents), "a>b b>a");

    const struct {
        const char *text, *withHeader, *without;
    } unclear[] = {{"module,needs\na,b\nb,a\n", "a>b b>a", "a>b b>a module>needs"},
                   {"source,target\nsource,a\n", "source>a", "source>a source>target"},
                   {"a,b\nb,a\nfrom,to\ne,f\n", "e>f", "a>b b>a e>f from>to"},
                   {"3 2\n1 2\n2 3\n", "1>2 2>3", "1>2 2>3 3>2"}};
    for (const auto& [text, withHeader, without] : unclear) {
        EXPECT_NE(contentOfText(text, forComponents).find("--header"), std::string::npos) << text;
        EXPECT_EQ(contentOfText(text, {.header = true}), withHeader);
        EXPECT_EQ(contentOfText(text, {.header = false}), without);
    }
}

TEST(TableRules, ALineThatMayBeARowIsNoCommentUnasked) {
    for (const char* text : {"source,target\n#a,#b\nc,#a\n", "#a,#b\nc,#a\n"}) {
        EXPECT_NE(contentOfText(text, forComponents).find("--comments"), std::string::npos) << text;
        EXPECT_EQ(contentOfText(text, {.comments = false}), "#a>#b c>#a");
        EXPECT_EQ(contentOfText(text, {.comments = true}), "c>#a");
    }
    EXPECT_NE(contentOfText("#a,#b\n#b,#a\n", forComponents).find("--comments"), std::string::npos);
    EXPECT_EQ(contentOfText("#made by hand\n#this that\na b\n# b c\nb a\n", forComponents), "a>b b>a");
    EXPECT_TRUE(hasNote(*loadText("a.txt", "1 2\n#2 3\n2 1\n"), "1 line starting with # or %, from line 2"));
}

TEST(TableRules, NumbersThatAreSpelledApartAreNames) {
    EXPECT_EQ(contentOfText("1.0,2.0\n2.0,2.00\n2.00,3\n", forComponents), "1.0>2.0 2.00>3 2.0>2.00");
    EXPECT_EQ(contentOfText("1.1,1.10\n1.10,1.2\n1.2,2\n", forComponents), "1.10>1.2 1.1>1.10 1.2>2");
    // pandas writes a column that has had a gap as floats.
    EXPECT_EQ(contentOfText("source,target\n1,2.0\n2,1.0\n", forComponents), "1>2 2>1");
}

TEST(TableRules, NamesAreUnicodeInOneSpelling) {
    EXPECT_EQ(contentOfText("José,Bob\nBob,Jose\u0301\n", forComponents), "Bob>José José>Bob");
    EXPECT_EQ(edgesOf(*loadText("a.dot", "digraph { Jose\u0301 -> José }")->graph), "José>José");
    const std::string western = "M\xfcller,Bob\nBob,M\xf6ller\n";
    EXPECT_EQ(contentOfText(western, forComponents),
              "a.csv:1: the name \"M\\xfcller\" is not UTF-8; name the file's encoding, as in --encoding windows-1252");
    EXPECT_EQ(contentOfText(western, {.encoding = "windows-1252"}), "Bob>Möller Müller>Bob");
    // The second byte of this character is that of a bar.
    EXPECT_EQ(contentOfText("\x83\x7c|a\n", {.encoding = "shift_jis"}), "ポ>a");
    EXPECT_TRUE(
        contentOfText("a,b\n\x83", {.encoding = "shift_jis"}).starts_with("a.csv:2: the text is not shift_jis"));
    EXPECT_NE(refusalOf("a.dot", "digraph { \"M\xfcller\" }").find("--encoding"), std::string::npos);
    EXPECT_THROW(loadText("a.csv", western, {.encoding = "western"}), InputError);

    std::string large;
    for (int row = 0; row < 100'000; ++row)
        large += fmt::format("\x80{},\x80{}\n", row, row + 1);
    EXPECT_EQ(loadText("a.csv", large, {.encoding = "cp1252"})->graph->names.back(), "€100000");
}

TEST(TableRules, MatricesMayHaveLabelledRows) {
    for (const char* text : {"eq,x,y,z\ne1,4,-1,0\ne2,-2,4,-1\ne3,0,-1,4\n", "e1 4 -1 0\ne2 -2 4 -1\ne3 0 -1 4\n",
                             "node,x,y,z\n1,4,-1,0\n2,-2,4,-1\n3,0,-1,4\n", "x y z\nx 4 -1 0\ny -2 4 -1\nz 0 -1 4\n",
                             "K;1;2;3\n1;4;-1;0\n2;-2;4;-1\n3;0;-1;4\n"})
        EXPECT_EQ(contentOfText(text, forSolving), "[[4, -1, 0], [-2, 4, -1], [0, -1, 4]]") << text;
}

TEST(TableRules, ALineOfSizesIsNeverMistakenForAnEntry) {
    const std::string backwards = "2,2,3\n2,1,-1\n1,2,-1\n1,1,4\n", matrix = "[[4, -1], [-1, 3]]";
    EXPECT_EQ(contentOfText("row,col,value\n" + backwards, forSolving), matrix);
    EXPECT_EQ(contentOfText("2,2,4\n" + backwards, forSolving), matrix);
    EXPECT_EQ(contentOfText("My first matrix\n2 2 3\n1 1 4\n1 2 1\n2 2 5\n", forSolving), "[[4, 1], [0, 5]]");
    EXPECT_EQ(contentOfText("val,r,c\n4,1,1\n5,2,2\n2,1,2\n3,2,1\n", forSolving), "[[4, 2], [3, 5]]");
    EXPECT_NE(contentOfText(backwards, forSolving).find("--header"), std::string::npos);
    EXPECT_EQ(contentOfText(backwards, {.preferred = InputKind::matrix, .header = false}), matrix);
    EXPECT_EQ(contentOfText(backwards, {.as = "triplets", .header = true}), "[[4, -1], [-1, 0]]");
    for (const char* cut : {"3 3 7\n1 1 4\n1 2 -1\n2 2 4\n3 3 4\n", "3 3 7\n1 1 4\n1 2 -1\n2 1 -1\n2 2 4\n"})
        EXPECT_NE(contentOfText(cut, forSolving).find("announces 7 and 4 follow"), std::string::npos) << cut;
}

TEST(TableRules, VectorsMayStandBesideTheirRowNumbersOrLabels) {
    const ScratchFolder folder;
    for (const char* text :
         {"node,load\n1,5\n2,-2.5\n3,7\n", "2 7\n0 5\n1 -2.5\n", "u;5\nv;-2,5\nw;7\n",
          ",node,load\n0,3,7\n1,1,5\n2,2,-2.5\n", ",load\n4,5\n8,-2.5\n9,7\n", "b =\n\n 5\n -2.5\n 7\n"})
        EXPECT_EQ(loadVector(folder.write("b.csv", text)), (std::vector<double>{5, -2.5, 7})) << text;
    for (const char* text :
         {"b =\n\n 1.0e+03 *\n\n 1.2005\n -0.0022\n", "1,5\n2,25\n", "1 5\n3 6\n4 7\n", "1 5\n1 6\n"})
        EXPECT_THROW(loadVector(folder.write("b.csv", text)), InputError) << text;
}

TEST(TableRules, AQuestionBringsAPreview) {
    try {
        loadText("a.csv", "Imports\n,id,module,needs\n,1,A,Zo\xeb\n,2,B,A\n,3,A,B\n", {.asksFirst = true});
        FAIL() << "read without asking";
    } catch (const UnclearText& unclear) {
        EXPECT_TRUE(unclear.isTable);
        const TablePreview preview = previewTable(unclear.start, {.encoding = "latin1"});
        using Texts = std::vector<std::string>;
        EXPECT_EQ(preview.titles, Texts{"Imports"});
        EXPECT_EQ(preview.headings, (Texts{"id", "module", "needs"}));
        EXPECT_EQ(preview.rows.at(0), (Texts{"1", "A", "Zoë"}));
        EXPECT_EQ(preview.firstNumber, 2U);
    }
}

TEST(Archives, MembersKeepTheirAccents) {
    const std::string path = sourcePath("tests/data/accented_folder.zip");
    EXPECT_TRUE(hasNote(*loadInput(path), "The right-hand side is Träger/b.txt"));
    EXPECT_FALSE(loadInput(path, {.member = "Tra\u0308ger/A.mtx"})->rhs.empty());
    // As Windows names them: in code page 437, without the flag for UTF-8.
    std::string bytes = readFile(path);
    for (std::size_t at = 0; (at = bytes.find("Träger/", at)) != std::string::npos;) {
        const bool isLocal = bytes.compare(at - 30, 4, "PK\3\4") == 0;
        bytes[isLocal ? at - 23 : at - 37] &= ~0x08;
        bytes.replace(at, 8, "Tr\x84gers/");
    }
    EXPECT_TRUE(hasNote(*loadText("a.zip", bytes), "Trägers/b.txt"));
}

} // namespace
} // namespace residua::test
