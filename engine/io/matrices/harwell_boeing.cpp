// Harwell-Boeing and Rutherford-Boeing: compressed columns in Fortran's fixed-width fields.

#include "engine/io/limits.hpp"
#include "engine/io/matrices/entries.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace residua {
namespace {

constexpr auto none = std::string_view::npos;

/// What a format such as (1P3D24.15) says.
struct FieldFormat {
    std::size_t perLine = 1;
    std::size_t width = 0;
    int scale = 0; ///< divides a number that has no exponent by this power of ten
    int decimals = 0;
};

/// Cuts the count that stands before `mark`, and the mark, out of `spec`. Returns the count, or `otherwise`.
std::size_t takeCountBefore(std::string& spec, char mark, std::size_t otherwise) {
    const std::size_t end = spec.find(mark, 1);
    if (end == none)
        return otherwise;
    const std::size_t begin = spec.find_last_not_of("0123456789", end - 1) + 1;
    std::uint16_t count = 1;
    std::from_chars(spec.data() + begin, spec.data() + end, count);
    spec.erase(begin, end + 1 - begin);
    return count;
}

FieldFormat parseFormat(const Source& source, std::string_view text) {
    std::string spec = lowercase(text);
    std::erase_if(spec, isBlank);
    // As in (4(1X,1PE19.12)): the repeats of a group, and the blanks that pad each field.
    const std::size_t padding = takeCountBefore(spec, 'x', 0);
    const std::size_t repeats = takeCountBefore(spec, '(', 1);
    std::erase_if(spec, [](char c) { return c == ',' || c == '(' || c == ')'; });
    const char* end = spec.data() + spec.size();
    FieldFormat format;
    const std::size_t afterScale = spec.find('p') + 1;
    if (afterScale > 0)
        std::from_chars(spec.data(), end, format.scale);
    const char* letter = std::from_chars(spec.data() + afterScale, end, format.perLine).ptr;
    if (letter != end && std::string_view("iedfg").find(*letter) != none)
        std::from_chars(std::find_if(letter, end, isDigit), end, format.width);
    constexpr std::size_t most = 1000;
    const bool isOneField = std::count_if(letter, end, [](char c) { return c == '.'; }) <= 1;
    if (!isOneField || format.width == 0 || format.width > most || format.perLine == 0 || format.perLine > most ||
        repeats == 0 || (padding > 0 && format.perLine > 1))
        source.fail(text.begin(), "expected a Fortran format such as (4E20.12), found " + excerpt(text));
    if (const std::size_t point = spec.find('.'); point != none && *letter != 'i')
        std::from_chars(spec.data() + point + 1, end, format.decimals);
    format.perLine *= repeats;
    format.width += padding;
    return format;
}

std::vector<FieldFormat> readFormats(const Source& source, std::string_view line) {
    std::vector<FieldFormat> formats;
    int depth = 0;
    for (std::size_t k = 0, open = 0; k < line.size(); ++k)
        if (line[k] == '(' && depth++ == 0)
            open = k;
        else if (line[k] == ')' && --depth == 0)
            formats.push_back(parseFormat(source, line.substr(open, k + 1 - open)));
    return formats;
}

enum class Blanks { refused, areZero };

/// Calls visit(field) for `count` fields. Blanks separate them if that gives the right number, for many writers miss
/// the stated width; otherwise the width does, and a field may be empty.
template <class Visit>
void readFields(const Source& source, Scanner& in, const FieldFormat& format, std::size_t count, std::string_view what,
                Blanks blanks, const Visit& visit) {
    std::vector<std::string_view> fields;
    while (count > 0) {
        const std::string_view line = in.line();
        const std::size_t wanted = std::min(count, format.perLine);
        const bool isFull = line.size() >= wanted * format.width;
        const bool mayBeAllZeros = isFull && blanks == Blanks::areZero;
        if (trim(line).empty() && !mayBeAllZeros) {
            if (in.rest().empty())
                in.failExpecting(what, {});
            continue;
        }
        fields.clear();
        for (Scanner words(source, line); !words.atLineEnd();)
            fields.push_back(words.word());
        const bool isLast = line.end() == source.bytes.end();
        if (fields.size() != wanted || (isLast && line.size() < wanted * (format.width - 1))) {
            // Blank fields at the end of a line may have been trimmed away.
            const bool isTrimmed = blanks == Blanks::areZero && !isLast && line.size() % format.width == 0;
            if (!isFull && !isTrimmed)
                source.fail(line.begin(),
                            fmt::format("expected {} of {} characters on this line; the file may be cut short",
                                        counted(static_cast<std::int64_t>(wanted), "field"), format.width));
            fields.clear();
            for (std::size_t k = 0; k < wanted; ++k)
                fields.push_back(trim(line.substr(std::min(k * format.width, line.size()), format.width)));
        }
        std::ranges::for_each(fields, visit);
        count -= wanted;
    }
}

double valueOf(const Source& source, std::string_view field, const FieldFormat& format) {
    std::optional<double> value = fortranToReal(field);
    if (!value) {
        // Old compilers wrote a blank for the exponent's plus sign.
        std::string joined(field);
        std::ranges::replace(joined, ' ', '+');
        value = field.find_first_of("eEdD") != none ? fortranToReal(joined) : std::nullopt;
    }
    if (value && format.scale != 0 && field.find_first_of("eEdD+-", 1) == none)
        *value /= std::pow(10.0, format.scale);
    if (!value || !std::isfinite(*value))
        source.fail(field.begin(), whyNotReal(field, "a value"));
    return *value;
}

bool isTypeCode(std::string_view type) {
    return type.size() == 3 && std::string_view("rcipq").find(type[0]) != none &&
           std::string_view("suhzr").find(type[1]) != none && (type[2] == 'a' || type[2] == 'e');
}

struct HeaderCards {
    bool hasValues = false;
    bool isComplex = false, isHermitian = false;
    Symmetry symmetry = Symmetry::general; ///< of the real part
    Index rows = 0, cols = 0, listed = 0;
    std::vector<FieldFormat> formats; ///< of pointers, indices, values and right-hand sides
    bool hasFullRhs = false;
    std::int64_t rightHandSides = 0;
};

HeaderCards readHeaderCards(const Source& source, Scanner& in) {
    in.line();
    in.nextRecord();
    for (int k = 0; k < 4; ++k)
        in.integer("a count of lines");
    const bool hasRhs = !in.atLineEnd() && in.integer("a count of lines") > 0;
    in.line();

    HeaderCards header;
    in.nextRecord();
    const std::string type = lowercase(in.word());
    if (!isTypeCode(type))
        in.failExpecting("a matrix type such as RUA", type);
    if (type[2] == 'e')
        in.fail("the matrix is a list of element matrices; assemble it first");
    header.isComplex = type[0] == 'c';
    header.isHermitian = type[1] == 'h';
    header.hasValues = type[0] == 'r' || type[0] == 'i' || header.isComplex;
    if (type[1] != 'u' && type[1] != 'r')
        header.symmetry = type[1] == 'z' ? Symmetry::skew : Symmetry::symmetric;
    header.rows = static_cast<Index>(in.integer("the number of rows", 1, limits::items));
    header.cols = in.checkCount(in.integer("the number of columns"), "columns", 1);
    header.listed = in.checkCount(in.integer("the number of entries"), "entries", 1);
    if (header.symmetry != Symmetry::general && header.rows != header.cols)
        in.fail(fmt::format("a {} × {} matrix cannot be symmetric", header.rows, header.cols));
    checkMatrixSize(source, in.position(), header.rows, header.cols, header.listed);
    in.line();

    const std::string_view formatLine = in.nextLine();
    header.formats = readFormats(source, formatLine);
    if (std::ssize(header.formats) < 2 + (header.hasValues ? 1 : 0) + (hasRhs ? 1 : 0))
        source.fail(formatLine.begin(), "a format such as (16I5) is missing from this line");
    if (hasRhs) {
        in.nextRecord();
        header.hasFullRhs = lowercase(in.word()).starts_with('f');
        while (!in.atLineEnd() && !isDigit(in.rest().front()))
            in.word();
        header.rightHandSides = in.integer("the number of right-hand sides");
        in.line();
    }
    return header;
}

} // namespace

bool isHarwellBoeing(std::string_view bytes) {
    const auto lines = split(bytes.substr(0, 512), '\n');
    return lines.size() > 4 && isTypeCode(lowercase(lines[2].substr(0, 3))) && lines[3].starts_with('(');
}

Input readHarwellBoeing(const Source& source) {
    Scanner in(source);
    const HeaderCards header = readHeaderCards(source, in);
    const auto integerIn = [&](std::string_view field, std::string_view what, std::int64_t low, std::int64_t high) {
        Scanner digits(source, field);
        const std::int64_t value = digits.integer(what, low, high);
        digits.endLine();
        return value;
    };

    Entries entries;
    entries.reserve(header.listed);
    const std::int64_t lastPointer = header.listed + std::int64_t{1};
    Index column = -1;
    readFields(source, in, header.formats[0], header.cols + 1U, "a column pointer", Blanks::refused,
               [&](std::string_view field) {
                   const std::int64_t lowest = column + 1 == header.cols ? lastPointer : std::ssize(entries) + 1;
                   entries.resize(integerIn(field, "this column pointer", lowest, column < 0 ? 1 : lastPointer) - 1,
                                  {0, column, 1.0});
                   ++column;
               });
    auto next = entries.begin();
    readFields(source, in, header.formats[1], entries.size(), "a row number", Blanks::refused,
               [&](std::string_view field) {
                   next++->row = static_cast<Index>(integerIn(field, "a row number", 1, header.rows) - 1);
               });
    bool lacksPoint = false;
    std::int64_t blankFields = 0;
    const auto realIn = [&](std::string_view field, const FieldFormat& format) {
        blankFields += field.empty() ? 1 : 0;
        const double value = field.empty() ? 0 : valueOf(source, field, format);
        lacksPoint = lacksPoint || (value != 0 && format.decimals > 0 && field.find('.') == none);
        return value;
    };
    // The two parts of a complex value are fields in turn.
    const auto readValues = [&](const FieldFormat& format, std::size_t count, std::string_view what) {
        std::vector<double> values;
        readFields(source, in, format, header.isComplex ? 2 * count : count, what, Blanks::areZero,
                   [&](std::string_view field) { values.push_back(realIn(field, format)); });
        return values;
    };
    std::vector<double> values;
    if (header.hasValues)
        values = readValues(header.formats[2], entries.size(), "a value");
    Input input = readParts(source, header.isComplex, [&](bool imaginary) {
        const std::vector<double> part = header.isComplex ? partOf(values, imaginary) : std::move(values);
        for (std::size_t k = 0; k < part.size(); ++k)
            entries[k].value = part[k];
        const Symmetry symmetry = symmetryOfPart(header.symmetry, header.isHermitian, imaginary);
        if (const auto clash = findSymmetryClash(header.rows, entries, symmetry))
            source.fail(describeSymmetryClash(entries[*clash], header.isHermitian));
        return sparseInput(source, header.rows, header.cols, entries, symmetry);
    });
    if (!header.hasValues)
        input.notes.emplace_back(patternNote);

    if (header.rightHandSides > 0 && header.hasFullRhs) {
        values = readValues(header.formats.back(), header.rows, "a value of the right-hand side");
        const Input rhs = readParts(source, header.isComplex, [&](bool imaginary) {
            return denseInput(source, header.rows, 1, header.isComplex ? partOf(values, imaginary) : values,
                              EntryLayout::byRows);
        });
        attachRhs(input, *rhs.matrix, header.rightHandSides, source.control);
    } else if (header.rightHandSides > 0) {
        input.notes.emplace_back("The file's right-hand sides are in sparse form and are not used.");
    }
    if (blankFields > 0)
        input.notes.push_back(fmt::format("Read as 0, as in Fortran: {}.", counted(blankFields, "blank field")));
    if (lacksPoint)
        input.notes.emplace_back("Some values have no decimal point and are read as written; Fortran would take their "
                                 "last digits as decimals.");
    return input;
}

} // namespace residua
