#include "engine/io/load.hpp"

#include "engine/builtin/builtins.hpp"
#include "engine/components/decomposition.hpp"
#include "engine/io/archives/archive.hpp"
#include "engine/io/file_bytes.hpp"
#include "engine/io/formats.hpp"
#include "engine/io/graphs/graph_builder.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/matrices/entries.hpp"
#include "engine/io/plain_text.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/tables/table.hpp"
#include "engine/io/text.hpp"
#include "engine/model/input_error.hpp"
#include "kernels/exec/did_you_mean.hpp"
#include "kernels/exec/stopwatch.hpp"

#include <fmt/ranges.h>

namespace residua {
namespace {

using Reader = Input (*)(const Source&);

/// What the caller has settled about a file.
struct Request {
    std::optional<InputKind> wanted;
    Reader forced = nullptr;
    Reader forTables = readAnyTable;
    std::string member = {}; ///< of an archive
};

const Request vectorRequest{InputKind::matrix, nullptr, readDenseText};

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
    std::vector<std::string> names{"matrix", "mesh", "graph"};
    for (const FormatInfo& format : formats()) {
        if (format.name == as)
            return {format.kind, format.read};
        names.emplace_back(format.name);
    }
    if (as.find_first_of("./") != std::string::npos)
        return {options.preferred, nullptr, readAnyTable, options.as};
    throw InputError(fmt::format("--as {} is neither a kind nor a format.{} Use one of {}.", excerpt(options.as),
                                 didYouMean(as, names), fmt::join(names, ", ")));
}

Input readContent(const Source& raw, const Request& request, int depth);

Input readArchive(const Source& source, const Request& request, int depth) {
    if (depth == limits::fileNesting)
        source.fail(fmt::format("the limit is {} archives within one another", limits::fileNesting));
    const std::vector<Member> members = unpack(source);
    if (isSparseNpz(members))
        return sparseMatrixOf(source, members);
    const auto read = [&](const Member& member, const Request& how) {
        const std::string name = isOnlyCompressed(members) ? source.name : source.name + "/" + member.name;
        return readContent(source.derived(name, *member.content), how, depth + 1);
    };
    const Member& chosen = chooseMember(source, members, request.member);
    Input input = read(chosen, request);
    if (const Member* rhs = findRhs(members, chosen); rhs != nullptr && input.matrix && input.rhs.empty()) {
        const Input columns = read(*rhs, vectorRequest);
        if (!columns.matrix || columns.matrix->rows != input.matrix->rows)
            source.fail(fmt::format("the right-hand side {} does not have the matrix's {} rows", excerpt(rhs->name),
                                    input.matrix->rows));
        attachRhs(input, firstColumn(*columns.matrix), columns.matrix->cols);
        input.notes.push_back(fmt::format("The right-hand side is {}.", rhs->name));
    }
    return input;
}

Input readContent(const Source& raw, const Request& request, int depth) {
    raw.monitor.report("Reading", 0);
    if (isArchive(raw.bytes))
        return readArchive(raw, request, depth);
    if (depth == 0 && !request.member.empty())
        raw.fail(fmt::format("--as {} is neither a kind nor a format, and this file is no archive",
                             excerpt(request.member)));
    SharedBytes converted;
    Source source = plainText(raw, converted);
    source.wanted = request.wanted;
    const FormatInfo* format = request.forced == nullptr ? identifyFormat(source.name, source.bytes) : nullptr;
    const Reader read = request.forced != nullptr ? request.forced
                        : format != nullptr       ? format->read
                                                  : request.forTables;
    const bool holdsEdges = read == readEdgeList || (read == readAnyTable && source.wanted == InputKind::graph);
    if (trim(source.bytes).empty() && !holdsEdges)
        source.fail("the file is empty");
    try {
        return read(source);
    } catch (const NoRows&) {
        if (!holdsEdges)
            throw;
        return GraphBuilder(source).finish();
    }
}

Input readFile(const std::string& path, const Request& request, Monitor& monitor) {
    const FileBytes file(path, monitor);
    return readContent({path, file.view(), monitor, request.wanted, file.isOnDisk(), file.content()->isMapped()},
                       request, 0);
}

Input graphOfMatrix(const std::string& source, const Input& input) {
    const Matrix& matrix = *input.matrix;
    if (!matrix.isSquare())
        throw InputError(source,
                         fmt::format("a {} × {} matrix is not square, so it is no graph", matrix.rows, matrix.cols));
    requireRoom(static_cast<double>(matrix.storedEntries()), 8.0 * static_cast<double>(matrix.storedEntries()));
    Input converted;
    converted.graph = std::make_shared<const Graph>(graphOf(matrix));
    converted.notes = input.notes;
    return converted;
}

} // namespace

std::shared_ptr<const Input> loadInput(const std::string& source, const LoadOptions& options, Monitor& monitor) {
    const Stopwatch watch;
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
    input.loadSeconds = watch.seconds();
    return std::make_shared<const Input>(std::move(input));
}

std::vector<double> loadVector(const std::string& path, Monitor& monitor) {
    Input input = readFile(path, vectorRequest, monitor);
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
