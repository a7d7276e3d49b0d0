#pragma once

// A recording is the folder that engine/recorder/residua.h writes. docs/recording.md describes it.

#include "engine/study/study.hpp"
#include "kernels/base/task_control.hpp"

#include <set>

namespace residua {

constexpr std::string_view recordingExtension = ".recording";

/// Whether it is a folder with that ending.
bool isRecording(const std::string& path);

/// The names of a folder's files that have an ending, without it.
std::set<std::string> stemsIn(const std::string& folder, std::string_view ending);

/// Makes a study of a recording, also while that grows. One thread may read the logs, another the kept solves, and any
/// may ask for the results. The readers throw InputError for damage.
class Recording {
public:
    /// `program` names the study's problems. `setup` says more of their unknowns, such as a mesh.
    Recording(std::string folder, std::string program, ProblemSetup setup);
    ~Recording();

    /// Takes in what the logs have gained. That is quick.
    void readLogs();
    /// Takes in the systems and the frames of those solves that are kept, and lets go of those that no longer are.
    /// Throws Cancelled.
    void readKept(TaskControl& control);
    /// Reads the last of the logs: nothing more will be written.
    void end();

    /// The systems that are new or have changed since the last call, by their places in the study.
    std::map<std::size_t, StudySystem> takeChanges();
    /// Its problem is null if there is no solve.
    Study study() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

/// Reads a whole one. Throws InputError, also if it has no solve, and Cancelled.
Study readRecording(const std::string& folder, const ProblemSetup& setup, TaskControl& control);

} // namespace residua
