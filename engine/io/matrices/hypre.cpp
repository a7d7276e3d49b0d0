// What HYPRE_IJMatrixPrint and HYPRE_IJVectorPrint write: a file NAME.00000, NAME.00001, ... for each process. Its
// first line has the ranges that the process owns.

#include "engine/io/limits.hpp"
#include "engine/io/matrices/entries.hpp"
#include "engine/io/outside_files.hpp"
#include "engine/io/parallel_lines.hpp"
#include "engine/io/plain_text.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

constexpr std::size_t rankDigits = 5;

bool endsWithRank(std::string_view name) {
    return name.size() > rankDigits && name[name.size() - rankDigits - 1] == '.' &&
           std::ranges::all_of(name.substr(name.size() - rankDigits), isDigit);
}

/// Whether the text starts with this many ranges, and then has as many indices and a value as hypre prints it.
bool startsWithRanges(std::string_view bytes, int ranges) {
    const Source start{{}, bytes.substr(0, 512), TaskControl::none()};
    Scanner in(start);
    const auto takeIntegers = [&](int count) {
        for (in.nextRecord(); count > 0; --count)
            if (const std::string_view word = in.word(); !toInteger(word) || word.find('.') != std::string_view::npos)
                return false;
        return true;
    };
    if (!takeIntegers(2 * ranges) || !in.atLineEnd() || !takeIntegers(ranges))
        return false;
    const std::string_view value = in.word();
    return toReal(value) && value.find_first_of("eE") != std::string_view::npos && in.atLineEnd();
}

/// From `first` up to but not including `end`.
struct Range {
    std::int64_t first = 0, end = 0;

    std::int64_t size() const { return end - first; }
};

class HypreReader {
public:
    explicit HypreReader(const Source& source) : source_(source) {}

    Input read() {
        if (!endsWithRank(source_.name) || isInArchive(source_)) {
            readPart(source_);
        } else {
            do {
                SharedBytes content, converted;
                const std::string path = pathOf(parts_);
                readPart(path == source_.name
                             ? source_
                             : plainText(openNamedFile(source_, std::to_address(source_.bytes.begin()), path, content),
                                         converted));
            } while (isThere(pathOf(parts_)) || pathOf(parts_) <= source_.name);
        }
        checkWhole();
        const auto rows = static_cast<Index>(rows_.size()), cols = static_cast<Index>(columns_.size());
        Input input = sparseInput(source_, rows, cols, entries_);
        if (parts_ > 1)
            input.notes.push_back(fmt::format("The {} parts from {} to {} are read as one.", parts_,
                                              validUtf8(baseName(pathOf(0))), validUtf8(baseName(pathOf(parts_ - 1)))));
        return input;
    }

private:
    std::string pathOf(int rank) const {
        return fmt::format("{}{:05}", source_.name.substr(0, source_.name.size() - rankDigits), rank);
    }

    /// Reads a part's range, which continues the `whole`.
    Range takeRange(Scanner& in, Range& whole, std::string_view items) const {
        const std::int64_t first = in.integer("the first of the part's " + std::string(items), 0, limits::items - 1);
        const Range range{first, in.integer("the last of them", -1, limits::items - 1) + 1};
        if (range.size() <= 0)
            return {};
        if (whole.size() == 0)
            whole = {first, first};
        if (first != whole.end)
            in.fail(fmt::format("this part's {} start at {}, but those of the parts before it end at {}; it may be "
                                "left from another run",
                                items, first, whole.end - 1));
        whole.end = range.end;
        return range;
    }

    void readPart(const Source& part) {
        Scanner in(part);
        in.nextRecord();
        const Range owned = takeRange(in, rows_, "rows");
        if (parts_++ == 0)
            isVector_ = in.atLineEnd();
        if (isVector_)
            columns_ = {0, 1};
        else
            takeRange(in, columns_, "columns");
        in.endLine();
        const std::size_t before = entries_.size();
        parseInParallel(part, in.rest(), Quotes::plain, entries_, [&](std::string_view piece, Entries& found) {
            for (Scanner line(part, piece); line.nextRecord(); line.endLine()) {
                const std::int64_t row = line.integer("a row number", owned.first, owned.end - 1);
                const std::int64_t column = isVector_ ? 0 : line.integer("a column number", 0, limits::items - 1);
                found.push_back({static_cast<Index>(row), static_cast<Index>(column), line.real("a value")});
            }
        });
        if (const auto listed = static_cast<std::int64_t>(entries_.size() - before);
            isVector_ && listed != owned.size())
            part.fail(part.bytes.end(), fmt::format("the first line announces {}, but the file holds {}",
                                                    counted(owned.size(), "value"), listed));
    }

    /// Makes the indices count from 0.
    void checkWhole() {
        const std::string missing =
            isInArchive(source_) ? "an archive cannot hold it in parts, so unpack it first" : "a part may be missing";
        if (rows_.first > 1)
            source_.fail(std::to_address(source_.bytes.begin()),
                         fmt::format("the rows start at {}; {}", rows_.first, missing));
        checkMatrixSize(source_, std::to_address(source_.bytes.begin()), rows_.size(), columns_.size(),
                        std::ssize(entries_));
        for (Matrix::Entry& entry : entries_) {
            if (entry.column < columns_.first || entry.column >= columns_.end)
                source_.fail(fmt::format("entry ({}, {}) lies outside the columns {} to {} of the {} found; {}",
                                         entry.row, entry.column, columns_.first, columns_.end - 1,
                                         counted(parts_, "part"), missing));
            entry.row -= static_cast<Index>(rows_.first);
            entry.column -= static_cast<Index>(columns_.first);
        }
    }

    const Source& source_;
    int parts_ = 0;
    bool isVector_ = false;
    Range rows_, columns_;
    Entries entries_;
};

} // namespace

bool isHypre(std::string_view bytes) {
    return startsWithRanges(bytes, 2);
}

bool isHyprePart(std::string_view name, std::string_view bytes) {
    const auto lines = split(bytes.substr(0, 512), '\n');
    const auto words = [&](std::size_t line) { return line < lines.size() ? split(lines[line], ' ').size() : 0; };
    const bool hasTwoRanges = words(0) == 4 && lines[0].find_first_not_of("0123456789 -") == std::string_view::npos;
    return endsWithRank(name) && (startsWithRanges(bytes, 1) || (hasTwoRanges && words(1) < 4));
}

Input readHypre(const Source& source) {
    return HypreReader(source).read();
}

} // namespace residua
