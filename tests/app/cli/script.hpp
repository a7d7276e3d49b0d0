#pragma once

#include "tests/support/files.hpp"

#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include <filesystem>

namespace residua::test {

/// Runs the real program, as a script would.
class Script : public testing::Test {
protected:
    struct Result {
        int code;
        std::string out, errors;
    };

    /// Runs a shell line in the scratch folder, with the program on the PATH and no display.
    Result shell(const std::string& line) const {
        const std::string programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
        const std::string script =
            scratch.write("script", "unset DISPLAY WAYLAND_DISPLAY\nPATH='" + programs + "':$PATH\ncd '" +
                                        scratch.path("") + "'\n(" + line + ") >stdout 2>stderr\n");
        // NOLINTNEXTLINE(bugprone-command-processor): the shell is what is being tested through
        const int status = std::system(("bash '" + script + "'").c_str());
        return {WEXITSTATUS(status), readFile(scratch.path("stdout")), readFile(scratch.path("stderr"))};
    }
    nlohmann::json jsonOf(const std::string& line, int code = 0) const {
        const Result result = shell(line + " --json");
        EXPECT_EQ(result.code, code) << line << "\n" << result.errors;
        return nlohmann::json::parse(result.out);
    }
    void expectRefusal(const std::string& line, int code, const std::string& words) const {
        const Result result = shell(line);
        EXPECT_EQ(result.code, code) << line;
        EXPECT_EQ(result.out, "") << line;
        EXPECT_NE(result.errors.find(words), std::string::npos) << line << "\n" << result.errors;
    }

    std::string file(const std::string& name) const { return readFile(scratch.path(name)); }

    ScratchFolder scratch;
};

} // namespace residua::test
