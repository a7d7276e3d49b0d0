#include "engine/lessons/own_run.hpp"

#include "engine/study/recording/recorded_solve.hpp"
#include "engine/study/study_file.hpp"

#include <fmt/format.h>
#include <zlib-ng.h>

namespace residua {

std::string signatureOf(const LinearSystem& system) {
    std::uint32_t checksum = 0;
    std::vector<float> numbers;
    for (Index row = 0; row < system.matrix->rows; ++row) {
        numbers.assign(1, static_cast<float>(system.rhs[row]) + 0.0F); // which makes a negative zero plain
        system.matrix->forEachInRow(row, [&](Index column, double value) {
            if (value != 0) // a script may keep or drop the stored zeros
                numbers.insert(numbers.end(), {static_cast<float>(column), static_cast<float>(value)});
        });
        checksum = zng_crc32_z(checksum, reinterpret_cast<const std::uint8_t*>(numbers.data()),
                               numbers.size() * sizeof(float));
    }
    return fmt::format("{}x{:08x}", system.matrix->rows, checksum);
}

OwnRun readOwnRun(const std::string& path, TaskControl& control) {
    const Study study = readStudy(path, {}, control).study;
    if (!study.recorded || isHistoryOnly(study) || study.lesson)
        return {};
    return {study.runs.front(), signatureOf(*study.problem->system)};
}

} // namespace residua
