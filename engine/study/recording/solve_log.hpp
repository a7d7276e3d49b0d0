#pragma once

#include "engine/study/recording/record_file.hpp"
#include "engine/study/recording/recorded_solve.hpp"

#include <functional>

namespace residua::recording {

/// What the solver says of a solve. The order is the recording's.
enum class Claim { converged, atLimit, diverged, brokeDown, failed, unsaid };

/// One solve, as a log tells of it.
struct LoggedSolve : RecordedSolve {
    std::string key; ///< the start of the names of its kept files
    double begunAt = 0, seconds = 0;
    Producer producer;
    std::string method;
    double rtol = 0, atol = 0;
    double load = 0; ///< |b|
    std::vector<double> norms;
    std::int64_t iterations = 0;

    std::optional<Claim> claim; ///< unset until it has ended
    bool isDoubtful = false;    ///< its residual is too large for its tolerance
    /// Of its last iterate, relative to b: all of it, that with each row scaled to size 1, and each field's part.
    double residual = std::numeric_limits<double>::quiet_NaN(), scaledResidual = residual;
    std::vector<std::string> fieldNames;
    std::vector<double> fieldResiduals;

    /// On the relative residual.
    double tolerance() const { return std::max(rtol, load > 0 ? atol / load : 0); }
};

/// Follows the log of one process.
class SolveLog {
public:
    SolveLog(const std::string& path, std::string token) : file_(path), token_(std::move(token)) {}

    /// Reads what has been added. Returns the place of the first solve that is new or has changed. Throws InputError.
    /// `see` gets each record of a solve too.
    std::size_t read(const std::function<void(const Record&, const RecordFile&)>& see = {});
    const std::vector<LoggedSolve>& solves() const { return solves_; }

private:
    void take(const Record& record, LoggedSolve& solve) const;

    RecordFile file_;
    std::string token_;
    std::vector<LoggedSolve> solves_;
};

/// The names of fields, which a record has line by line, each made different from the others and not empty.
std::vector<std::string> fieldNamesIn(std::string_view lines);

} // namespace residua::recording
