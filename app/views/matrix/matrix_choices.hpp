#pragma once

#include "app/session/view_settings.hpp"
#include "app/views/matrix/matrix_transform.hpp"

namespace residua {

/// The matrix view's settings.
namespace matrix_setting {
constexpr std::string_view prefix = "matrix.";
inline const ChoiceSetting<MatrixOrder> order{"matrix.order", {"natural", "rcm", "colour", "block-triangular"}};
constexpr SwitchSetting byDensity{"matrix.colour", false, "density", "magnitude"};
extern const CustomSetting<std::optional<MatrixCamera>> camera; ///< unset for the whole matrix
extern const CustomSetting<std::optional<std::size_t>> finding; ///< an index into Problem::findings
} // namespace matrix_setting

/// In the order of MatrixOrder.
constexpr std::array matrixOrderTitles{"Natural order", "RCM order", "Colour order", "Block-triangular order"};

/// The matrix view's settings, read from a study and checked against its problem.
struct MatrixChoices {
    explicit MatrixChoices(const Study& study);

    MatrixOrder order;
    bool byDensity;
    std::optional<MatrixCamera> camera;
    const Finding* finding = nullptr; ///< whose rows are marked
};

} // namespace residua
