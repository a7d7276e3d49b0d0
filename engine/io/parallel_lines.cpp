#include "engine/io/parallel_lines.hpp"

#include "kernels/exec/pool_host.hpp"

#include <algorithm>

namespace residua {
namespace {

std::string_view takePiece(std::string_view& body, std::size_t pieceBytes, Quotes quotes) {
    const auto endOfLineAt = [&](std::size_t position) {
        return std::min(body.find('\n', position), body.size() - 1) + 1;
    };
    std::size_t end = endOfLineAt(pieceBytes);
    if (quotes == Quotes::spanLines && body.substr(0, end).find('"') != std::string_view::npos) {
        auto marks = std::ranges::count(body.substr(0, end), '"');
        while (marks % 2 == 1 && end < body.size()) {
            const std::size_t next = endOfLineAt(end);
            marks += std::ranges::count(body.substr(end, next - end), '"');
            end = next;
        }
    }
    const std::string_view piece = body.substr(0, end);
    body.remove_prefix(end);
    return piece;
}

} // namespace

std::size_t piecesInFlight() {
    constexpr std::size_t piecesPerThread = 4;
    return piecesPerThread * hostThreads();
}

void forEachPiece(const Source& source, std::string_view body, Quotes quotes,
                  const std::function<void(std::string_view, std::size_t)>& parse,
                  const std::function<void(std::size_t)>& collect) {
    // A middling text is cut finer, so that every thread gets some.
    const auto pieceBytes = std::clamp<std::size_t>(body.size() / (12 * piecesInFlight()), 64 << 10, 1 << 20);
    while (!body.empty()) {
        std::vector<std::string_view> pieces;
        while (!body.empty() && pieces.size() < piecesInFlight())
            pieces.push_back(takePiece(body, pieceBytes, quotes));

        host::shareOut(std::ssize(pieces), host::Sharing::helping, [&](std::int64_t slot) {
            // Shedding the earlier pieces takes as long as parsing one, so it goes on beside them.
            if (slot == 0)
                source.shed(pieces.front().begin());
            parse(pieces[slot], slot);
        });
        source.reportProgress(pieces.front().begin());
        collect(pieces.size());
    }
    source.shed(body.begin());
}

} // namespace residua
