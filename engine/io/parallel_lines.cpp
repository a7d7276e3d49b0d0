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

std::size_t pieceBytesOf(std::string_view body) {
    constexpr std::size_t rounds = 12, least = 64 << 10, most = 1 << 20;
    return std::clamp(body.size() / (rounds * piecesInFlight()), least, most);
}

void forEachPiece(const Source& source, std::string_view body, Quotes quotes,
                  const std::function<void(std::string_view, std::size_t)>& parse,
                  const std::function<void(std::size_t)>& collect) {
    const std::size_t pieceBytes = pieceBytesOf(body);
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
