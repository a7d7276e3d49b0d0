#pragma once

// The names of a matrix's rows and columns, by which a vector's values find their places.

#include "engine/model/input.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

/// Either is empty if the table has none, or only numbers them.
struct Labels {
    std::vector<std::string> rows, columns;
};

/// They stay with the input's matrix for as long as that lives.
void attachLabels(Input& input, Labels labels);
const Labels& labelsOf(const Input& input);

/// As loadVector, but values that have these labels come in their order.
std::vector<double> loadVectorInOrder(const std::string& path, const std::vector<std::string>& labels,
                                      TaskControl& control, std::vector<std::string>* notes);

} // namespace residua
