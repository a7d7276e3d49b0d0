#pragma once

#include "kernels/solvers/settings.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace residua {

enum class Severity { note, warning, error };

constexpr std::string_view severityName(Severity severity) {
    return severity == Severity::note ? "note" : severity == Severity::warning ? "warning" : "error";
}

/// A run that puts a finding's remedy into practice.
struct RemedyRun {
    std::string label; ///< for a button, such as "Scale and solve"
    std::string method;
    Treatments treatments = {};
    int degree = 0; ///< of the elements, if the problem is to be made again with others
};

/// Something about a problem that the user should know before solving it.
struct Finding {
    std::string code; ///< such as "zero-diagonal"
    Severity severity = Severity::note;
    std::string message;
    std::string remedy;
    std::vector<std::int64_t> where;      ///< rows or nodes, in the file's own numbering
    std::vector<std::int32_t> rows = {};  ///< the place in the matrix, from zero
    std::vector<std::int32_t> nodes = {}; ///< the place on the mesh, from zero
    std::vector<RemedyRun> runs = {};
    std::vector<double> nullVector = {}; ///< of a singular matrix, one value for each unknown; may be empty
};

} // namespace residua
