#pragma once

// Reading and writing the shapes that structs are made of. What a file lacks keeps the value that it had. Writing
// changes nothing, which is why a shared constant may be passed through the same functions.

#include "engine/study/container.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>
#include <utility>

namespace residua::saved {

template <class Value>
void transfer(const Node& node, Value& value) {
    if constexpr (requires { node.transfer(value); }) {
        node.transfer(value);
    } else {
        auto wide = static_cast<std::int64_t>(value);
        node.transfer(wide);
        node.require(std::in_range<Value>(wide), "is out of range");
        if (node.reading())
            value = static_cast<Value>(wide);
    }
}

/// Calls the transfer() that fits, also one that is declared later.
inline constexpr auto byType = [](const Node& node, auto& value) { transfer(node, value); };

/// When reading, whether the file has this key. When writing, whether there is something to write.
inline bool isThere(const Node& parent, std::string_view key, bool hasContent) {
    return parent.reading() ? parent[key].present() : hasContent;
}

/// Transfers a member under its key. An empty optional, pointer or list is left out, and `how` gets its content.
template <class Value, class How = decltype(byType)>
void field(const Node& parent, std::string_view key, Value& value, const How& how = byType) {
    if (const Node node = parent[key]; !node.reading() || node.present())
        how(node, value);
}

template <class Value, class How = decltype(byType)>
void field(const Node& parent, std::string_view key, std::optional<Value>& value, const How& how = byType) {
    if (isThere(parent, key, value.has_value()))
        how(parent[key], parent.reading() ? value.emplace() : *value);
}

/// Text whose default is empty.
inline void field(const Node& parent, std::string_view key, std::string& text) {
    if (isThere(parent, key, !text.empty()))
        parent[key].transfer(text);
}

/// A switch whose default is off.
inline void flag(const Node& parent, std::string_view key, bool& isOn) {
    if (isThere(parent, key, isOn))
        parent[key].transfer(isOn);
}

/// An array of numbers, which lies beside the tree.
template <class Item>
void numbers(const Node& parent, std::string_view key, std::vector<Item>& values) {
    if (isThere(parent, key, !values.empty()))
        parent[key].numbers(values);
}

template <class Value, class How>
void shared(const Node& node, std::shared_ptr<const Value>& value, const How& how) {
    if (node.reading())
        value = std::make_shared<Value>();
    how(node, const_cast<Value&>(*value));
}

template <class Value, class How = decltype(byType)>
void field(const Node& parent, std::string_view key, std::shared_ptr<const Value>& value, const How& how = byType) {
    if (isThere(parent, key, value != nullptr))
        shared(parent[key], value, how);
}

template <class Item, class How = decltype(byType)>
void list(const Node& parent, std::string_view key, std::vector<Item>& items, const How& how = byType) {
    if (!parent.reading() && items.empty())
        return;
    const Node node = parent[key];
    const std::size_t count = node.items(items.size());
    if (node.reading())
        items.resize(count);
    for (std::size_t k = 0; k < count; ++k)
        how(node.item(k), items[k]);
}

/// A list of values that several places share. Each is written once, and its places hold its number.
template <class Value>
class SharedList {
public:
    using Pointer = std::shared_ptr<const Value>;

    SharedList(Node root, std::string_view key) : root_(std::move(root)), key_(key) {}

    /// Calls how(node, value) if this is the first place that has the value.
    template <class How>
    void refer(const Node& parent, std::string_view key, Pointer& value, const How& how) {
        if (!isThere(parent, key, value != nullptr))
            return;
        const Node place = parent[key], all = root_[key_];
        if (!parent.reading()) {
            const auto [known, isNew] = numbers_.try_emplace(value, std::ssize(numbers_));
            place.transfer(known->second);
            if (isNew)
                how(all.append(), value);
            return;
        }
        std::size_t number = 0;
        transfer(place, number);
        values_.resize(all.items(0));
        place.require(number < values_.size(), "is the number of something that the study lacks");
        if (!values_[number])
            how(all.item(number), values_[number]);
        value = values_[number];
    }

private:
    Node root_;
    std::string_view key_;
    std::unordered_map<Pointer, std::int64_t> numbers_; ///< of those that were written
    std::vector<Pointer> values_;                       ///< those that were read
};

/// An enumerator by its name in the file, which owes nothing to its number.
template <class Choice>
void choice(const Node& node, Choice& value, std::initializer_list<std::pair<Choice, std::string_view>> names) {
    using Row = std::pair<Choice, std::string_view>;
    const Row* row = std::ranges::find(names, value, &Row::first);
    if (row == names.end() && !node.reading())
        throw std::logic_error("A choice has no name in the study file.");
    std::string name(node.reading() ? "" : row->second);
    node.transfer(name);
    row = std::ranges::find(names, name, &Row::second);
    node.require(row != names.end(), "is not one of the known choices");
    if (node.reading())
        value = row->first;
}

} // namespace residua::saved
