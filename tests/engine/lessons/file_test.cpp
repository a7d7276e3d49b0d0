#include "engine/lessons/lesson_file.hpp"
#include "engine/lessons/numerics/model_problem.hpp"
#include "engine/lessons/own_run.hpp"
#include "engine/lessons/question.hpp"
#include "engine/run/race.hpp"
#include "engine/study/study_file.hpp"
#include "tests/support/files.hpp"

#include <algorithm>
#include <sstream>

namespace residua::test {
namespace {

TEST(LessonFile, IsReadAlikeHoweverItWasSaved) {
    const ScratchFolder folder;
    const Lesson clean = readLesson(folder.write("07-week-3.lesson", R"(lesson: Week 3
step: First
exhibit: some
set: a=1.5 b="two words" c=
controls: b a
text: One line
  goes on: here.

  Another paragraph.
claim: "goes on: here" when a=2: a > base_a
)"));
    EXPECT_EQ(clean.name, "week-3");
    const LessonStep expected{.title = "First",
                              .text = "One line goes on: here.\nAnother paragraph.",
                              .exhibit = "some",
                              .settings = {{{"a", "1.5"}, {"b", "two words"}, {"c", ""}}},
                              .controls = {"b", "a"},
                              .claims = {{"goes on: here", "a > base_a", {{{"a", "2"}}}}}};
    EXPECT_TRUE(clean.steps == std::vector{expected});
    EXPECT_TRUE(clean == readLesson(folder.write(
                             "week-3.LESSON", "\xEF\xBB\xBF# Mine\r\n\r\nLesson : Week 3\r\nSTEP: First \r\n"
                                              "exhibit: some\r\nset: a=1.5\r\nset: c= b=\"two words\"\r\n"
                                              "controls: b\ta\r\ntext:\r\n\tOne line\r\n goes on: here.\r\n \r\n"
                                              " Another paragraph.\r\nclaim: \"goes on: here\" when a=2: a > base_a")));
}

TEST(LessonFile, MayEndItsLinesWithReturnsOrBeUtf16) {
    const ScratchFolder folder;
    std::string text = "lesson: A\nstep: B\nexhibit: c\ntext: One\n\n two\n";
    const Lesson clean = readLesson(folder.write("a.lesson", text));
    std::string wide = "\xFF\xFE";
    for (const char letter : text)
        wide += {letter, '\0'};
    std::ranges::replace(text, '\n', '\r');
    for (const std::string& saved : {text, wide})
        EXPECT_TRUE(readLesson(folder.write("a.lesson", saved)) == clean);
}

TEST(LessonFile, NamesTheLineAndTheCauseOfAFault) {
    const ScratchFolder folder;
    const std::string start = "lesson: A\nstep: B\nexhibit: c\n";
    for (const auto& [content, message] : std::vector<std::pair<std::string, std::string>>{
             {start + "txet: x", ":4: a step has text"},
             {start + "# f\xfcr mich\ntext: gr\xfcn", ":5: \"text: gr\\xfcn\" is not UTF-8"},
             {start + "loose words", ":4: a line must start with a key"},
             {start + "set: omega 1.5", "is not a setting"},
             {start + "claim: a > 1", ":4: a claim reads"},
             {start + "step: D", "names no exhibit"},
             {start + "answer: 3", "no question is asked"},
             {start + "ask: Why?\nanswer: soon", "must be a number or a placeholder"},
             {start + "ask: Why?\nchoice: So\nanswer: A", "from 2 to 6 choices"},
             {start + "ask: Why?\nchoice: So\nchoice: No\nanswer: C", "from A to B"},
             {"cover: 2\n" + start, "the cover must be"},
             {"problem: mesh.msh\n" + start, "must be a built-in"},
             {"", "a lesson needs"}}) {
        try {
            readLesson(folder.write("bad.lesson", content));
            ADD_FAILURE() << content;
        } catch (const InputError& error) {
            EXPECT_NE(std::string(error.what()).find(message), std::string::npos) << error.what();
        }
    }
}

TEST(LessonFile, TakesAQuestionAndPredictionsAsPeopleTypeThem) {
    const ScratchFolder folder;
    const Question question =
        readLesson(folder.write("a.lesson", "lesson: A\nstep: B\nexhibit: c\nask: Which?\nchoice: One\n  more\nchoice: "
                                            "Other\nanswer: b\n"))
            .steps[0]
            .question;
    EXPECT_EQ(choicesOf(question), (std::vector<std::string>{"One more", "Other"}));
    EXPECT_EQ(rightChoice(question), 1U);
    for (const auto& [typed, number] :
         {std::pair(" 12 ", 12.0), {"0,5", 0.5}, {"0,125", 0.125}, {"1,200", 1200}, {"1e-3", 1e-3}, {"50 %", 0.5}})
        EXPECT_EQ(typedNumber(typed), number) << typed;
    for (const char* typed : {"", "%", "nan", "ten", "1,2,3"})
        EXPECT_FALSE(typedNumber(typed)) << typed;
    EXPECT_EQ(markOf(0.333, 1.0 / 3), Mark::right);
    EXPECT_EQ(markOf(19, 20), Mark::close);
    EXPECT_EQ(markOf(17, 20), Mark::wrong);
}

TEST(LessonFile, EachStepsProblemIsSavedOnceWithItsRuns) {
    const ScratchFolder folder;
    Study study = withSetup(studyOf("poisson2d:6", {}), {});
    LessonStep step;
    step.question = {"How many?", "", "4"};
    step.view = "solve";
    step.system = std::make_shared<const StudySystem>(study);
    study.lesson = std::make_shared<const Lesson>(Lesson{.steps = {step, step}});
    const RunRequest request{"cg", Device::cpu(), {}};
    study.runs = race(*study.problem, {&request, 1}); // after the steps were made
    const std::vector<double> history = study.runs[0]->history;

    study = withSetup(study, {.fixedCells = {"2:3,2:3=1"}});
    Lesson lesson = *study.lesson;
    lesson.steps.push_back({.view = "solve", .system = std::make_shared<const StudySystem>(study)});
    study.lesson = std::make_shared<const Lesson>(lesson);
    std::ostringstream bytes;
    writeStudy(study, bytes, folder.path("week.residua"));
    const Study read = readStudy(folder.write("week.residua", bytes.str())).study;

    const std::vector<LessonStep>& steps = read.lesson->steps;
    EXPECT_TRUE(read.earlier.empty() && read.later.empty());
    EXPECT_TRUE(steps[0].question == step.question);
    EXPECT_EQ(steps[0].system, steps[1].system);
    EXPECT_TRUE(steps[0].system->problem->setup.fixedCells.empty());
    ASSERT_EQ(steps[0].system->runs.size(), 1U);
    EXPECT_EQ(steps[0].system->runs[0]->history, history);
    EXPECT_EQ(steps[2].system->problem, read.problem);
}

TEST(OwnRun, KnowsItsSystemWithOrWithoutStoredZeros) {
    const auto signature = [](const std::vector<Matrix::Entry>& entries, double load = 1) {
        return signatureOf(*systemOf(entries, {1, load}));
    };
    const std::string plain = signature({{0, 0, 2}, {1, 1, 3}});
    EXPECT_EQ(signature({{0, 0, 2}, {0, 1, -0.0}, {1, 0, 0}, {1, 1, 3}}), plain);
    EXPECT_NE(signature({{0, 0, 2}, {0, 1, 1e-6}, {1, 1, 3}}), plain);
    EXPECT_NE(signature({{0, 0, 2}, {1, 1, 3}}, 2), plain);
}

/// The file was written by version 1 of the format and stays for good. If this fails, mend the reader.
TEST(LessonFile, AStudyWithStepsOfTheFirstVersionOpensWhole) {
    const Study study = readStudy(sourcePath("tests/data/studies/v1-lesson.residua")).study;
    ASSERT_NE(study.lesson, nullptr);
    EXPECT_EQ(study.lesson->title, "Week 3");
    ASSERT_EQ(study.lesson->steps.size(), 2U);
    const LessonStep &exhibit = study.lesson->steps[0], &view = study.lesson->steps[1];
    EXPECT_EQ(exhibit.text, "Take $\\omega = \\value{omega}$.");
    EXPECT_EQ(exhibit.tryThis, "Drag it.");
    EXPECT_EQ(exhibit.notice, "It matters.");
    EXPECT_EQ(exhibit.settings.number("omega"), 1.5);
    EXPECT_EQ(exhibit.controls, std::vector<std::string>{"omega"});
    EXPECT_EQ(view.view, "solve");
    EXPECT_EQ(view.viewState.selection.iteration, 0);
    EXPECT_EQ(view.viewState.settings.at("page"), "field");
}

} // namespace
} // namespace residua::test
