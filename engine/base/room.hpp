#pragma once

namespace residua {

/// Throws InputError if a problem has more rows, entries or edges than an Index counts, or OutOfMemory.
void requireRoom(double indexedItems, double bytes);

} // namespace residua
