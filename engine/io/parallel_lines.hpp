#pragma once

#include "engine/io/source.hpp"
#include "kernels/exec/host_pages.hpp"
#include "kernels/exec/loops_host.hpp"

#include <functional>

namespace residua {

/// Whether a line end between double quotes belongs to its field, so that the text may not be cut there.
enum class Quotes { plain, spanLines };

/// How many pieces forEachPiece() works on at a time.
std::size_t piecesInFlight();

/// Cuts `body` at line ends and calls parse(piece, slot) on all cores, then collect(slots) for those in flight, which
/// are in the file's order. Reports progress, and throws the exception that comes first in the file.
void forEachPiece(const Source& source, std::string_view body, Quotes quotes,
                  const std::function<void(std::string_view, std::size_t)>& parse,
                  const std::function<void(std::size_t)>& collect);

/// Appends to `items` what parse(piece, slot, itemsOfPiece) finds in each piece of `body`. For whatever else it has
/// left in a slot, collect(slot, place of the piece's first item) follows in the file's order.
template <class Items, class Parse, class Collect>
void parseInSlots(const Source& source, std::string_view body, Quotes quotes, Items& items, const Parse& parse,
                  const Collect& collect) {
    std::vector<Items> slots(piecesInFlight());
    forEachPiece(
        source, body, quotes,
        [&](std::string_view piece, std::size_t slot) {
            // On this thread's stack: neighbouring slots share a cache line.
            Items found = std::move(slots[slot]);
            found.clear();
            parse(piece, slot, found);
            slots[slot] = std::move(found);
        },
        [&](std::size_t filled) {
            std::vector<std::size_t> start{items.size()};
            for (std::size_t slot = 0; slot < filled; ++slot) {
                collect(slot, start.back());
                start.push_back(start.back() + slots[slot].size());
            }
            if (start.back() > items.capacity())
                requireMemory(2.0 * sizeof(items[0]) * static_cast<double>(items.size()));
            growTo(items, start.back());
            host::forChunks(std::ssize(start) - 1, static_cast<std::int64_t>(start.back() - start.front()),
                            [&](std::int64_t slot) { std::ranges::copy(slots[slot], items.data() + start[slot]); });
        });
}

/// The same where parse(piece, itemsOfPiece) finds only items.
template <class Items, class Parse>
void parseInParallel(const Source& source, std::string_view body, Quotes quotes, Items& items, const Parse& parse) {
    parseInSlots(
        source, body, quotes, items, [&](std::string_view piece, std::size_t, Items& found) { parse(piece, found); },
        [](std::size_t, std::size_t) {});
}

} // namespace residua
