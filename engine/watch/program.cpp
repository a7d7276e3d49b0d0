#include "engine/watch/program.hpp"

#include "engine/base/input_error.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

namespace residua {
namespace {

constexpr std::array passedSignals{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
std::atomic<pid_t> childProcess = 0;

void passOn(int signal, siginfo_t* info, void* /*context*/) {
    if (childProcess == 0) {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    } else if (info->si_code != SI_KERNEL) { // what the terminal sends, the child has had too
        kill(childProcess, signal);
    }
}

} // namespace

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts)
        pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> settingsOf(const Environment& environment) {
    std::vector<std::string> settings;
    settings.reserve(environment.size());
    for (const auto& [name, value] : environment)
        settings.emplace_back(name).append("=").append(value);
    return settings;
}

Environment usersEnvironment() {
    Environment environment;
    for (char** entry = environ; *entry != nullptr; ++entry)
        if (const char* sign = std::strchr(*entry, '='))
            environment.emplace(std::string(*entry, sign - *entry), sign + 1);
    if (const auto users = environment.extract("RESIDUA_USERS_FONTCONFIG_FILE"); users && users.mapped().empty())
        environment.erase("FONTCONFIG_FILE");
    else if (users)
        environment["FONTCONFIG_FILE"] = users.mapped();
    return environment;
}

Program::Program(std::vector<std::string> command, const Environment& environment) {
    std::vector<std::string> settings = settingsOf(environment);
    posix_spawnattr_t attributes;
    sigset_t ignoredHere;
    sigemptyset(&ignoredHere);
    sigaddset(&ignoredHere, SIGXFSZ);
    sigaddset(&ignoredHere, SIGPIPE);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignoredHere);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    pid_t started = 0;
    const int error = posix_spawnp(&started, command.front().c_str(), nullptr, &attributes, pointersTo(command).data(),
                                   pointersTo(settings).data());
    posix_spawnattr_destroy(&attributes);
    if (error != 0)
        throw InputError(command.front(), std::string("it cannot be started: ") + std::strerror(error));
    childProcess = started;
    for (const int signal : passedSignals) {
        struct sigaction action{};
        if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) // as under nohup
            continue;
        action.sa_sigaction = passOn;
        action.sa_flags = SA_SIGINFO | SA_RESTART;
        sigaction(signal, &action, nullptr);
    }
}

std::optional<int> Program::poll() {
    if (int status = 0; !exitCode_ && waitpid(childProcess, &status, WNOHANG) != 0) {
        childProcess = 0;
        exitCode_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    }
    return exitCode_;
}

} // namespace residua
