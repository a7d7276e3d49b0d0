#pragma once

#include "engine/watch/program.hpp"

#include <filesystem>

namespace residua::petsc {

/// The words of a line, of which quotes may join several. Nothing is expanded. Throws InputError for an open quote.
std::vector<std::string> wordsOf(std::string_view line);

/// Where a program lies, by the environment's PATH unless its name has a slash. Empty if there is none.
std::string findProgram(const std::string& name, const Environment& environment);

/// A process in a session of its own, away from the terminal. Neither it nor its children outlive this object, or the
/// thread that made it.
class Child {
public:
    /// Starts it with no shell, with its output in STEM.out and STEM.err. Throws InputError if there is no such
    /// program.
    Child(std::vector<std::string> command, const Environment& environment, const std::string& stem);
    ~Child() { terminate(); }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    /// Once it has ended, its exit code as a shell gives it.
    std::optional<int> poll();
    /// Polls for at most so long.
    std::optional<int> wait(double seconds);
    /// Asks it to end, and kills it if it does not.
    void terminate();

private:
    int process_ = 0;
    std::optional<int> exitCode_;
};

/// A new file that is locked for as long as this object and its process last, so that others can tell when they end.
class LifeSign {
public:
    explicit LifeSign(const std::string& path);
    ~LifeSign();
    LifeSign(const LifeSign&) = delete;
    LifeSign& operator=(const LifeSign&) = delete;

private:
    int file_;
};

} // namespace residua::petsc
