#include "engine/io/graphs/attribute_table.hpp"

#include "engine/base/text.hpp"
#include "engine/io/graphs/reserve.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

void reserveMore(GraphAttribute& attribute, std::size_t items, std::size_t bytes) {
    reserveAmply(attribute.items, attribute.items.size() + items);
    reserveAmply(attribute.ends, attribute.ends.size() + items);
    reserveAmply(attribute.text, attribute.text.size() + bytes);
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

void AttributeTable::setAnyhow(Key key, Index item, std::string_view value) {
    if (key == most) {
        hasDropped_ = true;
    } else if (GraphAttribute& attribute = attributes_[key];
               attribute.items.empty() || attribute.items.back() <= item) {
        reserveMore(attribute, 1, value.size());
        attribute.set(item, value);
    } else {
        late_[key][item] = value;
    }
}

void AttributeTable::declare(Key key, std::string_view type) {
    if (key == most || type.empty())
        return;
    std::string name = lowercase(type);
    if (isOneOf(name, "integer short byte"))
        name = "int";
    else if (!isOneOf(name, "boolean int long float double"))
        name = "string";
    if (const auto [known, isNew] = types_.try_emplace(key, name); !isNew && known->second != name)
        known->second.clear();
}

void AttributeTable::expect(Key key, std::size_t values) {
    reserveAmply(attributes_[key].items, values, values);
    reserveAmply(attributes_[key].ends, values, values);
    reserveAmply(attributes_[key].text, 2 * values);
}

void AttributeTable::append(const AttributeTable& other, Index first) {
    hasDropped_ = hasDropped_ || other.hasDropped_;
    for (const GraphAttribute& more : other.attributes_) {
        const Key own = key(more.name);
        hasDropped_ = hasDropped_ || own == most;
        if (own == most)
            continue;
        GraphAttribute& attribute = attributes_[own];
        reserveMore(attribute, more.items.size(), more.text.size());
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
    for (const auto& [key, type] : types_)
        attributes_[key].type = type;
    std::erase_if(attributes_, [](const GraphAttribute& attribute) { return attribute.items.empty(); });
    if (hasDropped_)
        notes.push_back(fmt::format("Left out: all attributes after the first {}.", most));
    return std::move(attributes_);
}

} // namespace residua
