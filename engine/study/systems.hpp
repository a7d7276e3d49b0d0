#pragma once

// A study as its list of systems.

#include "engine/study/study.hpp"

namespace residua {

inline std::size_t systemCount(const Study& study) {
    return study.earlier.size() + 1 + study.later.size();
}
inline std::size_t selectedSystem(const Study& study) {
    return study.earlier.size();
}

/// In order. They last until the study changes.
std::vector<const StudySystem*> systemsOf(const Study& study);
StudySystem& systemAt(Study& study, std::size_t index);
/// Its name, or else such as "System 2", for the system at `index` from 0.
std::string systemTitle(const StudySystem& system, std::size_t index);

/// Adds one after the last, and leaves the selection where it is. A study with no problem yet gets its first.
void addSystem(Study& study, StudySystem system);
/// Makes the study stand for another of its systems, at the newest iteration.
void selectSystem(Study& study, std::size_t index);

/// Moves all the systems out, for setSystems() to put back. Work on many goes through these two.
std::vector<StudySystem> takeSystems(Study& study);
void setSystems(Study& study, std::vector<StudySystem> systems, std::size_t selected);

/// One for each right-hand side of a problem. They share its input, its matrix and its mesh.
std::vector<StudySystem> systemsFor(const std::shared_ptr<const Problem>& problem,
                                    const std::shared_ptr<const Origin>& origin);

} // namespace residua
