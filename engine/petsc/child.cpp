#include "engine/petsc/child.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "kernels/base/stopwatch.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

namespace residua::petsc {

std::vector<std::string> wordsOf(std::string_view line) {
    std::vector<std::string> words;
    bool isInWord = false;
    char quote = 0;
    for (const char c : line) {
        if (quote == 0 && isSpace(c)) {
            isInWord = false;
            continue;
        }
        if (!std::exchange(isInWord, true))
            words.emplace_back();
        if (quote == 0 ? c == '"' || c == '\'' : c == quote)
            quote = quote == 0 ? c : '\0';
        else
            words.back() += c;
    }
    if (quote != 0)
        throw InputError(excerpt(line), "a quote is not closed");
    return words;
}

std::string findProgram(const std::string& name, const Environment& environment) {
    const auto isProgram = [](const std::filesystem::path& path) {
        std::error_code absent;
        return std::filesystem::is_regular_file(path, absent) && access(path.c_str(), X_OK) == 0;
    };
    if (name.find('/') != std::string::npos)
        return isProgram(name) ? name : "";
    if (const auto path = environment.find("PATH"); path != environment.end())
        for (const std::filesystem::path folder : split(path->second, ':'))
            if (isProgram(folder / name))
                return folder / name;
    return {};
}

Child::Child(std::vector<std::string> command, const Environment& environment, const std::string& stem) {
    const std::string program = findProgram(command.front(), environment), out = stem + ".out", err = stem + ".err";
    if (program.empty())
        throw InputError("There is no program " + excerpt(baseName(command.front())) + ".");
    std::vector<std::string> settings = settingsOf(environment);
    const std::vector<char*> arguments = pointersTo(command), variables = pointersTo(settings);
    const pid_t parent = getpid();
    process_ = fork(); // posix_spawn() cannot ask for a signal at the parent's death
    if (process_ < 0)
        throw InputError(std::string("No process can be started: ") + std::strerror(errno) + ".");
    if (process_ > 0)
        return;
    setsid();
    for (const int signal : {SIGTERM, SIGPIPE, SIGXFSZ})
        std::signal(signal, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(creat(out.c_str(), 0600), STDOUT_FILENO);
    dup2(creat(err.c_str(), 0600), STDERR_FILENO);
    if (getppid() == parent)
        execve(program.c_str(), arguments.data(), variables.data());
    _exit(127);
}

std::optional<int> Child::poll() {
    siginfo_t ending{};
    if (exitCode_ || (waitid(P_PID, process_, &ending, WEXITED | WNOHANG | WNOWAIT) == 0 && ending.si_pid == 0))
        return exitCode_;
    kill(-process_, SIGKILL); // what it has left behind; until it is reaped, nothing else can have its number
    waitpid(process_, nullptr, 0);
    return exitCode_ = ending.si_status + (ending.si_code == CLD_EXITED ? 0 : 128);
}

std::optional<int> Child::wait(double seconds) {
    for (const Stopwatch watch; !poll() && watch.seconds() < seconds;)
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    return exitCode_;
}

void Child::terminate() {
    constexpr double patience = 3; // for a launcher to end the ranks on other nodes
    for (const int signal : {SIGTERM, SIGKILL}) {
        if (poll())
            return;
        kill(process_, signal);
        wait(patience);
    }
}

LifeSign::LifeSign(const std::string& path) : file_(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)) {
    flock(file_, LOCK_EX | LOCK_NB);
}

LifeSign::~LifeSign() {
    close(file_);
}

} // namespace residua::petsc
