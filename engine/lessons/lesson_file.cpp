#include "engine/lessons/lesson_file.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/builtin/builtins.hpp"
#include "engine/io/file_bytes.hpp"
#include "engine/io/plain_text.hpp"
#include "engine/io/unicode.hpp"
#include "engine/lessons/question.hpp"
#include "kernels/base/did_you_mean.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <sstream>

namespace residua {
namespace {

namespace fs = std::filesystem;

/// A "key: value" line with the indented lines that follow it.
struct Entry {
    std::int64_t line;
    std::string key, value;
};

std::vector<Entry> entriesOf(const std::string& path) {
    constexpr std::uintmax_t mostBytes = 1 << 22;
    std::error_code failure;
    const std::uintmax_t bytes = fs::file_size(path, failure);
    if (failure)
        throw InputError(path, "cannot be read: " + failure.message());
    if (bytes > mostBytes)
        throw InputError(path, "a lesson's file may have 4 MiB at most");

    TaskControl control;
    const FileBytes saved(path, control);
    SharedBytes storage;
    std::istringstream file{std::string(plainText({path, saved.view(), control}, storage).bytes)};
    std::vector<Entry> entries;
    std::int64_t number = 0;
    bool afterGap = false;
    for (std::string line; std::getline(file, line);) {
        ++number;
        const std::string_view content = trim(line);
        if (line.starts_with('#'))
            continue;
        if (const std::string fault = whyNotUtf8(content); !fault.empty())
            throw InputError(path, number, fault);
        if (content.empty()) {
            afterGap = true;
            continue;
        }
        if (isBlank(line.front()) && !entries.empty()) {
            std::string& value = entries.back().value;
            value.append(value.empty() ? "" : afterGap ? "\n" : " ").append(content);
        } else if (const std::size_t colon = content.find(':'); colon != std::string_view::npos) {
            entries.push_back(
                {number, lowercase(trim(content.substr(0, colon))), std::string(trim(content.substr(colon + 1)))});
        } else {
            throw InputError(path, number, "a line must start with a key and a colon, or be indented to go on");
        }
        afterGap = false;
    }
    return entries;
}

/// From words such as omega=1.5 and name="two words".
ExhibitSettings settingsOf(const std::string& text) {
    ExhibitSettings settings;
    std::istringstream words(text);
    for (std::string name, value; std::getline(words >> std::ws, name, '='); value.clear()) {
        if (words.eof() || name.empty() || std::ranges::any_of(name, isSpace))
            throw InputError(excerpt(name) + " is not a setting, such as omega=1.5");
        if (!isSpace(static_cast<char>(words.peek())))
            words >> std::quoted(value);
        settings.set(name, value);
    }
    return settings;
}

Claim claimOf(std::string_view text) {
    const std::size_t close = text.find('"', 1);
    const std::size_t colon = text.find(": ", close);
    const auto misshapen = [] { return InputError(R"(a claim reads "its words" [when SETTINGS]: CONDITION)"); };
    if (!text.starts_with('"') || colon == std::string_view::npos)
        throw misshapen();
    constexpr std::string_view when = "when ";
    const std::string_view between = trim(text.substr(close + 1, colon - close - 1));
    if (!between.empty() && !between.starts_with(when))
        throw misshapen();
    return {std::string(text.substr(1, close - 1)), std::string(trim(text.substr(colon + 1))),
            between.empty() ? ExhibitSettings() : settingsOf(std::string(between.substr(when.size())))};
}

void take(const Entry& entry, LessonStep& step) {
    if (entry.key == "text")
        step.text = entry.value;
    else if (entry.key == "try")
        step.tryThis = entry.value;
    else if (entry.key == "notice")
        step.notice = entry.value;
    else if (entry.key == "ask")
        step.question.text = entry.value;
    else if (entry.key == "choice")
        step.question.choices += (step.question.choices.empty() ? "" : "\n") + entry.value;
    else if (entry.key == "answer")
        step.question.answer = entry.value;
    else if (entry.key == "exhibit")
        step.exhibit = entry.value;
    else if (entry.key == "set")
        for (const auto& [name, value] : settingsOf(entry.value).values)
            step.settings.set(name, value);
    else if (entry.key == "claim")
        step.claims.push_back(claimOf(entry.value));
    else if (entry.key == "controls")
        for (std::istringstream names(entry.value); (names >> std::ws).good();)
            names >> step.controls.emplace_back();
    else
        throw InputError(
            fmt::format("a step has text, ask, choice, answer, try, notice, exhibit, set, controls and claim, not {}",
                        excerpt(entry.key)));
}

void take(const Entry& entry, Lesson& lesson) {
    if (entry.key == "step")
        lesson.steps.push_back({.title = entry.value});
    else if (!lesson.steps.empty())
        take(entry, lesson.steps.back());
    else if (entry.key == "lesson")
        lesson.title = entry.value;
    else if (entry.key == "summary")
        lesson.summary = entry.value;
    else if (entry.key == "problem")
        lesson.problem = entry.value;
    else if (entry.key == "cover")
        lesson.cover = static_cast<std::size_t>(toInteger(entry.value).value_or(0) - 1);
    else
        throw InputError(fmt::format("before its steps a lesson has lesson, summary, problem and cover, not {}",
                                     excerpt(entry.key)));
}

} // namespace

bool isLessonFile(const std::string& path) {
    return lowercase(path).ends_with(lessonExtension);
}

Lesson readLesson(const std::string& path) {
    Lesson lesson{.name = validUtf8(fs::path(path).stem().string())};
    if (const std::size_t dash = lesson.name.find('-'); dash != std::string::npos && isDigit(lesson.name.front()))
        lesson.name.erase(0, dash + 1);
    for (const Entry& entry : entriesOf(path)) {
        try {
            take(entry, lesson);
        } catch (const InputError& error) {
            throw InputError(path, entry.line, error.what());
        }
    }
    if (lesson.title.empty() || lesson.steps.empty())
        throw InputError(path, "a lesson needs a line \"lesson: TITLE\" and at least one \"step: TITLE\"");
    if (lesson.cover >= lesson.steps.size())
        throw InputError(path, "the cover must be the number of a step");
    if (std::ranges::none_of(builtins(), [&](const BuiltinInfo& builtin) {
            return lesson.problem.starts_with(std::string(builtin.name) + ':');
        }))
        throw InputError(path, "the problem must be a built-in one, such as poisson2d:16");
    for (const LessonStep& step : lesson.steps) {
        if (step.exhibit.empty())
            throw InputError(path, fmt::format("the step {} names no exhibit", excerpt(step.title)));
        if (const std::string fault = faultOf(step.question); !fault.empty())
            throw InputError(path, fmt::format("in the step {}: {}", excerpt(step.title), fault));
    }
    return lesson;
}

std::string lessonsFolder() {
    return fs::weakly_canonical(fs::read_symlink("/proc/self/exe").parent_path() / "../share/residua/lessons");
}

std::vector<Lesson> builtInLessons() {
    std::error_code failure;
    std::vector<std::string> paths;
    for (const fs::directory_entry& entry : fs::directory_iterator(lessonsFolder(), failure))
        if (isLessonFile(entry.path()))
            paths.push_back(entry.path());
    if (failure)
        throw InputError(lessonsFolder(), "the lessons cannot be read: " + failure.message());
    std::ranges::sort(paths);
    std::vector<Lesson> lessons(paths.size());
    std::ranges::transform(paths, lessons.begin(), readLesson);
    return lessons;
}

Lesson lessonNamed(const std::string& name) {
    if (isLessonFile(name))
        return readLesson(name);
    const std::vector<Lesson> lessons = builtInLessons();
    if (const auto found = std::ranges::find(lessons, lowercase(name), &Lesson::name); found != lessons.end())
        return *found;
    throw InputError(fmt::format("There is no lesson {}.{} residua lessons lists them.", excerpt(name),
                                 didYouMean(name, lessons, &Lesson::name)));
}

} // namespace residua
