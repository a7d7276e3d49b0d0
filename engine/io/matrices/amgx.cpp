#include "engine/io/matrices/amgx.hpp"

#include "engine/io/limits.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>

namespace residua {

AmgxExtras AmgxExtras::in(const Source& source, std::string_view comments) {
    AmgxExtras extras;
    for (Scanner text(source, comments); text.nextRecord(); text.line()) {
        if (!isOneOf(lowercase(text.word()), "%%amgx %%nvamg"))
            continue;
        for (int sizes = 0; !text.atLineEnd();) {
            const std::string word = lowercase(text.word());
            extras.hasDiagonal = extras.hasDiagonal || word == "diagonal";
            extras.hasRhs = extras.hasRhs || word == "rhs";
            extras.hasSolution = extras.hasSolution || word == "solution";
            if (word == "base0")
                extras.firstIndex = 0;
            if (const auto size = toInteger(word); size && *size > 0 && *size <= limits::items) {
                extras.blockColumns = *size;
                extras.blockRows = sizes++ == 0 ? *size : extras.blockRows;
            }
        }
    }
    return extras;
}

AmgxTail readAmgxTail(const Source& source, std::string_view text, const AmgxExtras& extras, Index rows, Index cols,
                      int parts) {
    Scanner in(source, text);
    AmgxTail tail;
    if (!extras.hasDiagonal && !in.nextRecord("%")) {
        tail.notes.emplace_back("The header announces vectors after the entries, but the file has none.");
        return tail;
    }
    const auto take = [&](std::string_view what) {
        in.requireRecord(what, "%");
        return in.real(what);
    };
    if (const std::int64_t block = extras.blockRows; extras.hasDiagonal) {
        if (block != extras.blockColumns || rows % block != 0 || rows != cols)
            in.fail(fmt::format("blocks of {} × {} make no diagonal of a {} × {} matrix", block, extras.blockColumns,
                                rows, cols));
        for (Index row = 0; row < rows; ++row)
            for (std::int64_t k = 0; k < block * parts; ++k)
                tail.diagonal.push_back(
                    {row, static_cast<Index>(row - row % block + k / parts), take("a value of the diagonal")});
    }
    std::vector<double> values;
    while (in.nextRecord("%"))
        values.push_back(in.real("a value"));
    const std::int64_t vectors = (extras.hasRhs ? 1 : 0) + (extras.hasSolution ? 1 : 0);
    const std::int64_t length = std::int64_t{rows} * parts;
    // Each vector may come after its length.
    const bool hasLengths = vectors > 0 && std::ssize(values) == vectors * (length + 1) && values.front() == rows;
    if (!hasLengths && std::ssize(values) != vectors * length)
        in.fail(fmt::format("the header announces {} of {} after the entries, but the file has {} there",
                            counted(vectors, "vector"), counted(length, "number"), values.size()));
    if (const auto first = values.begin() + (hasLengths ? 1 : 0); extras.hasRhs)
        tail.rhs.assign(first, first + length);
    if (extras.hasSolution)
        tail.notes.emplace_back("Left out: the initial guess that the file holds.");
    return tail;
}

} // namespace residua
