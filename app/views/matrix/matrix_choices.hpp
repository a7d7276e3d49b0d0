#pragma once

#include "app/views/matrix/matrix_transform.hpp"
#include "engine/study/study.hpp"

namespace residua {

struct NamedChoice {
    std::string_view name; ///< in the study's view settings
    const char* title;
};

/// In the order of MatrixOrder.
inline constexpr std::array<NamedChoice, 4> matrixOrders{{{"natural", "Natural order"},
                                                          {"rcm", "RCM order"},
                                                          {"colour", "Colour order"},
                                                          {"block-triangular", "Block-triangular order"}}};
inline constexpr std::array<NamedChoice, 2> matrixColourings{{{"magnitude", "Magnitude"}, {"density", "Density"}}};

/// How a study's matrix is looked at.
struct MatrixChoices {
    static constexpr const char *orderSetting = "matrix.order", *colourSetting = "matrix.colour",
                                *cameraSetting = "matrix.camera", *findingSetting = "matrix.finding";

    explicit MatrixChoices(const Study& study);

    MatrixOrder order;
    bool byDensity;
    std::optional<MatrixCamera> camera;
    const Finding* finding = nullptr; ///< whose rows are marked; the setting is its place among the problem's
};

/// For the setting; empty for the whole matrix.
std::string cameraText(const std::optional<MatrixCamera>& camera);

} // namespace residua
