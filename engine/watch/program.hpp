#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace residua {

using Environment = std::map<std::string, std::string>;

/// This process's, without what Residua's own launcher has set.
Environment usersEnvironment();

/// As NAME=VALUE.
std::vector<std::string> settingsOf(const Environment& environment);
/// For exec(): it ends with a null.
std::vector<char*> pointersTo(std::vector<std::string>& texts);

/// A child process on this one's terminal. While it runs, a signal that would end this process goes to it instead.
/// There is one at a time.
class Program {
public:
    /// Starts it with no shell. Throws InputError.
    Program(std::vector<std::string> command, const Environment& environment);

    /// Once it has ended, its exit code as a shell gives it.
    std::optional<int> poll();

private:
    std::optional<int> exitCode_;
};

} // namespace residua
