#include "engine/study/recording/solve_log.hpp"

#include "engine/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua::recording {

std::vector<std::string> fieldNamesIn(std::string_view lines) {
    std::vector<std::string> names;
    for (const std::string_view line : split(lines, '\n')) {
        std::string name = line.empty() || isDigit(line.front()) ? "field" : validUtf8(line);
        if (name == "field" || std::ranges::count(names, name) > 0)
            name += fmt::format(" {}", names.size());
        names.push_back(std::move(name));
    }
    return names;
}

void SolveLog::take(const Record& record, LoggedSolve& solve) const {
    constexpr double mostIterations = 0x1p28;
    const auto number = [&](std::size_t index) {
        file_.require(index < record.numbers.size(), "a record is too short");
        return record.numbers[index];
    };
    const std::string& name = record.name;
    if (name == "iteration") { // a method may report only every few iterations
        solve.iterations = file_.whole(record, 0, mostIterations);
        solve.norms.resize(solve.iterations + 1, solve.norms.empty() ? number(1) : solve.norms.back());
        solve.norms.back() = number(1);
    } else if (name == "solve") {
        solve.key = fmt::format("{}-{}", token_, file_.whole(record, 0));
        solve.begunAt = std::fmax(number(1), 0);
        solve.step = file_.whole(record, 2);
        solve.newton = file_.whole(record, 3);
    } else if (name == "producer" || name == "method" || name == "prefix" || name == "norm" || name == "reason") {
        (name == "producer" ? solve.producer.name
         : name == "method" ? solve.method
         : name == "prefix" ? solve.prefix
         : name == "norm"   ? solve.producer.norm
                            : solve.producer.reason) = validUtf8(record.text);
    } else if (name == "tolerances") {
        solve.rtol = std::fmax(number(0), 0);
        solve.atol = std::fmax(number(1), 0);
    } else if (name == "size") {
        solve.unknowns = file_.whole(record, 0);
        solve.producer.ranks = static_cast<int>(file_.whole(record, 1, 0x1p24));
        solve.load = std::sqrt(number(2));
    } else if (name == "names") {
        solve.fieldNames = fieldNamesIn(record.text);
    } else if (name == "squares") {
        const double scale = solve.load == 0 ? 1 : solve.load;
        solve.residual = std::sqrt(number(0)) / scale;
        solve.scaledResidual = number(2) == 0 ? solve.residual : std::sqrt(number(1) / number(2));
        for (std::size_t k = 3; k < record.numbers.size() && k - 3 < solve.fieldNames.size(); ++k)
            solve.fieldResiduals.push_back(std::sqrt(number(k)) / scale);
    } else if (name == "end") {
        solve.iterations = std::max(solve.iterations, file_.whole(record, 0, mostIterations));
        solve.claim = static_cast<Claim>(file_.whole(record, 1, static_cast<double>(Claim::unsaid)));
        solve.seconds = std::fmax(number(2), 0);
        solve.isDoubtful = number(3) != 0;
    }
}

std::size_t SolveLog::read(const std::function<void(const Record&, const RecordFile&)>& see) {
    std::size_t firstChanged = solves_.size();
    while (const auto record = file_.next()) {
        if (record->name == "solve")
            solves_.emplace_back().producer.name = "a program";
        if (solves_.empty())
            continue;
        firstChanged = std::min(firstChanged, solves_.size() - 1);
        take(*record, solves_.back());
        if (see)
            see(*record, file_);
    }
    return firstChanged;
}

} // namespace residua::recording
