#pragma once

#include "kernels/base/portable.hpp"

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace residua {

/// Names, numbered as they come, in a hash table with open addressing. Looking names up is most of a reader's work, and
/// std::unordered_map misses the cache three times for each.
class NameIndex {
public:
    std::optional<Index> find(std::string_view name) const {
        const std::uint32_t hash = hashOf(name);
        for (std::size_t place = hash; slots_[place &= slots_.size() - 1].number >= 0; ++place)
            if (slots_[place].hash == hash && names_[slots_[place].number] == name)
                return slots_[place].number;
        return std::nullopt;
    }

    /// It must be new.
    void add(std::string name) {
        if (2 * names_.size() >= slots_.size())
            for (const Slot slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size())))
                if (slot.number >= 0)
                    insert(slot);
        insert({hashOf(name), static_cast<Index>(names_.size())});
        names_.push_back(std::move(name));
    }

    std::vector<std::string> names() && { return std::move(names_); }

private:
    struct Slot {
        std::uint32_t hash = 0;
        Index number = -1;
    };

    static std::uint32_t hashOf(std::string_view name) {
        return static_cast<std::uint32_t>(std::hash<std::string_view>()(name));
    }

    void insert(Slot slot) {
        std::size_t place = slot.hash;
        while (slots_[place &= slots_.size() - 1].number >= 0)
            ++place;
        slots_[place] = slot;
    }

    std::vector<std::string> names_;
    std::vector<Slot> slots_ = std::vector<Slot>(64); ///< a power of two
};

} // namespace residua
