#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace residua {

bool isUtf8(std::string_view text);
/// Why a piece of a file cannot be shown as text; empty if it is UTF-8.
std::string whyNotUtf8(std::string_view text);

/// UTF-8 in Unicode's form NFC, so that é is the same name whether it was saved as one character or as two.
std::string composed(std::string_view text);

/// Converts text to UTF-8, which `take` gets block by block, with how many of the bytes have been used. Returns false
/// at the first bytes that the encoding does not have. Throws InputError if there is no encoding of that name.
bool decode(std::string_view bytes, const std::string& encoding,
            const std::function<void(std::string_view block, std::size_t used)>& take);

} // namespace residua
