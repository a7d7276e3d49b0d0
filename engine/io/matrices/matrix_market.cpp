// Matrix Market: coordinate and array forms; real, complex, integer and pattern values; every symmetry.

#include "engine/io/digits.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/matrices/amgx.hpp"
#include "engine/io/matrices/entries.hpp"
#include "engine/io/parallel_lines.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>

#include <cmath>

namespace residua {
namespace {

constexpr std::string_view comments = "%#";

struct Header {
    bool isVector = false;
    bool isArray = false;
    bool isPattern = false;
    bool isComplex = false;
    bool isHermitian = false;
    Symmetry symmetry = Symmetry::general; ///< of the real part
    Index rows = 0;
    Index cols = 1;
    std::int64_t listed = 0; ///< entries in the file
    AmgxExtras amgx;
};

Header readBanner(Scanner& in) {
    const auto choose = [&](std::string_view what, std::string_view choices) {
        const std::string_view word = in.word();
        if (!isOneOf(lowercase(word), choices))
            in.failExpecting(what, word);
        return lowercase(word);
    };
    in.nextRecord();
    choose("a first line like \"%%MatrixMarket matrix coordinate real general\"", "%%matrixmarket %matrixmarket");
    Header header;
    header.isVector = choose("\"matrix\" or \"vector\"", "matrix vector") == "vector";
    header.isArray = choose("\"coordinate\" or \"array\"", "coordinate array") == "array";
    const std::string field = choose("\"real\", \"complex\", \"integer\" or \"pattern\"",
                                     "real double integer unsigned-integer pattern complex");
    header.isComplex = field == "complex";
    header.isPattern = field == "pattern";
    if (header.isPattern && header.isArray)
        in.fail("an array cannot be a pattern");
    const std::string symmetry = choose("\"general\", \"symmetric\", \"hermitian\" or \"skew-symmetric\"",
                                        "general symmetric hermitian skew-symmetric");
    header.isHermitian = symmetry == "hermitian";
    if (symmetry != "general")
        header.symmetry = symmetry == "skew-symmetric" ? Symmetry::skew : Symmetry::symmetric;
    in.line();
    return header;
}

void readSize(const Source& source, Scanner& in, Header& header) {
    const char* top = in.position();
    in.requireRecord("the size of the matrix", comments);
    header.amgx = AmgxExtras::in(source, {top, in.position()});
    header.rows = static_cast<Index>(in.integer("the number of rows", 1, limits::items));
    if (!header.isVector)
        header.cols = static_cast<Index>(in.integer("the number of columns", 1, limits::items));
    const std::int64_t n = header.rows;
    const bool isMirrored = header.symmetry != Symmetry::general;
    if (isMirrored && header.rows != header.cols)
        in.fail(fmt::format("a {} × {} matrix cannot be symmetric", header.rows, header.cols));
    if (header.isArray) {
        header.listed = !isMirrored ? n * header.cols : n * (header.symmetry == Symmetry::skew ? n - 1 : n + 1) / 2;
        if (header.listed > std::ssize(in.rest()) / 2)
            in.checkCount(header.listed, "values", 2);
    } else {
        header.listed = in.checkCount(in.integer("the number of entries"), "entries", header.isVector ? 2 : 4);
        checkMatrixSize(source, in.position(), header.rows, header.cols, header.listed);
    }
    in.endLine();
}

/// Blames the line of an entry, found again by counting.
[[noreturn]] void failAtEntry(Scanner body, std::int64_t entry, const std::string& cause) {
    while (body.nextRecord(comments) && entry-- > 0)
        body.line();
    body.fail(cause);
}

void checkListed(const Scanner& body, const Header& header, std::int64_t found) {
    if (found != header.listed)
        failAtEntry(body, std::min(found, header.listed),
                    fmt::format("the size line announces {}, but the file {} {}", counted(header.listed, "entry"),
                                found < header.listed ? "ends after" : "holds", found));
}

/// Takes entries for as long as they are plainly spelt and valid. Returns the rest, for a Scanner to read or to blame.
std::string_view takePlainEntries(std::string_view text, const Header header, Entries& found) {
    if (header.isVector || header.isComplex || header.amgx.firstIndex != 1 || std::ssize(text) <= wordBytes)
        return text;
    // Up to here each line has its end, and a word may be read anywhere.
    const char* end = text.data() + (text.rfind('\n', text.size() - wordBytes) + 1);
    const char* line = text.data();
    for (const char* next = line; line != end; line = ++next) {
        constexpr std::ptrdiff_t ahead = 1024; // the processor's own prefetching stops at the end of each page
        __builtin_prefetch(line + std::min(ahead, end - line));
        const auto skipBlanks = [&] {
            while (isBlank(*next))
                ++next;
        };
        const auto takeIndex = [&](Index count) {
            skipBlanks();
            const auto number = static_cast<Index>(takeDigitsOfWord(next));
            return number <= count && isSpace(*next) ? number - 1 : -1;
        };
        const Index row = takeIndex(header.rows), column = takeIndex(header.cols);
        double value = 1;
        if (!header.isPattern) {
            skipBlanks();
            const char* first = next;
            next = parseReal(first, end, value);
            if (next == first)
                break;
        }
        skipBlanks();
        if (row < 0 || column < 0 || *next != '\n' || !std::isfinite(value))
            break;
        Matrix::Entry& entry = found.emplace_back();
        entry.row = row;
        entry.column = column;
        entry.value = value;
    }
    return text.substr(line - text.data());
}

/// The two parts of a complex value are entries in turn.
Input readCoordinates(const Source& source, const Scanner& body, const Header& header) {
    Entries entries;
    const int parts = header.isComplex ? 2 : 1;
    entries.reserve(parts * header.listed);
    std::string_view lines = body.rest(), after;
    if (header.amgx.followEntries()) {
        Scanner end = body;
        for (std::int64_t left = header.listed; left > 0 && end.nextRecord(comments); --left)
            end.line();
        after = end.rest();
        lines.remove_suffix(after.size());
    }
    const std::int64_t first = header.amgx.firstIndex;
    parseInParallel(source, lines, Quotes::plain, entries, [&](std::string_view piece, Entries& found) {
        for (Scanner in(source, takePlainEntries(piece, header, found)); in.nextRecord(comments); in.endLine()) {
            const std::int64_t row = in.integer("a row number");
            const std::int64_t column = header.isVector ? first : in.integer("a column number");
            if (row < first || row - first >= header.rows || column < first || column - first >= header.cols)
                in.fail(fmt::format(
                    "entry ({}, {}) lies outside the {} × {} matrix{}", row, column, header.rows, header.cols,
                    first == 1 && (row == 0 || column == 0) ? "; Matrix Market indices start at 1" : ""));
            found.push_back({static_cast<Index>(row - first), static_cast<Index>(column - first),
                             header.isPattern ? 1.0 : in.real("a value")});
            if (header.isComplex)
                found.push_back({found.back().row, found.back().column, in.real("an imaginary part")});
        }
    });
    checkListed(body, header, std::ssize(entries) / parts);
    AmgxTail tail;
    if (header.amgx.followEntries())
        tail = readAmgxTail(source, after, header.amgx, header.rows, header.cols, parts);
    entries.insert(entries.end(), tail.diagonal.begin(), tail.diagonal.end());
    Input input = readParts(source, header.isComplex, [&](bool imaginary) {
        const Entries part = header.isComplex ? partOf(entries, imaginary) : std::move(entries);
        const Symmetry symmetry = symmetryOfPart(header.symmetry, header.isHermitian, imaginary);
        if (const auto clash = findSymmetryClash(header.rows, part, symmetry))
            failAtEntry(body, static_cast<std::int64_t>(*clash),
                        describeSymmetryClash(part[*clash], header.isHermitian));
        return sparseInput(source, header.rows, header.cols, part, symmetry);
    });
    if (!tail.rhs.empty()) {
        const Input rhs = readParts(source, header.isComplex, [&](bool imaginary) {
            return denseInput(source, header.rows, 1, header.isComplex ? partOf(tail.rhs, imaginary) : tail.rhs,
                              EntryLayout::byRows);
        });
        attachRhs(input, *rhs.matrix, 1, source.control);
    }
    input.notes = std::move(tail.notes);
    return input;
}

/// One part of the whole matrix from its lower triangle; both are listed column by column.
std::vector<double> unfold(const Scanner& body, const Header& header, const std::vector<double>& triangle,
                           Symmetry symmetry) {
    const Index n = header.rows;
    std::vector<double> values(std::int64_t{n} * n);
    auto next = triangle.begin();
    for (Index column = 0; column < n; ++column)
        for (Index row = header.symmetry == Symmetry::skew ? column + 1 : column; row < n; ++row, ++next) {
            if (row == column && symmetry == Symmetry::skew && *next != 0)
                failAtEntry(body, next - triangle.begin(), describeSymmetryClash({row, row, 0}, header.isHermitian));
            values[std::int64_t{column} * n + row] = *next;
            values[std::int64_t{row} * n + column] = symmetry == Symmetry::skew ? -*next : *next;
        }
    return values;
}

Input readArray(const Source& source, const Scanner& body, const Header& header) {
    const int parts = header.isComplex ? 2 : 1;
    requireMemory(2.0 * sizeof(double) * parts * header.rows * header.cols);
    std::vector<double> values;
    values.reserve(parts * header.listed);
    parseInParallel(source, body.rest(), Quotes::plain, values, [&](std::string_view piece, auto& found) {
        for (Scanner in(source, piece); in.nextRecord(comments); in.endLine()) {
            found.push_back(in.real("a value"));
            if (header.isComplex)
                found.push_back(in.real("an imaginary part"));
        }
    });
    checkListed(body, header, std::ssize(values) / parts);
    return readParts(source, header.isComplex, [&](bool imaginary) {
        std::vector<double> part = header.isComplex ? partOf(values, imaginary) : std::move(values);
        if (header.symmetry != Symmetry::general)
            part = unfold(body, header, part, symmetryOfPart(header.symmetry, header.isHermitian, imaginary));
        return denseInput(source, header.rows, header.cols, std::move(part), EntryLayout::byColumns);
    });
}

} // namespace

bool isMatrixMarket(std::string_view bytes) {
    const std::string start = firstLine(bytes);
    return start.starts_with("%%matrixmarket") || start.starts_with("%matrixmarket");
}

Input readMatrixMarket(const Source& source) {
    Scanner in(source);
    Header header = readBanner(in);
    readSize(source, in, header);
    Input input = header.isArray ? readArray(source, in, header) : readCoordinates(source, in, header);
    if (header.isPattern)
        input.notes.emplace_back(patternNote);
    return input;
}

} // namespace residua
