#include "engine/io/load.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/room.hpp"
#include "engine/base/text.hpp"
#include "engine/builtin/builtins.hpp"
#include "engine/components/decomposition.hpp"
#include "engine/io/archives/archive.hpp"
#include "engine/io/file_bytes.hpp"
#include "engine/io/formats.hpp"
#include "engine/io/graphs/graph_builder.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/matrices/entries.hpp"
#include "engine/io/matrices/petsc.hpp"
#include "engine/io/outside_files.hpp"
#include "engine/io/plain_text.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/tables/table.hpp"
#include "engine/io/unclear_text.hpp"
#include "engine/io/unicode.hpp"
#include "kernels/base/did_you_mean.hpp"
#include "kernels/base/stopwatch.hpp"
#include "kernels/sparse/real_equivalent.hpp"

#include <fmt/ranges.h>

namespace residua {
namespace {

/// What the caller has settled about a file.
struct Request {
    std::optional<InputKind> wanted;
    Reader forced = nullptr;
    Reader forTables = readAnyTable;
    std::string member = {}; ///< of an archive
    VectorUse use = {};
};

Request vectorRequest(const VectorUse& use) {
    return {.wanted = InputKind::matrix, .forTables = readVectorText, .use = use};
}

std::optional<InputKind> kindNamed(std::string_view name) {
    for (const InputKind kind : {InputKind::matrix, InputKind::mesh, InputKind::graph})
        if (name == kindName(kind))
            return kind;
    return std::nullopt;
}

Request requestFor(const LoadOptions& options) {
    if (namesMember(options.as))
        return {options.preferred, nullptr, readAnyTable, options.as};
    const std::string as = lowercase(options.as);
    if (as.empty())
        return {options.preferred, nullptr, readAnyTable, options.member};
    if (const auto kind = kindNamed(as))
        return {kind, nullptr, readAnyTable, options.member};
    std::vector<std::string> names{"matrix", "mesh", "graph"};
    for (const FormatInfo& format : formats()) {
        if (format.name == as)
            return {format.kind, format.read, readAnyTable, options.member};
        names.emplace_back(format.name);
    }
    throw InputError(fmt::format("--as {} is neither a kind nor a format.{} Use one of {}.", excerpt(options.as),
                                 didYouMean(as, names), fmt::join(names, ", ")));
}

/// What the input's options say of a vector that goes with it. Columns and a header are each file's own, and the
/// encoding is that of text which is not Unicode.
LoadOptions vectorOptions(const LoadOptions& ofInput, std::string_view name, std::string_view bytes) {
    if (identifyFormat(name, bytes) != nullptr)
        return {};
    const bool isUnicode = ofInput.encoding.empty() || (isUtf8(bytes) && bytes.find('\0') == std::string_view::npos);
    return {.comments = ofInput.comments, .encoding = isUnicode ? "" : ofInput.encoding};
}

Input readContent(const Source& raw, const Request& request, int depth);

Input readArchive(const Source& source, const Request& request, int depth) {
    if (depth == limits::fileNesting)
        source.fail(fmt::format("the limit is {} archives within one another", limits::fileNesting));
    std::vector<Member> members = unpackInPlace(source);
    const bool hasSheets = isWorkbook(members);
    if (hasSheets && !source.options.encoding.empty() && request.forTables != readVectorText)
        source.fail("--encoding applies to text, and this file is a workbook");
    if (hasSheets)
        members = sheetsOf(source, members);
    if (isSparseNpz(members))
        return sparseMatrixOf(source, members);
    const auto read = [&](const Member& member, const Request& how) {
        const std::string name = isOnlyCompressed(members) ? source.name : source.name + "/" + member.name;
        return readContent(source.derived(name, *member.content), how, depth + 1);
    };
    const Member& chosen = chooseMember(source, members, request.member);
    Input input = read(chosen, request);
    if (hasSheets && members.size() > 1)
        input.notes.push_back(fmt::format("Of the workbook's {} sheets, {} is read.", members.size(), chosen.name));
    if (const Member* rhs = findRhs(members, chosen); rhs != nullptr && input.matrix && input.rhs.empty()) {
        const Input columns = read(*rhs, vectorRequest({input.labels.rows, input.matrix->isComplex}));
        const Index rows = input.matrix->rows / partsOf(*input.matrix);
        if (!columns.matrix || columns.matrix->rows / partsOf(*columns.matrix) != rows)
            source.fail(
                fmt::format("the right-hand side {} does not have the matrix's {} rows", excerpt(rhs->name), rows));
        attachRhs(input, *columns.matrix, columns.matrix->cols / partsOf(*columns.matrix), source.control);
        input.notes.push_back(fmt::format("The right-hand side is {}.", rhs->name));
        for (const std::string& note : columns.notes)
            input.notes.push_back(rhs->name + ": " + note);
    }
    return input;
}

[[noreturn]] void refuseTableOptions(const std::string& name) {
    throw InputError(name, "--columns, --header and --comments apply to a table of text, and this is none");
}

bool hasTableOptions(const LoadOptions& options) {
    return !options.columns.empty() || options.header || options.comments;
}

Reader readerOf(const Source& source, const Request& request) {
    if (request.forced != nullptr)
        return request.forced;
    const FormatInfo* format = identifyFormat(source.name, source.bytes);
    if (format != nullptr && format->read == readPetsc && request.use.isComplex)
        return readPetscBesideComplex;
    if (format == nullptr)
        refuseUnreadFormat(source);
    return format != nullptr ? format->read : request.forTables;
}

Input readWith(Reader read, const Source& source) {
    const bool holdsEdges = read == readEdgeList || read == readAdjacencyList ||
                            (read == readAnyTable && source.wanted == InputKind::graph);
    if (trim(source.bytes).empty() && !holdsEdges)
        source.fail("the file is empty");
    if (!readsTables(read) && hasTableOptions(source.options))
        refuseTableOptions(source.name);
    if (read == readXmlVtk)
        checkVtkPieces(source);
    try {
        FileSupply* supply = FileSupply::current();
        return supply != nullptr ? supply->interpret(source, read) : read(source);
    } catch (const NoRows&) {
        if (!holdsEdges)
            throw;
        return GraphBuilder(source).finish();
    }
}

Input readContent(const Source& raw, const Request& request, int depth) {
    raw.control.report("Reading", 0);
    if (isArchive(raw.bytes))
        return readArchive(raw, request, depth);
    if (depth == 0 && !request.member.empty() && !isMatlab(raw.bytes))
        raw.fail(fmt::format("--as {} is neither a kind nor a format, and this file is no archive",
                             excerpt(request.member)));
    Reader read = nullptr;
    try {
        SharedBytes converted;
        Source encoded = raw;
        if (request.forTables == readVectorText)
            encoded.options = vectorOptions(raw.options, raw.name, raw.bytes);
        Source source = plainText(encoded, converted);
        source.wanted = request.wanted;
        read = readerOf(source, request);
        if (read == readVectorText)
            source.options.columns = request.use.labels;
        if (source.options.asksFirst)
            throw UnclearText(source.name, 0, {"", "say how it is to be read"});
        return readWith(read, source);
    } catch (UnclearText& unclear) {
        constexpr std::size_t previewBytes = 1 << 18;
        unclear.start = raw.bytes.substr(0, previewBytes);
        unclear.isTable = readsTables(read != nullptr ? read : readerOf(raw, request));
        throw;
    }
}

Input readFile(const std::string& path, const Request& request, const LoadOptions& options, TaskControl& control) {
    const auto read = [&] {
        const FileBytes file(path, control);
        return readContent({.name = path,
                            .bytes = file.view(),
                            .control = control,
                            .wanted = request.wanted,
                            .isOnDisk = file.isOnDisk(),
                            .isMapped = file.content()->isMapped(),
                            .file = path,
                            .options = options},
                           request, 0);
    };
    FileSupply* supply = FileSupply::current();
    return supply != nullptr ? supply->inputOf(path, read) : read();
}

Input graphOfMatrix(const std::string& source, const Input& input) {
    const Matrix& matrix = *input.matrix;
    if (!matrix.isSquare())
        throw InputError(source, fmt::format("a {} × {} matrix is not square, so it is no graph",
                                             matrix.rows / partsOf(matrix), matrix.cols / partsOf(matrix)));
    requireRoom(static_cast<double>(matrix.storedEntries()), 8.0 * static_cast<double>(matrix.storedEntries()));
    Input converted;
    converted.graph = std::make_shared<const Graph>(graphOf(matrix));
    converted.notes = input.notes;
    return converted;
}

} // namespace

bool namesMember(std::string_view as) {
    return as.find_first_of("./") != std::string_view::npos;
}

std::shared_ptr<const Input> loadInput(const std::string& source, const LoadOptions& options, TaskControl& control) {
    const Stopwatch watch;
    const Request request = requestFor(options);
    std::optional<Input> builtin = makeBuiltin(source, control);
    if (builtin && hasTableOptions(options))
        refuseTableOptions(source);
    Input input = builtin ? std::move(*builtin) : readFile(source, request, options, control);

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

Input loadArray(const std::string& path, TaskControl& control) {
    Input input = readFile(path, {.wanted = InputKind::matrix, .forTables = readDenseText}, {}, control);
    if (!input.matrix)
        throw InputError(path, fmt::format("this is a {}, not an array of numbers", kindName(input.kind())));
    if (input.matrix->isComplex)
        throw InputError(path, "the numbers are complex, and must be real here");
    return input;
}

std::vector<double> loadVector(const std::string& path, TaskControl& control) {
    Vectors vectors = loadVectors(path, {}, control);
    if (vectors.isComplex)
        throw InputError(path, "the numbers are complex, and must be real here");
    if (vectors.columns.size() > 1)
        throw InputError(path, fmt::format("a vector is one column or one row of numbers, but this file has {} and {}",
                                           counted(std::ssize(vectors.columns.front()), "row"),
                                           counted(std::ssize(vectors.columns), "column")));
    return std::move(vectors.columns.front());
}

Vectors loadVectors(const std::string& path, const VectorUse& use, TaskControl& control) {
    const FileSupply* supply = FileSupply::current();
    Input input = readFile(path, vectorRequest(use), supply ? supply->inputOptions() : LoadOptions(), control);
    if (!input.matrix)
        throw InputError(path, fmt::format("this is a {}, not a vector", kindName(input.kind())));
    const Matrix& matrix = *input.matrix;
    const Index rows = matrix.rows / partsOf(matrix), cols = matrix.cols / partsOf(matrix);
    Vectors vectors{{}, matrix.isComplex, std::move(input.notes)};
    if (!input.rhs.empty() || rows == 1) {
        vectors.columns.push_back(input.rhs.empty() ? firstRow(matrix) : std::move(input.rhs));
        return vectors;
    }
    if (cols > limits::vectors)
        throw InputError(path, fmt::format("each column is a vector, and this file has {} of {}; the limit is {}", cols,
                                           counted(rows, "row"), limits::vectors));
    if (cols == 2 && use.isComplex && !matrix.isComplex && identifyFormat(path, {}) == nullptr)
        throw InputError(path, "two columns may be two vectors, or the parts of a complex one; write the values as "
                               "1+2i, or save them as .npy or .mtx");
    requireMemory(sizeof(double) * static_cast<double>(matrix.rows) * cols);
    for (Index column = 0; column < cols; ++column) {
        control.report("Reading", -1);
        vectors.columns.push_back(columnOf(matrix, column));
    }
    return vectors;
}

} // namespace residua
