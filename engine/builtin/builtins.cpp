#include "engine/builtin/builtins.hpp"

#include "engine/base/input_error.hpp"
#include "engine/builtin/graphs.hpp"
#include "engine/builtin/systems.hpp"
#include "kernels/base/did_you_mean.hpp"
#include "kernels/exec/backend.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <limits>
#include <ranges>

namespace residua {
namespace {

constexpr BuiltinInfo table[] = {
    {"poisson2d", "N", "poisson2d:128", "Poisson's equation on an N × N grid", makePoisson2d},
    {"poisson3d", "N", "poisson3d:48", "Poisson's equation on an N × N × N grid", makePoisson3d},
    {"laplace2d", "N", "laplace2d:128", "Laplace's equation on an N × N grid, its top side held at 1", makeLaplace2d},
    {"convdiff2d", "N:P", "convdiff2d:64:1", "Diffusion and upwind flow of cell Péclet number P", makeConvDiff2d},
    {"dense", "N", "dense:1000", "A dense, diagonally dominant system", makeDense},
    {"rmat", "SCALE", "rmat:16", "A graph like a social network: 2^SCALE vertices, 16 edges each", makeRmat},
    {"random", "N:DEGREE", "random:1000:1.5", "A graph of N vertices and N × DEGREE random edges", makeRandomGraph},
    {"grid", "N", "grid:32", "An N × N grid whose edges each point a random way", makeGridGraph},
    {"chain", "N:K", "chain:4:6", "An acyclic N × N grid of cycles of K vertices", makeChain},
    {"path", "N", "path:12", "A path of N vertices", makePath},
    {"cycle", "N", "cycle:12", "A cycle of N vertices", makeCycle},
};

std::vector<std::string_view> splitAtColons(std::string_view text) {
    std::vector<std::string_view> parts;
    for (const auto part : std::views::split(text, ':'))
        parts.emplace_back(part.begin(), part.end());
    return parts;
}

double parseArgument(const std::string& source, std::string_view parameter, std::string_view text) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool mayBeFraction = parameter == "P" || parameter == "DEGREE";
    const bool inRange = mayBeFraction ? value >= 0 : value >= 1 && value == std::floor(value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value) || !inRange)
        throw InputError(source, fmt::format("{} must be {}, not '{}'", parameter,
                                             mayBeFraction ? "a number from 0 up" : "a whole number from 1 up", text));
    return value;
}

/// A name with a dot or a slash is taken for a file's.
void refuseIfMistyped(const std::string& source) {
    const std::string name = source.substr(0, source.find(':'));
    if (name.find_first_of("./") != std::string::npos)
        return;
    const std::string guess = didYouMean(name, table, &BuiltinInfo::name);
    if (!guess.empty() || name != source)
        throw InputError(source, fmt::format("no such file or built-in problem.{} The built-in ones are {}.", guess,
                                             fmt::join(table | std::views::transform(&BuiltinInfo::name), ", ")));
}

} // namespace

std::span<const BuiltinInfo> builtins() {
    return table;
}

std::optional<BuiltinCall> parseBuiltin(const std::string& source) {
    const auto words = splitAtColons(source);
    const auto* row = words.empty() ? std::end(table) : std::ranges::find(table, words[0], &BuiltinInfo::name);
    std::error_code absent;
    if ((row == std::end(table) || words.size() == 1) && std::filesystem::exists(source, absent))
        return std::nullopt;
    if (row == std::end(table)) {
        refuseIfMistyped(source);
        return std::nullopt;
    }

    const auto parameters = splitAtColons(row->parameters);
    if (words.size() != parameters.size() + 1)
        throw InputError(source, fmt::format("write {}:{}, as in {}", row->name, row->parameters, row->example));
    std::vector<double> arguments;
    arguments.reserve(parameters.size());
    for (std::size_t k = 0; k < parameters.size(); ++k)
        arguments.push_back(parseArgument(source, parameters[k], words[k + 1]));
    return BuiltinCall{row, std::move(arguments)};
}

std::optional<Input> makeBuiltin(const std::string& source, TaskControl& control) {
    const std::optional<BuiltinCall> call = parseBuiltin(source);
    if (!call)
        return std::nullopt;
    Input input = call->row->make(call->arguments, control);
    input.source = input.name = source;
    return input;
}

} // namespace residua
