#include "engine/lessons/lesson_file.hpp"
#include "tests/app/cli/script.hpp"

namespace residua::test {
namespace {

using LessonsCommand = Script;

TEST_F(LessonsCommand, ListsCopiesAndRefuses) {
    const nlohmann::json lessons = jsonOf("residua lessons")["lessons"];
    ASSERT_EQ(lessons.size(), 16U);
    EXPECT_EQ(lessons[3]["name"], "best-omega");
    EXPECT_NE(shell("residua lessons").out.find(lessons[3]["title"].get<std::string>()), std::string::npos);
    ASSERT_EQ(shell("residua lessons best-omega -o copy.residua").code, 0);
    EXPECT_EQ(jsonOf("residua lessons copy.residua")["lessons"][0], lessons[3]);
    ASSERT_EQ(shell("residua solve copy.residua --rhs ones -m cg -o solved.residua").code, 0);
    EXPECT_EQ(jsonOf("residua lessons solved.residua")["lessons"][0], lessons[3]);

    expectRefusal("residua lessons best-omeg", 2, "Did you mean 'best-omega'?");
    expectRefusal("residua lessons -o all.pdf", 2, "Name the lesson");
    expectRefusal("residua lessons best-omega -o notes.docx", 2, "handout (.pdf)");
    expectRefusal("residua lessons best-omega", RESIDUA_GUI ? 3 : 2, RESIDUA_GUI ? "no display" : "no window");
    expectRefusal("residua solve poisson2d:4 -o plain.residua >log; residua lessons plain.residua", 2, "has no lesson");
}

TEST_F(LessonsCommand, WritesAHandoutWithNoDisplay) {
    if (RESIDUA_GUI == 0) {
        expectRefusal("residua lessons best-omega -o handout.pdf", 2, "draws no handouts");
        return;
    }
    if (shell("command -v pdftotext").code != 0)
        GTEST_SKIP() << "pdftotext is not installed";
    const std::string text = shell("residua lessons best-omega -o handout.pdf && pdftotext handout.pdf -").out;
    for (const LessonStep& step : lessonNamed("best-omega").steps)
        EXPECT_NE(text.find(step.title), std::string::npos) << step.title;
    EXPECT_EQ(text.find_first_of("${\\"), std::string::npos) << text;

    const Result own = shell("residua lessons '" + sourcePath("tests/data/studies/v1-lesson.residua") +
                             "' -o own.pdf && pdftotext own.pdf - | tr -d ' '");
    for (const char* words : {"Week3", "Takeω=1.5.", "Dragit.", "Figure2."})
        EXPECT_NE(own.out.find(words), std::string::npos) << words << own.out << own.errors;
}

TEST_F(LessonsCommand, WritesAHandoutWithAndWithoutAnswers) {
    expectRefusal("residua lessons gmres --no-answers -o copy.residua", 2, "--no-answers is for handouts");
    if (RESIDUA_GUI == 0 || shell("command -v pdftotext").code != 0)
        GTEST_SKIP() << "it needs the window's build and pdftotext";
    const auto textWith = [&](const std::string& flag) {
        return shell("residua lessons gmres -o h.pdf " + flag + " && pdftotext -layout h.pdf - | tr -d ' \\n'").out;
    };
    const std::string whole = textWith(""), blank = textWith("--no-answers");
    for (const char* words : {"(B)Abouttwiceasmany", "Whatistherelativeresidualafter19steps?", "Figure2."})
        for (const std::string& text : {whole, blank})
            EXPECT_NE(text.find(words), std::string::npos) << words << text;
    for (const char* words : {"Answer(C)Overthreetimesasmany.", "Ashortcycleends", "Figure3."}) {
        EXPECT_NE(whole.find(words), std::string::npos) << words << whole;
        EXPECT_EQ(blank.find(words), std::string::npos) << words;
    }
}

TEST_F(LessonsCommand, NamesASlipInALessonFile) {
    if (RESIDUA_GUI == 0)
        GTEST_SKIP() << "only a build with the window knows the exhibits";
    for (const auto& [line, message] :
         {std::pair("exhibit: sor", R"(step 1: This version of Residua has no exhibit "sor". It has one-sweep,)"),
          {"set: omgea=1.7", R"(has no setting "omgea". It has n, omega, sweep, view.)"},
          {"set: omega=1,7", R"(omega must be a number from 0.5 to 1.99, not "1,7")"},
          {"set: omega=2.5", R"(omega must be a number from 0.5 to 1.99, not "2.5")"},
          {"set: view=rates", R"(view must be one of iterates, rate, counts, eigenvalues, not "rates")"},
          {"controls: omega, n", R"(has no control "omega,". It has omega,)"}})
        expectRefusal(std::string(R"(printf 'lesson: L\nstep: S\nexhibit: over-relaxation\n%s' ')") + line +
                          "' >slip.lesson; residua lessons slip.lesson -o slip.pdf",
                      2, message);
}

} // namespace
} // namespace residua::test
