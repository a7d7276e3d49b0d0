#pragma once

#include "kernels/solvers/reason.hpp"

#include <array>
#include <stdexcept>
#include <string_view>

namespace residua {

/// `failed` is a fault of the device or a lack of memory, not of the method.
enum class Verdict {
    running,
    converged,
    atPrecision,
    diverged,
    stagnated,
    breakdown,
    limit,
    cancelled,
    unsuitable,
    failed,
    notChecked ///< another program takes its answer for right, and there was no means to check it
};

constexpr std::string_view verdictName(Verdict verdict) {
    constexpr std::array<std::string_view, 11> names{"running",    "converged", "at-precision", "diverged",
                                                     "stagnated",  "breakdown", "limit",        "cancelled",
                                                     "unsuitable", "failed",    "not-checked"};
    return names.at(static_cast<std::size_t>(verdict));
}

constexpr bool isSuccess(Verdict verdict) {
    return verdict == Verdict::converged || verdict == Verdict::atPrecision;
}

/// How a solve ended, and why.
struct Ending {
    Verdict verdict = Verdict::running;
    Remark why;
};

/// Thrown during set-up by a method or preconditioner that cannot apply to the system.
class Unsuitable : public std::runtime_error {
public:
    explicit Unsuitable(Remark remark)
        : std::runtime_error("The method does not suit this system."), why(std::move(remark)) {}
    Remark why;
};

} // namespace residua
