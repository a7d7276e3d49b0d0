#pragma once

#include "engine/io/source.hpp"

#include <functional>

namespace residua {

/// Whether a line end between double quotes belongs to its field, so that the text may not be cut there.
enum class Quotes { plain, spanLines };

/// How many pieces forEachPiece() works on at a time.
std::size_t piecesInFlight();

/// Cuts `body` at line ends and calls parse(piece, slot) on all cores, then collect(slot) for each in the file's order.
/// Reports progress, and throws the exception that comes first in the file.
void forEachPiece(const Source& source, std::string_view body, Quotes quotes,
                  const std::function<void(std::string_view, std::size_t)>& parse,
                  const std::function<void(std::size_t)>& collect);

/// Appends to `items` what parse(piece, itemsOfPiece) finds in each piece of `body`.
template <class Item, class Parse>
void parseInParallel(const Source& source, std::string_view body, Quotes quotes, std::vector<Item>& items,
                     const Parse& parse) {
    std::vector<std::vector<Item>> slots(piecesInFlight());
    forEachPiece(
        source, body, quotes,
        [&](std::string_view piece, std::size_t slot) {
            // On this thread's stack: neighbouring slots share a cache line.
            std::vector<Item> found = std::move(slots[slot]);
            found.clear();
            parse(piece, found);
            slots[slot] = std::move(found);
        },
        [&](std::size_t slot) {
            if (items.size() + slots[slot].size() > items.capacity())
                requireMemory(2.0 * sizeof(Item) * static_cast<double>(items.size()));
            items.insert(items.end(), slots[slot].begin(), slots[slot].end());
        });
}

} // namespace residua
