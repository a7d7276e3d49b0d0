#include "app/views/matrix/matrix_choices.hpp"

#include "app/render/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

std::size_t chosen(const Study& study, const char* setting, std::span<const NamedChoice> choices) {
    const auto found = std::ranges::find(choices, viewSetting(study, setting), &NamedChoice::name);
    return found != choices.end() ? found - choices.begin() : 0;
}

/// Those that are finite and not negative.
std::vector<double> numbersIn(const Study& study, const char* setting) {
    std::vector<double> numbers;
    for (const QString& word : QString::fromStdString(viewSetting(study, setting)).split(' ')) {
        bool isNumber = false;
        if (const double number = word.toDouble(&isNumber); isNumber && number >= 0 && std::isfinite(number))
            numbers.push_back(number);
    }
    return numbers;
}

} // namespace

MatrixChoices::MatrixChoices(const Study& study)
    : order(static_cast<MatrixOrder>(chosen(study, orderSetting, matrixOrders))),
      byDensity(chosen(study, colourSetting, matrixColourings) == 1) {
    if (const auto numbers = numbersIn(study, cameraSetting); numbers.size() == 3)
        camera = {{numbers[0], numbers[1]}, numbers[2]};
    if (const auto numbers = numbersIn(study, findingSetting);
        numbers.size() == 1 && numbers[0] < static_cast<double>(study.problem->findings.size()))
        finding = &study.problem->findings[static_cast<std::size_t>(numbers[0])];
}

std::string cameraText(const std::optional<MatrixCamera>& camera) {
    return camera ? fmt::format("{} {} {}", std::max(0.0, camera->centre.x()), std::max(0.0, camera->centre.y()),
                                camera->span)
                  : "";
}

} // namespace residua
