#pragma once

// A study as the Python package reads it.

#include "engine/study/study.hpp"

#include <nlohmann/json_fwd.hpp>

namespace residua::python {

/// All but the arrays of each system and its runs.
nlohmann::json summaryOf(const Study& study);

struct ArrayView {
    const void* data = nullptr;
    std::size_t count = 0;
    std::shared_ptr<const void> owner = {}; ///< set if the study does not hold the data
};

/// One of a system's arrays, or of its `run`'s. `index` picks a frame. It is empty if there is none of that name.
ArrayView arrayOf(const StudySystem& system, std::string_view name, std::size_t run, std::size_t index);

} // namespace residua::python
