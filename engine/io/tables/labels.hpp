#pragma once

// The names of a matrix's rows and columns, by which a vector's values find their places.

#include "engine/model/input.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

inline const MatrixLabels& labelsOf(const Input& input) {
    return input.labels;
}

/// As loadVector, but values that have these labels come in their order.
std::vector<double> loadVectorInOrder(const std::string& path, const std::vector<std::string>& labels,
                                      TaskControl& control, std::vector<std::string>* notes);

} // namespace residua
