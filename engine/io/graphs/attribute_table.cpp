#include "engine/io/graphs/attribute_table.hpp"

#include "engine/base/text.hpp"
#include "engine/io/source.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

/// A default value is copied to each item, so a small file can ask for much.
void requireRoomFor(const GraphAttribute& attribute, std::size_t items, std::size_t bytes) {
    constexpr std::size_t bytesAnItem = sizeof(Index) + sizeof(std::int64_t), worthAsking = 1 << 20;
    if (attribute.items.size() + items <= attribute.items.capacity() &&
        attribute.text.size() + bytes <= attribute.text.capacity())
        return;
    if (const std::size_t held = bytesAnItem * attribute.items.size() + attribute.text.size(); held > worthAsking)
        requireMemory(2.0 * static_cast<double>(held));
}

} // namespace

AttributeTable::Key AttributeTable::key(std::string_view name) {
    if (const auto known = keys_.find(name); known != keys_.end())
        return known->second;
    if (attributes_.size() == most)
        return most;
    attributes_.emplace_back(validUtf8(name));
    return keys_.emplace(name, keys_.size()).first->second;
}

void AttributeTable::set(Key key, Index item, std::string_view value) {
    if (key == most) {
        hasDropped_ = true;
    } else if (GraphAttribute& attribute = attributes_[key];
               attribute.items.empty() || attribute.items.back() <= item) {
        requireRoomFor(attribute, 1, value.size());
        attribute.set(item, value);
    } else {
        late_[key][item] = value;
    }
}

void AttributeTable::append(const AttributeTable& other, Index first) {
    hasDropped_ = hasDropped_ || other.hasDropped_;
    for (const GraphAttribute& more : other.attributes_) {
        const Key own = key(more.name);
        hasDropped_ = hasDropped_ || own == most;
        if (own == most)
            continue;
        GraphAttribute& attribute = attributes_[own];
        requireRoomFor(attribute, more.items.size(), more.text.size());
        const std::size_t before = attribute.items.size();
        attribute.items.insert(attribute.items.end(), more.items.begin(), more.items.end());
        attribute.ends.insert(attribute.ends.end(), more.ends.begin(), more.ends.end());
        for (std::size_t k = before; k < attribute.items.size(); ++k) {
            attribute.items[k] += first;
            attribute.ends[k] += std::ssize(attribute.text);
        }
        attribute.text += more.text;
    }
}

std::vector<GraphAttribute> AttributeTable::finish(std::vector<std::string>& notes) {
    for (auto& [key, values] : late_) {
        GraphAttribute& attribute = attributes_[key];
        for (std::size_t k = 0; k < attribute.items.size(); ++k)
            values.try_emplace(attribute.items[k], attribute.at(k));
        attribute = {attribute.name};
        for (const auto& [item, value] : values)
            attribute.set(item, value);
    }
    std::erase_if(attributes_, [](const GraphAttribute& attribute) { return attribute.items.empty(); });
    if (hasDropped_)
        notes.push_back(fmt::format("Left out: all attributes after the first {}.", most));
    return std::move(attributes_);
}

} // namespace residua
