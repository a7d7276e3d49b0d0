#include "engine/io/histories/histories.hpp"

#include "engine/base/text.hpp"
#include "engine/io/file_bytes.hpp"
#include "engine/io/histories/parts.hpp"
#include "engine/io/plain_text.hpp"
#include "engine/io/unicode.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace histories {

History& Histories::add(const char* where, std::string_view name) {
    if (std::ssize(all) == mostHistories)
        source_.fail(where,
                     fmt::format("the limit is {} histories in a file; cut out those that you want", mostHistories));
    if (const std::string fault = whyNotUtf8(name); !fault.empty())
        source_.fail(where, fault);
    return all.emplace_back(std::string(name));
}

void Histories::put(std::vector<double>& values, std::int64_t iteration, double value, const char* where) {
    if (iteration + 1 < std::ssize(values))
        source_.fail(where, fmt::format("iteration {} follows iteration {}; tell the solves apart by columns "
                                        "named method, preconditioner, problem or run",
                                        iteration, values.size() - 1));
    if (value < 0)
        source_.fail(where, "a residual's norm cannot be negative; if these are logarithms, save the norms");
    held_ += std::min<std::int64_t>(iteration, mostHistoryIterations) + 1 - std::ssize(values);
    if (held_ > mostHistoryIterations)
        source_.fail(where, fmt::format("the limit is {} iterations in a file", mostHistoryIterations));
    values.resize(iteration + 1, NAN);
    values.back() = value;
}

bool mentions(std::string_view text, std::string_view words) {
    return std::ranges::any_of(split(words, ' '),
                               [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

void divideByFirst(History& history) {
    const auto first = std::ranges::find_if_not(history.residuals, [](double value) { return std::isnan(value); });
    if (first == history.residuals.end() || !std::isnormal(*first) || *first == 1)
        return;
    const double scale = *first;
    for (std::vector<double>* values : {&history.residuals, &history.trueResiduals})
        for (double& value : *values)
            value /= scale;
    history.notes.push_back(fmt::format("Its norms are divided by the first, {:.6g}.", scale));
}

} // namespace histories

std::vector<History> loadHistories(const std::string& path, TaskControl& control) {
    const FileBytes file(path, control);
    SharedBytes converted;
    const Source source = plainText({.name = path, .bytes = file.view(), .control = control, .file = path}, converted);
    const std::optional<std::size_t> depth = histories::monitorDepth(source.bytes);
    std::vector<History> all = depth ? histories::readMonitor(source, *depth) : histories::readTable(source);
    if (all.empty())
        source.fail("the file holds no residuals");
    return all;
}

void refuseHistory(const Source& source) {
    constexpr std::size_t searchedBytes = 1 << 16;
    if (source.options.columns.empty() &&
        (histories::monitorDepth(source.bytes.substr(0, searchedBytes)) || histories::isHeadedAsHistory(source)))
        source.fail(
            "this is a history of residuals, not a problem; set it beside a problem's runs with --curve NAME=FILE, "
            "or drop it on the convergence chart");
}

} // namespace residua
