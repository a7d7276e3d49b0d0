// What PETSc's viewers write in the format ascii_matlab: for each object some lines of comments and code, and then its
// numbers between "= [" and "];".

#include "engine/io/limits.hpp"
#include "engine/io/matrices/entries.hpp"
#include "engine/io/parallel_lines.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"
#include "kernels/sparse/real_equivalent.hpp"

#include <fmt/format.h>

#include <cmath>

namespace residua {
namespace {

struct PrintedObject {
    std::int64_t rows = 0, cols = 1; ///< a vector does not announce its rows
    std::int64_t listed = -1;        ///< the lines of a sparse matrix; negative for other objects
    bool hasTwoParts = false;        ///< on each of those lines
    std::string_view body;
};

/// Nothing at the end of the file.
std::optional<PrintedObject> takeObject(const Source& source, Scanner& in) {
    PrintedObject object;
    bool hasBegun = false;
    while (in.nextRecord()) {
        const std::string_view line = trim(in.line());
        if (line.ends_with("spconvert(zzz);"))
            continue;
        hasBegun = true;
        if (line.starts_with("% Size =")) {
            Scanner size(source, line.substr(line.find('=') + 1));
            object.rows = size.integer("the number of rows", 1, limits::items);
            object.cols = size.integer("the number of columns", 1, limits::items);
        } else if (line.starts_with("zzz = zeros(")) {
            const auto extents = split(line.substr(line.find('(') + 1), ',');
            object.listed = in.checkCount(toInteger(extents.front()).value_or(-1), "entries", 6);
            object.hasTwoParts = extents.back().starts_with('4');
        } else if (line.ends_with("= [")) {
            object.body = in.take(in.rest().find(']'), "\"];\"");
            in.line();
            return object;
        } else if (!line.starts_with('%') && line.find("= zeros(") == std::string_view::npos) {
            source.fail(std::to_address(line.begin()),
                        fmt::format("expected a matrix or a vector as PETSc prints it for MATLAB, found {}; "
                                    "Residua runs no scripts, so save the matrix in a .mat file",
                                    excerpt(line)));
        }
    }
    if (hasBegun)
        in.failExpecting("a matrix or a vector", {});
    return std::nullopt;
}

Input sparseMatrixIn(const Source& source, const PrintedObject& object) {
    if (object.rows == 0)
        source.fail(std::to_address(object.body.begin()),
                    "the line \"% Size = ROWS COLUMNS\" is missing above the entries");
    checkMatrixSize(source, std::to_address(object.body.begin()), object.rows, object.cols, object.listed);
    const int parts = object.hasTwoParts ? 2 : 1;
    Entries entries;
    entries.reserve(parts * object.listed);
    parseInParallel(source, object.body, Quotes::plain, entries, [&](std::string_view piece, Entries& found) {
        for (Scanner in(source, piece); in.nextRecord(); in.endLine()) {
            const auto row = static_cast<Index>(in.integer("a row number", 1, object.rows) - 1);
            const auto column = static_cast<Index>(in.integer("a column number", 1, object.cols) - 1);
            for (int part = 0; part < parts; ++part)
                found.push_back({row, column, in.real("a value")});
        }
    });
    // A last line with a zero gives the matrix its size, and is not always counted.
    if (const std::int64_t found = std::ssize(entries) / parts;
        std::abs(found - object.listed) > 1 ||
        (found != object.listed && (entries.empty() || entries.back().value != 0)))
        source.fail(object.body.end(),
                    fmt::format("the matrix announces {}, but has {}", counted(object.listed, "entry"), found));
    return readParts(source, object.hasTwoParts, [&](bool imaginary) {
        return sparseInput(source, static_cast<Index>(object.rows), static_cast<Index>(object.cols),
                           object.hasTwoParts ? partOf(entries, imaginary) : entries);
    });
}

/// A complex value is three words: 1.0 + 2.0i.
Input denseMatrixIn(const Source& source, const PrintedObject& object) {
    std::vector<double> both;
    parseInParallel(source, object.body, Quotes::plain, both, [&](std::string_view piece, std::vector<double>& found) {
        for (Scanner in(source, piece); in.nextRecord();) {
            found.insert(found.end(), {in.real("a value"), 0});
            if (in.atLineEnd() || (!in.rest().starts_with("+ ") && !in.rest().starts_with("- ")))
                continue;
            const double sign = in.word() == "-" ? -1 : 1;
            const std::string_view word = in.word();
            const auto part = word.ends_with('i') ? toReal(word.substr(0, word.size() - 1)) : std::nullopt;
            if (!part || !std::isfinite(*part))
                in.failExpecting("an imaginary part", word);
            found.back() = sign * *part;
        }
    });
    const std::int64_t count = std::ssize(both) / 2, rows = object.rows > 0 ? object.rows : count;
    if (count != rows * object.cols)
        source.fail(object.body.end(),
                    fmt::format("the matrix is {} × {}, but has {}", rows, object.cols, counted(count, "value")));
    checkMatrixSize(source, std::to_address(object.body.begin()), rows, object.cols, count);
    return readParts(source, object.body.find('i') != std::string_view::npos, [&](bool imaginary) {
        return denseInput(source, static_cast<Index>(rows), static_cast<Index>(object.cols), partOf(both, imaginary),
                          EntryLayout::byRows);
    });
}

} // namespace

bool isPetscMatlab(std::string_view bytes) {
    const std::string start = firstLine(bytes), code = firstLine(bytes, "%");
    return code.starts_with("zzz = zeros(") ||
           ((start.starts_with("%mat object") || start.starts_with("%vec object")) &&
            code.find_first_of("0123456789-") != 0);
}

Input readPetscMatlab(const Source& source) {
    Scanner in(source);
    const std::optional<PrintedObject> first = takeObject(source, in);
    if (!first)
        in.failExpecting("a matrix or a vector", {});
    Input input = first->listed >= 0 ? sparseMatrixIn(source, *first) : denseMatrixIn(source, *first);
    std::optional<PrintedObject> next = takeObject(source, in);
    if (next && first->rows > 0 && next->rows == 0 && next->listed < 0) {
        const Input rhs = denseMatrixIn(source, *next);
        if (rhs.matrix->rows / partsOf(*rhs.matrix) == first->rows) {
            attachRhs(input, *rhs.matrix, 1, source.control);
            next = takeObject(source, in);
        }
    }
    if (next)
        input.notes.emplace_back("The file holds further matrices or vectors, which are left out.");
    return input;
}

} // namespace residua
