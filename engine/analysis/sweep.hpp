#pragma once

#include "engine/run/run.hpp"

#include <array>

namespace residua {

/// A parameter of the solver, by its name, or the problem's size.
enum class SweepParameter { omega, damping, size };
constexpr std::array<std::string_view, 3> sweepParameterNames{"omega", "damping", "size"};

constexpr std::string_view nameOf(SweepParameter parameter) {
    return sweepParameterNames.at(static_cast<std::size_t>(parameter));
}

/// How one run of a sweep ended.
struct SweepPoint {
    double value = 0; ///< ω, the damping, or the number of unknowns
    Verdict verdict = Verdict::running;
    std::int64_t iterations = 0;
    double seconds = 0; ///< with set-up
};

struct SweepSeries {
    RunRequest request;             ///< but for the parameter
    std::vector<SweepPoint> points; ///< by ascending value
};

/// The iterations that methods take as one parameter changes.
struct Sweep {
    SweepParameter parameter = SweepParameter::omega;
    std::vector<SweepSeries> series;
};

} // namespace residua
