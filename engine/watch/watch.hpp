#pragma once

#include "engine/study/recording/recording.hpp"
#include "engine/watch/program.hpp"

#include <future>

namespace residua {

struct WatchRequest {
    std::vector<std::string> command;
    std::string study = {}; ///< the file to write; empty for a free name after the program's
    ProblemSetup setup = {};
    std::size_t budget = 2'000'000'000; ///< bytes of kept systems and frames
    std::int64_t frameStride = 0;       ///< 0 for iterations 1, 2, 4, 8, …
    bool appliesShells = false;         ///< whether the recorder may call the program's own operators
};

struct WatchResult {
    int exitCode = 0;    ///< the program's
    Study study;         ///< its problem is null if nothing was recorded
    std::string trouble; ///< in sentences, why no study was written; empty if it was
};

/// Runs a program with the recorder, follows its recording, and makes a study file of that once it has ended.
class Watch {
public:
    /// Throws InputError if the study cannot be written.
    explicit Watch(WatchRequest request);

    /// Starts the program, and the threads that follow it. Throws InputError or DiskFull.
    void start();

    const std::string& program() const { return program_; }
    const std::string& studyPath() const { return request_.study; }
    Recording& recording() { return recording_; }
    /// After start(). It is ready once the program has ended and its study is written.
    const std::shared_future<WatchResult>& result() const { return result_; }

private:
    WatchResult follow(Program& program);

    std::string program_;
    WatchRequest request_;
    std::string folder_;
    Environment environment_;
    Recording recording_;
    std::shared_future<WatchResult> result_; ///< the last member, since its thread uses the others
};

} // namespace residua
