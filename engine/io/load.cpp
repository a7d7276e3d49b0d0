#include "engine/io/load.hpp"

#include "engine/builtin/builtins.hpp"
#include "engine/io/file_bytes.hpp"
#include "engine/io/formats.hpp"
#include "engine/io/matrices/entries.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/text.hpp"
#include "engine/model/input_error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace residua {
namespace {

using Reader = Input (*)(const Source&);

/// What the caller has settled about a file.
struct Request {
    std::optional<InputKind> wanted;
    Reader forced = nullptr;
    Reader forTables = readAnyTable;
};

std::string_view baseName(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::optional<InputKind> kindNamed(std::string_view name) {
    for (const InputKind kind : {InputKind::matrix, InputKind::mesh, InputKind::graph})
        if (name == kindName(kind))
            return kind;
    return std::nullopt;
}

Request requestFor(const LoadOptions& options) {
    const std::string as = lowercase(options.as);
    if (as.empty())
        return {options.preferred};
    if (const auto kind = kindNamed(as))
        return {kind};
    std::string names = "matrix, mesh, graph";
    for (const FormatInfo& format : formats()) {
        if (format.name == as)
            return {format.kind, format.read};
        names += fmt::format(", {}", format.name);
    }
    throw InputError(fmt::format("--as {} is neither a kind nor a format; use one of {}.", excerpt(options.as), names));
}

/// By the content, else by an ending that only one format has. Null if neither tells.
const FormatInfo* identify(std::string_view name, std::string_view bytes) {
    for (const FormatInfo& format : formats())
        if (format.recognises != nullptr && format.recognises(bytes))
            return &format;
    const std::string lower = lowercase(name);
    const auto hasEnding = [&](const FormatInfo& format) {
        return std::ranges::any_of(format.extensions, [&](std::string_view ending) { return lower.ends_with(ending); });
    };
    return std::ranges::count_if(formats(), hasEnding) == 1 ? &*std::ranges::find_if(formats(), hasEnding) : nullptr;
}

Input readContent(const std::string& name, std::string_view bytes, const Request& request, Monitor& monitor) {
    std::string converted;
    const Source source{name, plainText(name, bytes, converted), monitor, request.wanted};
    if (trim(source.bytes).empty())
        source.fail("the file is empty");
    monitor.report("Reading", 0);
    if (request.forced != nullptr)
        return request.forced(source);
    const FormatInfo* format = identify(name, source.bytes);
    return format != nullptr ? format->read(source) : request.forTables(source);
}

Input readFile(const std::string& path, const Request& request, Monitor& monitor) {
    const FileBytes file(path, monitor);
    return readContent(path, file.view(), request, monitor);
}

Input graphOfMatrix(const std::string& source, const Input& input) {
    const Matrix& matrix = *input.matrix;
    if (!matrix.isSquare())
        throw InputError(source,
                         fmt::format("a {} × {} matrix is not square, so it is no graph", matrix.rows, matrix.cols));
    requireRoom(static_cast<double>(matrix.storedEntries()), 8.0 * static_cast<double>(matrix.storedEntries()));
    Graph graph;
    graph.firstNumber = 1;
    for (Index row = 0; row < matrix.rows; ++row) {
        matrix.forEachInRow(row, [&](Index column, double) { graph.adjacency.targets.push_back(column); });
        graph.adjacency.start.push_back(graph.adjacency.edges());
    }
    Input converted;
    converted.graph = std::make_shared<const Graph>(std::move(graph));
    converted.notes = input.notes;
    return converted;
}

} // namespace

std::shared_ptr<const Input> loadInput(const std::string& source, const LoadOptions& options, Monitor& monitor) {
    const auto started = std::chrono::steady_clock::now();
    const Request request = requestFor(options);
    std::optional<Input> builtin = makeBuiltin(source, monitor);
    Input input = builtin ? std::move(*builtin) : readFile(source, request, monitor);

    if (const auto kind = kindNamed(lowercase(options.as)); kind && input.kind() != kind) {
        if (kind != InputKind::graph || !input.matrix)
            throw InputError(source, fmt::format("this is a {}, not a {}", kindName(input.kind()), kindName(*kind)));
        input = graphOfMatrix(source, input);
    }
    input.source = source;
    input.name = validUtf8(baseName(source));
    input.loadSeconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
    return std::make_shared<const Input>(std::move(input));
}

std::vector<double> loadVector(const std::string& path, Monitor& monitor) {
    Input input = readFile(path, {InputKind::matrix, nullptr, readDenseText}, monitor);
    if (!input.rhs.empty())
        return std::move(input.rhs);
    if (!input.matrix)
        throw InputError(path, fmt::format("this is a {}, not a vector", kindName(input.kind())));
    const Matrix& matrix = *input.matrix;
    if (matrix.rows != 1 && matrix.cols != 1)
        throw InputError(path, fmt::format("a vector is one column or one row of numbers, but this file has {} and {}",
                                           counted(matrix.rows, "row"), counted(matrix.cols, "column")));
    return matrix.cols == 1 ? firstColumn(matrix) : firstRow(matrix);
}

} // namespace residua
