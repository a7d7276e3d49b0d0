#pragma once

#include "engine/model/problem.hpp"
#include "engine/run/run.hpp"

#include <cmath>

namespace residua {

/// Adds each field's part of the residual at the run's present iteration to Run::fields.
inline void addFieldResiduals(Run& run, const Problem& problem, const std::vector<double>& residual) {
    const std::vector<std::uint8_t>& fieldOf = problem.system->fieldOf;
    if (fieldOf.empty())
        return;
    std::vector<double> squares(problem.dofs.fields.size());
    for (std::size_t row = 0; row < residual.size(); ++row)
        if (fieldOf[row] < squares.size())
            squares[fieldOf[row]] += residual[row] * residual[row];
    run.fields.resize(squares.size());
    for (std::size_t k = 0; k < squares.size(); ++k) {
        auto& [name, history] = run.fields[k];
        name = problem.dofs.fields[k].name;
        if (!history.empty() && history.back().iteration == run.iterations)
            history.pop_back();
        history.push_back({run.iterations, std::sqrt(squares[k])});
    }
}

} // namespace residua
