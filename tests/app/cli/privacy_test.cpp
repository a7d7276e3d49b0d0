// What a user passes on holds nothing that they did not give it, and what they are sent can do no harm.

#include "engine/io/archives/archive.hpp"
#include "engine/study/container.hpp"
#include "engine/study/study_file.hpp"
#include "tests/app/cli/script.hpp"

#include <fstream>

namespace residua::test {
namespace {

namespace fs = std::filesystem;

class Privacy : public Script {
protected:
    void SetUp() override {
        for (const char* folder : {"job", "job/parts", "job2", "private", "away"})
            fs::create_directory(scratch.path(folder));
        scratch.write("private/nodes.txt", nodes);
        scratch.write("job2/nodes.txt", nodes);
    }

    void writeDeck(const std::string& included) const {
        scratch.write("job/plate.inp", "*NODE\n*INCLUDE, INPUT=" + included +
                                           "\n*ELEMENT, TYPE=CPS4\n1,1,2,5,4\n2,2,3,6,5\n3,4,5,8,7\n4,5,6,9,8\n");
    }
    void succeed(const std::string& line) const {
        const Result result = shell(line);
        EXPECT_EQ(result.code, 0) << line << "\n" << result.errors;
    }
    std::string treeOf(const std::string& study) const {
        const std::string bytes = file(study);
        return std::string(unpack({study, bytes, TaskControl::none()}).front().content->view());
    }
    /// All its members, unpacked.
    std::string contentsOf(const std::string& study) const {
        const std::string bytes = file(study);
        std::string contents;
        for (const Member& member : unpack({study, bytes, TaskControl::none()}))
            contents += member.content->view();
        return contents;
    }

    const std::string nodes = "1,0,0\n2,1,0\n3,2,0\n4,0,1\n5,1,1\n6,2,1\n7,0,2\n8,1,2\n9,2,2\n";
};

TEST_F(Privacy, AFileFromOutsideTheFolderIsReadOnlyWhenAllowed) {
    fs::create_symlink("../private/nodes.txt", scratch.path("job/link.txt"));
    fs::create_directory_symlink("../private", scratch.path("job/door"));
    scratch.write("job/parts/all.inp", "*INCLUDE, INPUT=../private/nodes.txt\n");
    for (const std::string& included : std::vector<std::string>{
             "../private/nodes.txt", "..\\private\\nodes.txt", scratch.path("private/nodes.txt"), "link.txt",
             "door/nodes.txt", "door/../job2/nodes.txt", "../job2/nodes.txt", "parts/all.inp"}) {
        writeDeck(included);
        expectRefusal("residua solve job/plate.inp -o a.residua", 2, "--allow-outside-files");
        expectRefusal("cd job && residua info poisson2d:3 --mesh plate.inp", 2, "--allow-outside-files");
        succeed("residua info poisson2d:3 --mesh job/plate.inp --allow-outside-files");
        succeed("residua solve $PWD/job/plate.inp --allow-outside-files -o a.residua");
        EXPECT_EQ(treeOf("a.residua").find(scratch.path("")), std::string::npos) << included;
        succeed("mv private hidden; cp a.residua away; cd away; residua solve a.residua; e=$?; mv ../hidden "
                "../private; exit $e");
    }
    // What a study says of leave is none for this user's own files.
    succeed("residua solve poisson2d:3 --allow-outside-files -o b.residua");
    expectRefusal("residua solve b.residua --mesh job/plate.inp", 2, "--allow-outside-files");
    succeed("residua solve b.residua --mesh job/plate.inp --allow-outside-files");

    scratch.write("job/whole.pvtu", "<VTKFile type=\"PUnstructuredGrid\">\n<PUnstructuredGrid>\n"
                                    "<Piece Source='../private/piece.vtu'/></PUnstructuredGrid></VTKFile>");
    expectRefusal("residua info job/whole.pvtu", 2, "whole.pvtu:3: \"" + scratch.path("private/piece.vtu"));
}

TEST_F(Privacy, AnOutsideFilesTextIsNotPassedOn) {
    // Release 0.1.0 embedded these lines, which came by a symbolic link and by an absolute path.
    fs::copy_file(sourcePath("tests/data/studies/v1-outside.residua"), scratch.path("old.residua"));
    ASSERT_NE(contentsOf("old.residua").find("SECRET"), std::string::npos);
    for (const std::string command : {"export", "solve", "scc"}) {
        succeed("residua " + command + " old.residua -o a.residua -o a.html");
        for (const char* words : {"SECRET", "/tmp"})
            EXPECT_EQ((contentsOf("a.residua") + file("a.html")).find(words), std::string::npos) << command << words;
    }
    scratch.write("private/nodes.txt", nodes + "** SECRET\n*SURFACE, NAME=SECRET, TYPE=SEGMENTS\n");
    writeDeck("../private/nodes.txt");
    succeed("residua solve job/plate.inp --allow-outside-files -o a.residua");
    EXPECT_EQ(contentsOf("a.residua").find("SECRET"), std::string::npos);
}

TEST_F(Privacy, AStudyOfADeckHoldsNoAbsolutePath) {
    scratch.write("job/parts/all.inp", "*NODE, INPUT=more/nodes.txt\n*AMPLITUDE, INPUT=" + scratch.path("a.txt") +
                                           "\n*Include,input=\"" + scratch.path("job/cells.inp") + "\"\r\n");
    fs::create_directory(scratch.path("job/parts/more"));
    scratch.write("job/parts/more/nodes.txt", nodes);
    scratch.write("job/cells.inp", "*ELEMENT, TYPE=CPS4\n1,1,2,5,4\n2,2,3,6,5\n3,4,5,8,7\n4,5,6,9,8\n");
    scratch.write("job/plate.inp",
                  "** W\xe4rme " + scratch.path("") + "\n*INCLUDE, INPUT=" + scratch.path("job/parts/all.inp") + "\n");
    succeed("gzip -k job/plate.inp && iconv -f latin1 -t utf-16 job/plate.inp > job/wide.inp");
    for (const std::string input : {"job/plate.inp", "$PWD/job/plate.inp --encoding latin1", "job/plate.inp.gz",
                                    "job/wide.inp", "poisson2d:3 --mesh $PWD/job/plate.inp"}) {
        succeed("residua solve " + input + " -o a.residua");
        EXPECT_EQ(contentsOf("a.residua").find(scratch.path("")), std::string::npos) << input;
        succeed("mv job hidden; residua solve a.residua -o b.residua && residua solve b.residua; e=$?; mv hidden job; "
                "exit $e");
    }
    expectRefusal("tar cf job/a.tar -C job plate.inp && residua info job/a.tar", 2, "unpack it first");
}

TEST_F(Privacy, NestedIncludesAreFoundFromTheJobsFolder) {
    writeDeck("parts/all.inp");
    scratch.write("job/parts/all.inp", "*INCLUDE, INPUT=nodes.txt\n");
    scratch.write("job/parts/nodes.txt", nodes);
    EXPECT_EQ(jsonOf("residua info job/plate.inp")["measure"], 4) << "beside the includer, if there is no other";
    scratch.write("job/nodes.txt", "1,0,0\n2,1,0\n3,2,0\n4,0,1\n5,1,1\n6,2,1\n7,0,4\n8,1,4\n9,2,4\n");
    succeed("residua solve job/plate.inp -o a.residua");
    EXPECT_EQ(jsonOf("residua info a.residua")["measure"], 8);
}

TEST_F(Privacy, NoOutputHoldsAnAbsolutePath) {
    writeDeck("parts/nodes.txt");
    scratch.write("job/parts/nodes.txt", nodes);
    scratch.write("private/v.txt", "load\n9\n8\n7\n6\n5\n4\n3\n2\n1\n");
    scratch.write("job2/v.txt", "1\n1\n1\n1\n1\n1\n1\n1\n1\n");
    succeed("residua solve poisson2d:3 --system away/A.mtx");
    const nlohmann::json before =
        jsonOf("residua solve $PWD/away/A.mtx -m cg --rhs $PWD/private/v.txt --x0 $PWD/job2/v.txt --mesh "
               "$PWD/job/plate.inp -o $PWD/a.residua -o a.html -o a.md -o a.table.csv -o a.table.tex -o a.tex -o a.vtu "
               "-o $PWD/a.pvd -o a.mtx -o a.csv");
    EXPECT_EQ(shell("grep -rlF $(basename $PWD) a.* a_steps").out, "");
    EXPECT_EQ(treeOf("a.residua").find("\"/"), std::string::npos);
    EXPECT_NE(file("a.html").find("residua solve A.mtx --rhs v.txt --x0 2/v.txt --mesh plate.inp"), std::string::npos);
    const nlohmann::json after = jsonOf("rm -r job job2 private away; residua solve a.residua");
    EXPECT_EQ(after["runs"][0]["solution_norm"], before["runs"][0]["solution_norm"]);
}

TEST_F(Privacy, AnArchivesAbsolutePathsAreNotPassedOn) {
    succeed("residua solve poisson2d:3 --system away/A.mtx && tar cPf a.tar $PWD/away/A.mtx $PWD/away/A_b.mtx");
    succeed("residua solve a.tar --as $PWD/away/A.mtx -o a.residua -o a.html");
    EXPECT_EQ((contentsOf("a.residua") + file("a.html")).find(scratch.path("")), std::string::npos);
    EXPECT_NE(file("a.html").find("The right-hand side is A_b.mtx."), std::string::npos);
}

TEST_F(Privacy, WhereALinkedFileWasSeenIsKeptByTheUser) {
    setenv("XDG_STATE_HOME", scratch.path("state").c_str(), 1);
    const std::string path = scratch.path("job/a.residua");
    {
        std::ofstream out(path, std::ios::binary);
        writeStudy(studyOf(scratch.write("private/edges.txt", "a b\nb a\n"), {.mostEmbeddedBytes = 1}), out, path);
    }
    EXPECT_EQ(treeOf("job/a.residua").find("\"/"), std::string::npos);
    EXPECT_EQ(jsonOf("mv job/a.residua job/parts; residua info job/parts/a.residua")["edges"], 2);
    expectRefusal("XDG_STATE_HOME=$PWD/away residua info job/parts/a.residua", 2, "--locate");
    unsetenv("XDG_STATE_HOME");
}

TEST_F(Privacy, AStudyPastTheLimitsOfItsJsonIsRefused) {
    const auto expectLimit = [&](const std::function<void(const saved::Node&)>& fill, const std::string& words) {
        saved::Container container;
        fill(container.root());
        {
            std::ofstream out(scratch.path("a.residua"), std::ios::binary);
            container.write(out, TaskControl::none());
        }
        expectRefusal("residua info a.residua", 2, words);
    };
    expectLimit(
        [](saved::Node node) {
            for (int level = 0; level < 40; ++level)
                node = node["a"];
        },
        "32 levels of nesting");
    expectLimit(
        [](const saved::Node& root) {
            for (int key = 0; key < 1001; ++key)
                root[std::to_string(key)];
        },
        "1000 keys");
    expectLimit([](const saved::Node& root) { root["runs"].items(3'000'000); }, "3000000 values");
    expectLimit(
        [](const saved::Node& root) {
            std::string notes(64 << 20, 'a');
            root["notes"].transfer(notes);
        },
        "the limit for study.json");
}

TEST_F(Script, AVectorIsReadInItsMatrixsEncodingUnlessItIsUnicode) {
    scratch.write("a.csv", ",\xe4,#\xf6\n\xe4,1,0\n#\xf6,0,2\n");
    scratch.write("latin.csv", "#\xf6,8\n\xe4,3\n");
    scratch.write("unicode.csv", "#ö,8\nä,3\n");
    const auto normOf = [&](const std::string& line) { return jsonOf(line)["runs"][0]["solution_norm"].get<double>(); };
    for (const std::string rhs : {"latin.csv", "unicode.csv"}) {
        EXPECT_NEAR(normOf("residua solve a.csv --encoding latin1 --comments no -o a.residua --rhs " + rhs), 5, 1e-6);
        EXPECT_NEAR(normOf("residua solve a.residua"), 5, 1e-6);
    }
    expectRefusal("residua solve a.csv --comments no --rhs unicode.csv", 2, "--encoding");
}

TEST_F(Script, HowATableIsReadIsSavedAndReported) {
    scratch.write("a.csv", "id,module,needs\n1,M\xfcller,B\n#2,B,M\xfcller\n");
    const std::string flags = "--as edges --columns module,needs --header yes --comments no --encoding latin1";
    EXPECT_EQ(jsonOf("residua scc a.csv " + flags + " -o a.residua")["edges"], 2);
    EXPECT_EQ(jsonOf("rm a.csv; residua scc a.residua -o a.html")["runs"][0]["scc_count"], 1);
    EXPECT_NE(file("a.html").find("residua scc a.csv " + flags), std::string::npos);
    expectRefusal("residua scc a.residua --columns 1,2", 2, "knows how its input is read");
    expectRefusal("residua scc b.csv --columns 1", 2, "two or three columns");
}

} // namespace
} // namespace residua::test
