#pragma once

// The most memory that this process holds, by Linux's account, and the bound that loading and solving keep to.

#include "engine/run/race.hpp"

#include <malloc.h>

#include <fstream>

namespace residua::benchmark {

/// A line of /proc/self/status, in bytes.
inline double statusBytes(std::string_view key) {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);)
        if (line.starts_with(key))
            return 1024 * std::stod(line.substr(key.size()));
    throw std::runtime_error("/proc/self/status does not tell the memory in use");
}

/// Starts the peak anew, and returns the resident bytes.
inline double resetPeak() {
    malloc_trim(0);
    if (!(std::ofstream("/proc/self/clear_refs") << 5 << std::flush))
        throw std::runtime_error("the peak of the memory in use cannot be reset");
    return statusBytes("VmRSS:");
}

inline double peakBytes() {
    return statusBytes("VmHWM:");
}

inline double csrBytes(const Matrix& matrix) {
    return 12.0 * static_cast<double>(matrix.storedEntries()) + 4.0 * matrix.rows;
}

/// A way to solve, and its vectors as a textbook counts them, with x, b and a preconditioner's result.
struct CountedMethod {
    std::string method;
    int vectors;
    int edgeVectors = 0; ///< GaBP's, which have an element for each entry off the diagonal
    Precision precision = Precision::float64;
    Treatments treatments = {};
    std::vector<std::string> kernels = {};

    double vectorBytes(const Matrix& matrix) const {
        return 8.0 * vectors * matrix.rows +
               8.0 * edgeVectors * static_cast<double>(matrix.storedEntries() - matrix.rows);
    }

    /// Sets up, iterates until all its vectors are in use, and fetches the result.
    /// Returns the method that ran, or nothing if it does not suit.
    std::string solveBriefly(const Problem& problem, Device device) const {
        RunRequest request{method, device};
        request.settings.maxIterations = method.starts_with("gmres") ? 31 : 3;
        request.settings.precision = precision;
        request.settings.treatments = treatments;
        request.settings.kernels = kernels;
        const auto run = race(problem, {&request, 1}).front();
        if (run->iterations == 0 && run->outcome.verdict != Verdict::unsuitable)
            throw std::runtime_error(method + " did not start. " + run->outcome.reason);
        return run->iterations > 0 ? run->method : "";
    }
};

} // namespace residua::benchmark
