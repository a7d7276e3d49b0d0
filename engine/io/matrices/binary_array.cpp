#include "engine/io/matrices/binary_array.hpp"

#include "kernels/exec/host_pages.hpp"
#include "kernels/exec/loops_host.hpp"

#include <atomic>
#include <limits>

namespace residua {
namespace {

template <class Raw, bool swapped>
Raw numberAt(const char* place) {
    std::conditional_t<sizeof(Raw) == 4, std::uint32_t, std::uint64_t> bits = 0;
    std::memcpy(&bits, place, sizeof bits);
    if constexpr (swapped && sizeof bits == 4)
        bits = __builtin_bswap32(bits);
    else if constexpr (swapped)
        bits = __builtin_bswap64(bits);
    return std::bit_cast<Raw>(bits);
}

/// Converts numbers that lie side by side, and returns whether they are all from `low` to `high`.
template <class Raw, bool swapped, class Item>
RESIDUA_SIMD bool convertRun(const char* from, std::int64_t count, Item* to, Item low, Item high) {
    int outside = 0;
#pragma omp simd reduction(| : outside)
    for (std::int64_t k = 0; k < count; ++k) {
        const Raw number = numberAt<Raw, swapped>(from + k * sizeof(Raw));
        outside |= static_cast<int>(!(number >= low)) | static_cast<int>(!(number <= high));
        to[k] = static_cast<Item>(number);
    }
    return outside == 0;
}

/// One part of the values of an array, as doubles or as indices.
template <class Item>
class Conversion {
public:
    Conversion(const Source& source, const BinaryArray& array, bool imaginary, Item low, Item high)
        : source_(source), array_(array), stride_(std::int64_t{array.type.bytes} * (array.isComplex ? 2 : 1)),
          first_(array.bytes.data() + (imaginary ? array.type.bytes : 0)), low_(low), high_(high) {}

    std::vector<Item> all(const BinaryArray::Blame& blame) const {
        const std::int64_t size = array_.size();
        requireMemory(static_cast<double>(size) * sizeof(Item));
        std::vector<Item> items;
        items.reserve(size);
        // A batch is still in the cache when it is filled.
        const std::int64_t batch = hostThreads() * std::int64_t{2 << 20} / std::int64_t{sizeof(Item)};
        for (std::int64_t begin = 0; begin < size; begin += batch) {
            const std::int64_t count = std::min(batch, size - begin);
            growTo(items, begin + count);
            std::atomic<bool> areValid = true;
            host::inRuns(count, 1 << 15, count, [&](std::int64_t from, std::int64_t to) {
                if (!convert(begin + from, to - from, items.data() + begin + from))
                    areValid = false;
            });
            for (std::int64_t k = begin; !areValid && k < begin + count; ++k)
                if (!isValid(at(k)))
                    blame(k, first_ + k * stride_ + array_.type.bytes, at(k));
            source_.reportProgress(array_.bytes.data() + (begin + count) * stride_);
        }
        return items;
    }

private:
    static constexpr bool isIndex = std::is_integral_v<Item>;
    using Narrow = std::conditional_t<isIndex, std::int32_t, float>;
    using Wide = std::conditional_t<isIndex, std::int64_t, double>;

    double at(std::int64_t k) const {
        Scanner in(source_, {first_ + k * stride_, static_cast<std::size_t>(array_.type.bytes)});
        in.startBinary(array_.order);
        return array_.type.read(in, "a value");
    }

    bool isValid(double number) const {
        return number >= low_ && number <= high_ && (!isIndex || number == std::floor(number));
    }

    template <class Raw>
    bool convertFrom(const char* from, std::int64_t count, Item* to) const {
        const auto run =
            array_.order == std::endian::native ? convertRun<Raw, false, Item> : convertRun<Raw, true, Item>;
        if (!array_.isComplex)
            return run(from, count, to, low_, high_);
        UnsetVector<Raw> gathered(count);
        for (std::int64_t k = 0; k < count; ++k)
            std::memcpy(&gathered[k], from + k * stride_, sizeof(Raw));
        return run(reinterpret_cast<const char*>(gathered.data()), count, to, low_, high_);
    }

    bool convert(std::int64_t begin, std::int64_t count, Item* to) const {
        if (array_.type.kind == (isIndex ? 'i' : 'f') && array_.type.bytes >= 4)
            return array_.type.bytes == 4 ? convertFrom<Narrow>(first_ + begin * stride_, count, to)
                                          : convertFrom<Wide>(first_ + begin * stride_, count, to);
        for (std::int64_t k = 0; k < count; ++k) {
            const double number = at(begin + k);
            if (!isValid(number))
                return false;
            to[k] = static_cast<Item>(number);
        }
        return true;
    }

    const Source& source_;
    const BinaryArray& array_;
    std::int64_t stride_;
    const char* first_;
    Item low_, high_;
};

} // namespace

std::vector<double> BinaryArray::reals(const Source& source, bool imaginary, const Blame& blame) const {
    constexpr double largest = std::numeric_limits<double>::max();
    return Conversion<double>(source, *this, imaginary, -largest, largest).all(blame);
}

std::vector<Index> BinaryArray::indices(const Source& source, std::int64_t end, const Blame& blame) const {
    const auto last = static_cast<Index>(std::min<std::int64_t>(end - 1, std::numeric_limits<Index>::max()));
    return Conversion<Index>(source, *this, false, 0, last).all(blame);
}

} // namespace residua
