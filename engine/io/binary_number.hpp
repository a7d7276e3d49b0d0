#pragma once

#include "engine/io/scanner.hpp"

namespace residua {

/// A type of number that a binary file names in its header.
struct NumberType {
    char kind = 'f'; ///< 'f' for floating point, 'i' for signed or 'u' for unsigned
    int bytes = 8;

    bool isSupported() const { return bytes == 4 || bytes == 8 || (kind != 'f' && (bytes == 1 || bytes == 2)); }

    double read(Scanner& in, std::string_view what) const {
        if (kind == 'f')
            return bytes == 4 ? in.binary<float>(what) : in.binary<double>(what);
        switch (bytes) {
        case 1:
            return readInteger<std::int8_t>(in, what);
        case 2:
            return readInteger<std::int16_t>(in, what);
        case 4:
            return readInteger<std::int32_t>(in, what);
        default:
            return readInteger<std::int64_t>(in, what);
        }
    }

private:
    template <class Signed>
    double readInteger(Scanner& in, std::string_view what) const {
        return kind == 'i' ? static_cast<double>(in.binary<Signed>(what))
                           : static_cast<double>(in.binary<std::make_unsigned_t<Signed>>(what));
    }
};

} // namespace residua
