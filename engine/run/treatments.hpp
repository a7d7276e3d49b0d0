#pragma once

// The table of treatments, which the window, the command line and the titles of runs read.

#include "kernels/solvers/settings.hpp"

#include <array>
#include <string_view>

namespace residua {

struct TreatmentInfo {
    bool Treatments::* chosen;
    std::string_view name;  ///< its flag, without the dashes
    std::string_view title; ///< on its switch in the window
    std::string_view mark;  ///< in the title of a run
    std::string_view summary;
};

/// In the order in which they are applied.
inline constexpr std::array<TreatmentInfo, 3> treatmentTable{{
    {&Treatments::permute, "permute", "Permute large entries", "permuted",
     "Exchanges rows so that large entries lie on the diagonal"},
    {&Treatments::scale, "scale", "Scale rows and columns", "scaled",
     "Scales rows and columns so that the largest entry of each is near 1"},
    {&Treatments::reorder, "reorder", "Reorder by RCM", "RCM",
     "Renumbers the unknowns by reverse Cuthill-McKee, for a narrow band"},
}};

/// What follows a method's title, such as " (permuted, scaled)"; nothing if there is no treatment.
inline std::string titleSuffix(const Treatments& treatments) {
    std::string marks;
    for (const TreatmentInfo& treatment : treatmentTable)
        if (treatments.*treatment.chosen)
            marks.append(marks.empty() ? " (" : ", ").append(treatment.mark);
    return marks.empty() ? marks : marks + ")";
}

/// Such as " --permute --scale".
inline std::string flagsOf(const Treatments& treatments) {
    std::string flags;
    for (const TreatmentInfo& treatment : treatmentTable)
        if (treatments.*treatment.chosen)
            flags.append(" --").append(treatment.name);
    return flags;
}

} // namespace residua
