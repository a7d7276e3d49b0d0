#include "app/views/matrix/matrix_choices.hpp"

#include "app/render/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

/// The numbers in a text that are finite and not negative.
std::vector<double> numbersIn(const std::string& text) {
    std::vector<double> numbers;
    for (const QString& word : QString::fromStdString(text).split(' ')) {
        bool isNumber = false;
        if (const double number = word.toDouble(&isNumber); isNumber && number >= 0 && std::isfinite(number))
            numbers.push_back(number);
    }
    return numbers;
}

std::optional<MatrixCamera> cameraOf(const std::string& text) {
    const std::vector<double> numbers = numbersIn(text);
    return numbers.size() == 3 ? std::optional(MatrixCamera{{numbers[0], numbers[1]}, numbers[2]}) : std::nullopt;
}

std::string cameraText(const std::optional<MatrixCamera>& camera) {
    return camera ? fmt::format("{} {} {}", std::max(0.0, camera->centre.x()), std::max(0.0, camera->centre.y()),
                                camera->span)
                  : "";
}

std::optional<std::size_t> findingIndexOf(const std::string& text) {
    const std::vector<double> numbers = numbersIn(text);
    const bool isIndex = numbers.size() == 1 && numbers[0] < std::numeric_limits<Index>::max();
    return isIndex ? std::optional(static_cast<std::size_t>(numbers[0])) : std::nullopt;
}

std::string findingIndexText(const std::optional<std::size_t>& index) {
    return index ? std::to_string(*index) : "";
}

} // namespace

namespace matrix_setting {
const CustomSetting<std::optional<MatrixCamera>> camera{"matrix.camera", cameraOf, cameraText};
const CustomSetting<std::optional<std::size_t>> finding{"matrix.finding", findingIndexOf, findingIndexText};
} // namespace matrix_setting

MatrixChoices::MatrixChoices(const Study& study)
    : order(viewSetting(study, matrix_setting::order)), byDensity(viewSetting(study, matrix_setting::byDensity)),
      camera(viewSetting(study, matrix_setting::camera)) {
    if (const auto index = viewSetting(study, matrix_setting::finding);
        index && *index < study.problem->findings.size())
        finding = &study.problem->findings[*index];
}

} // namespace residua
