#pragma once

#include "app/lessons/exhibit.hpp"
#include "app/ui/wording.hpp"
#include "kernels/solvers/methods.hpp"

namespace residua {

inline Control preconditionerControl() {
    Control::Choice choice{{{"none", "None"}}};
    for (const PreconditionerInfo& info : preconditioners())
        choice.options.emplace_back(info.name, toQt(info.title));
    return {"preconditioner", "Preconditioner", "A cheap stand-in for the matrix, solved with in each iteration",
            choice};
}

/// That control's setting as the engine names it: empty for none.
inline std::string preconditionerIn(const ExhibitSettings& settings) {
    return settings.text("preconditioner") == "none" ? "" : settings.text("preconditioner");
}

} // namespace residua
