#include "tests/app/cli/script.hpp"

namespace residua::test {
namespace {

const std::string matrix = "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 2\n2 1 -1\n2 2 2\n";
const std::string awkward = "=1+1 <script> a_b & 50% é中.mtx";

class Exports : public Script {
protected:
    std::string run(const std::string& line) const {
        const Result result = shell(line);
        EXPECT_EQ(result.code, 0) << line << "\n" << result.out << result.errors;
        return result.out;
    }
    void expectWords(const std::string& name, std::initializer_list<std::string> words) const {
        const std::string content = file(name);
        for (const std::string& word : words)
            EXPECT_NE(content.find(word), std::string::npos) << name << " lacks " << word;
    }
    bool has(const std::string& program) const { return shell("command -v " + program).code == 0; }
};

TEST_F(Exports, AStudyGivesWhatTheSolveGave) {
    scratch.write("a.mtx", matrix);
    scratch.write("b.txt", "3\n0\n");
    run("residua solve a.mtx --rhs b.txt -m cg -m jacobi --tol 1e-6 -o s.residua -o 1.csv -o 1.table.csv -o 1.mtx -o "
        "1.vtu");
    run("rm a.mtx b.txt; mv s.residua moved; residua export moved -o 2.csv -o 2.mtx -o 2.vtu");
    run("residua export moved --view table -o 2t.csv");
    for (const auto& [first, second] :
         {std::pair{"1.csv", "2.csv"}, {"1.table.csv", "2t.csv"}, {"1.mtx", "2.mtx"}, {"1.vtu", "2.vtu"}})
        EXPECT_EQ(file(first), file(second)) << first;

    // Jacobi halves this residual with each sweep.
    const auto again = jsonOf("residua solve moved")["runs"];
    ASSERT_EQ(again.size(), 2U);
    EXPECT_EQ(again[1]["iterations"], 20);
    EXPECT_NEAR(again[0]["solution_max"], 2, 1e-12);
    EXPECT_EQ(jsonOf("residua solve moved --tol 1e-3")["runs"][1]["iterations"], 10);
    EXPECT_NEAR(jsonOf("residua solve moved --rhs ones -m gmres")["runs"][0]["solution_max"], 1, 1e-12);

    run("residua scc moved -a fb -o both.residua && residua export both.residua -o parts.csv -o x.mtx");
    EXPECT_EQ(file("parts.csv"), "vertex,component\n1,0\n2,0\n");
    EXPECT_EQ(file("x.mtx"), file("1.mtx"));
    expectRefusal("residua export moved -o g.dot", 2, "have not been found");
    expectRefusal("residua export moved --run 3 -o x.vtu", 2, "no run 3");
    expectRefusal("residua export moved", 2, "-o FILE");
    expectRefusal("residua export 1.mtx -o x.csv", 2, "not a study");
}

TEST_F(Exports, LinkALargeInputAndLocateIt) {
    scratch.write("big.mtx", matrix + std::string(std::size_t{65} << 20, '\n'));
    run("residua solve big.mtx -o s.residua && mkdir away && mv big.mtx away");
    EXPECT_LT(file("s.residua").size(), 10'000U);
    expectRefusal("residua export s.residua -o x.csv", 2, "big.mtx (65.0 MiB) is missing");
    run("residua export s.residua --locate away -o mended.residua && residua export mended.residua -o x.csv");
}

TEST_F(Exports, LeaveTheOldStudyWholeWhenSavingFails) {
    run("residua solve poisson2d:4 -o s.residua");
    const std::string before = file("s.residua");
    const Result full = shell("ulimit -f 64; residua solve poisson2d:32 -m cg -o s.residua -o small.csv");
    EXPECT_EQ(full.code, 3);
    EXPECT_NE(full.errors.find("s.residua: the disk is full"), std::string::npos) << full.errors;
    EXPECT_NE(file("small.csv"), "");
    EXPECT_EQ(run("ls -A | grep -c '^.residua'; true"), "0\n");
    EXPECT_EQ(file("s.residua"), before);

    // Stopped first, so that the draft is known to be unfinished when the kill comes.
    const std::string draft = run("residua solve poisson2d:200 -m cg -o s.residua >/dev/null & p=$!\n"
                                  "until [ -s .residua-*.residua ] || ! kill -0 $p; do :; done\n"
                                  "kill -STOP $p; ls -A | grep -c '^.residua'; kill -KILL $p; true");
    if (draft == "1\n") {
        EXPECT_EQ(file("s.residua"), before);
    }
    run("residua export s.residua -o x.csv");
}

TEST_F(Exports, RefuseBadPathsBeforeSolving) {
    const std::string endless = "timeout 50 residua solve poisson2d:900 -m jacobi ";
    for (const char* ending : {"residua", "html", "tex", "md", "vtu", "pvd", "table.csv"}) {
        expectRefusal(endless + "-o nowhere/x." + ending, 2, "folder does not exist");
        expectRefusal(endless + "-o /proc/x." + ending, 2, "cannot be written");
    }
    expectRefusal(endless + "--report x.csv", 2, ".html");
    scratch.write("x_steps", "");
    expectRefusal(endless + "-o x.pvd", 2, "x_steps");

    scratch.write("nodes.csv", "1,0,0\n2,1,0\n3,0,1\n");
    scratch.write("deck.inp", "*NODE\n*INCLUDE, INPUT=nodes.csv\n*ELEMENT, TYPE=CPS3\n1,1,2,3\n");
    run("ln nodes.csv alias.csv; residua solve deck.inp --refine 2 -o s.residua");
    for (const char* line :
         {"solve deck.inp -o nodes.csv", "scc deck.inp -o alias.csv", "export s.residua -o nodes.csv",
          "export s.residua -o ./s.residua", "solve s.residua -o s.residua"})
        expectRefusal(std::string("residua ") + line, 2, "is an input");
    EXPECT_EQ(file("nodes.csv"), "1,0,0\n2,1,0\n3,0,1\n");
}

TEST_F(Exports, SpareAStudysInputsFromAnyFolder) {
    run("mkdir p q r");
    for (const char* name : {"p/A.mtx", "q/A.mtx"})
        scratch.write(name, matrix);
    run("cd p && residua solve A.mtx -o s.residua && residua solve ../q/A.mtx -o far.residua && cp s.residua ../r");
    expectRefusal("residua export r/s.residua -o p/A.mtx", 2, "is an input");
    expectRefusal("residua solve r/s.residua --system p/A.mtx", 2, "is an input");
    run("echo >> p/A.mtx");
    expectRefusal("residua export p/s.residua -o p/A.mtx", 2, "is an input");
    expectRefusal("residua export p/far.residua -o p/A.mtx", 2, "is an input");
    EXPECT_EQ(file("p/A.mtx"), matrix + "\n");
}

TEST_F(Exports, AChangedStudyKeepsItsMethodsAndReadsWhatIsNamedAnew) {
    scratch.write("a.mtx", matrix);
    scratch.write("b.txt", "3\n0\n");
    run("residua solve a.mtx --rhs b.txt -m cg -m jacobi --tol 1e-3 -o s.residua");
    scratch.write("b.txt", "6\n0\n");
    EXPECT_NEAR(jsonOf("residua solve s.residua")["runs"][0]["solution_max"], 2, 1e-12);
    const auto anew = jsonOf("residua solve s.residua --rhs b.txt -o t.residua")["runs"];
    ASSERT_EQ(anew.size(), 2U);
    EXPECT_NEAR(anew[0]["solution_max"], 4, 1e-12);
    EXPECT_EQ(anew[1]["iterations"], 10);
    EXPECT_NEAR(jsonOf("rm b.txt; residua solve t.residua --rhs b.txt")["runs"][0]["solution_max"], 4, 1e-12);

    run("residua scc a.mtx -a fb -a tarjan -o g.residua");
    EXPECT_EQ(jsonOf("residua scc g.residua --rhs ones")["runs"].size(), 2U);
}

TEST_F(Exports, TheSolutionIsOfTheRunAndIterationAskedFor) {
    scratch.write("a.mtx", matrix);
    run("residua solve a.mtx -m cg -m jacobi -o s.residua");
    const auto last = [&](const std::string& flags) {
        return std::stod(run("residua export s.residua -o x.mtx " + flags + " && tail -1 x.mtx"));
    };
    EXPECT_DOUBLE_EQ(last(""), 1);
    EXPECT_DOUBLE_EQ(last("--iteration 0"), 0);
    EXPECT_DOUBLE_EQ(last("--run 2 --iteration 2"), 0.75); // each of Jacobi's sweeps halves the error
}

TEST_F(Exports, OutliveAClosedPipeAndAHangUp) {
    // The reader has gone before the program starts.
    run("exec 3> >(true); wait $!; residua solve poisson2d:8 -m cg --omega 1 -o 1.residua >&3 2>&3 && "
        "residua scc cycle:5 -o 2.residua >&3 && residua export 1.residua -o 1.csv && residua export 2.residua -o "
        "2.csv");
    // The system is written just before the solve begins.
    const std::string hangUp =
        " residua solve poisson2d:150 -m jacobi --max-iterations 10000 --system A.mtx -o h.residua >/dev/null & p=$!\n"
        "until [ -e A_b.mtx ] || ! kill -0 $p; do :; done; rm A_b.mtx; kill -HUP $p; wait $p";
    EXPECT_EQ(shell("env --default-signal=HUP" + hangUp).code, 130);
    run("residua export h.residua -o h.csv");
    EXPECT_LE(shell("env --ignore-signal=HUP" + hangUp).code, 1);
}

#if RESIDUA_GUI
TEST_F(Exports, RefuseHopelessFiguresBeforeSolving) {
    run("residua solve poisson2d:4 -o s.residua");
    for (const std::string line : {"residua solve poisson2d:4 ", "residua solve s.residua "}) {
        for (const char* view : {"sweep", "probe", "speed", "benchmark"})
            expectRefusal(line + "-o x.png --view " + view, 2, "in the window");
        expectRefusal(line + "--view race -o x.mp4", 2, "does not move");
        expectRefusal(line + "--size 5000x3000px -o x.mp4", 2, "4096 a side");
    }
    EXPECT_EQ(shell("residua scc cycle:5 --view component-mesh -o x.png").code, 2);
}

TEST_F(Exports, DrawComponentsOnAGridThatHasNoSystem) {
    for (const std::string grid : {"poisson2d:6", "poisson3d:4"}) {
        const Result result = shell("residua scc " + grid + " --view component-mesh -o x.svg && cat x.svg");
        if (result.errors.find("OpenGL") != std::string::npos)
            GTEST_SKIP() << result.errors;
        EXPECT_NE(result.out.find("<image"), std::string::npos) << grid << result.errors;
    }
}
#endif

TEST_F(Exports, ShowNamesAsTypedInEveryLocale) {
    scratch.write(awkward, matrix);
    // Made here, because few machines have a locale with a decimal comma installed.
    scratch.write("comma", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    const std::string german = "env -u LC_ALL -u LANG LOCPATH=$PWD LC_NUMERIC=de_DE ";
    const bool hasComma = run("localedef -c -i comma ./de_DE; " + german + "printf %.1f 1") == "1,0";
    run(german + "residua solve '" + awkward +
        "' -m jacobi --omega 0.5 --tol 1e-3 --notes '</p><img src=x>' "
        "-o r.html -o r.md -o r.tex -o r.table.tex -o r.table.csv -o r.csv");
    // Each sweep leaves three quarters of the residual.
    expectWords("r.csv", {"1,jacobi,4,0.3164062"});
    expectWords("r.table.csv", {"\n\"'" + awkward + "\",jacobi,cpu,converged,25,0.00075254"});
    expectWords("r.md", {"=1+1 &lt;script&gt; a\\_b &amp; 50%", "| Jacobi ω 0.5 | CPU | converged | 25 | 7.53·10⁻⁴ |"});
    for (const char* name : {"r.tex", "r.table.tex"})
        expectWords(name, {"=1+1 \\textless{}script\\textgreater{} a\\_b \\& 50\\%", "Jacobi $\\omega$ 0.5"});
    expectWords("r.tex", {"(1,7.50000e-01)", "(25,7.52543e-04)"});
    expectWords("r.html", {"<h1>=1+1 &lt;script&gt; a_b &amp; 50%", "&lt;/p&gt;&lt;img src=x&gt;"});
    EXPECT_EQ(file("r.html").find("<script"), std::string::npos);

    scratch.write("g.csv", "source,target\n=1+1,+5\n-3,@x\n");
    run("residua scc g.csv -o parts.csv");
    expectWords("parts.csv", {"\n'=1+1,", "\n'+5,", "\n-3,", "\n'@x,"});
    if (!hasComma)
        GTEST_SKIP() << "localedef made no locale, so only the names were tested";
}

TEST_F(Exports, LatexCompilesAloneAndInsideAPaper) {
    if (!has("pdflatex"))
        GTEST_SKIP() << "pdflatex is not installed";
    scratch.write("{$#~^\\" + awkward, matrix);
    run("residua solve *.mtx -m cg -m jacobi --omega 0.001 -o t.table.tex -o f.tex");
    scratch.write("paper.tex", "\\documentclass{article}\\usepackage{pgfplots,booktabs}\\begin{document}"
                               "\\input{f.tex}\n\n\\input{t.table.tex}\n\nThe end.\\end{document}");
    run("set -e; for f in f t.table paper; do pdflatex -halt-on-error -interaction=nonstopmode $f.tex; test -s $f.pdf; "
        "done");
}

TEST_F(Exports, VtkReadsTheFieldsAndTheSeries) {
    if (!has("vtkpython"))
        GTEST_SKIP() << "vtkpython is not on the PATH";
    scratch.write("read.py", R"(import json, sys, xml.etree.ElementTree as xml
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader
def read(path):
    reader, sizes = vtkXMLUnstructuredGridReader(), vtkCellSizeFilter()
    reader.SetFileName(path)
    sizes.SetInputConnection(reader.GetOutputPort())
    sizes.ComputeSumOn()
    sizes.Update()
    grid = sizes.GetOutput()
    u = grid.GetPointData().GetArray("solution")
    return {"components": u.GetNumberOfComponents(), "max": u.GetMaxNorm(),
            "size": sum(grid.GetFieldData().GetArray(name).GetValue(0) for name in ("Area", "Volume"))}
steps = [dict(read(step.get("file")), time=int(step.get("timestep"))) for step in xml.parse(sys.argv[2]).iter("DataSet")]
print(json.dumps({"last": read(sys.argv[1]), "steps": steps}))
)");
    const std::string box = sourcePath("tests/data/formats/meshes/box.mesh"),
                      plate = sourcePath("resources/samples/plate.msh");
    const std::tuple<std::string, int, double> cases[] = {
        {"poisson2d:7", 1, 36},
        {"poisson3d:5", 1, 64},
        {box + " --refine 2", 1, jsonOf("residua info " + box)["measure"]},
        {plate + " --physics elasticity", 3, jsonOf("residua info " + plate)["measure"]}};
    for (const auto& [input, components, size] : cases) {
        const auto solve = jsonOf("residua solve " + input + " -m cg+amg -o 'a & b.vtu' -o 'a & b.pvd'")["runs"][0];
        const auto read = nlohmann::json::parse(run("vtkpython read.py 'a & b.vtu' 'a & b.pvd'"));
        EXPECT_EQ(read["last"]["components"], components) << input;
        EXPECT_NEAR(read["last"]["size"], size, 1e-9 * size) << input;
        EXPECT_DOUBLE_EQ(read["last"]["max"], solve["solution_max"]) << input;
        EXPECT_EQ(read["steps"].size(), solve["iterations"].get<std::size_t>() + 1) << input;
        EXPECT_EQ(read["steps"].front()["max"], 0) << input;
        EXPECT_EQ(read["steps"].back()["max"], read["last"]["max"]) << input;
        EXPECT_EQ(read["steps"].back()["time"], solve["iterations"]) << input;
    }
}

TEST_F(Exports, TheReportIsWholeAndItsCommandReproducesIt) {
    const std::string line = "residua solve convdiff2d:12:1 -m qmrcgstab+ilu -m cg --tol 1e-5 --notes 'Why CG?'";
    const auto first = jsonOf(line + " -o s.residua", 1)["runs"];
    run("residua scc s.residua -a tarjan -o both.residua && residua export both.residua -o r.html");
    expectWords("r.html", {"Why CG?", "144 × 144", "not symmetric", "<td>QMRCGSTAB+ILU</td><td>converged",
                           "<td>CG</td><td>unsuitable", "tolerance 10⁻⁵", "1 strongly connected component",
                           "Hardware and versions", "Gallopoulos", "Meijerink", "R. Tarjan"});
    const std::string html = file("r.html");
    EXPECT_EQ(html.find("Vaněk"), std::string::npos);
    EXPECT_EQ(run("grep -oE '(src|href)=\"[^#]' r.html | grep -vc 'src=\"d'; true"), "0\n") << "it needs nothing else";
    EXPECT_EQ(html.find("data:image/svg+xml") != std::string::npos, RESIDUA_GUI);

    const std::size_t start = html.find("<pre>") + 5;
    const auto again = jsonOf(html.substr(start, html.find("&#10;", start) - start), 1)["runs"];
    ASSERT_EQ(again.size(), 2U);
    EXPECT_EQ(again[0]["residual"], first[0]["residual"]);
}

} // namespace
} // namespace residua::test
