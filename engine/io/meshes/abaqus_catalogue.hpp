#pragma once

#include "engine/base/text.hpp"
#include "engine/io/meshes/abaqus_deck.hpp"
#include "engine/io/meshes/mesh_builder.hpp"

#include <algorithm>

namespace residua {

/// The nodes or the elements of a model, by their numbers within each instance, and the sets of them.
struct AbaqusCatalogue {
    struct Numbered {
        IdNumbering ids;
        std::vector<Index> positions;         ///< in the MeshBuilder
        std::map<std::int64_t, Index> sorted; ///< the positions by id, as far as generate() has needed them

        /// False if the id is there already.
        bool add(std::int64_t id, Index position) {
            if (!ids.add(id))
                return false;
            positions.push_back(position);
            return true;
        }
    };
    struct Set {
        std::string name;
        std::vector<Index> members;
        bool isInternal = false;
        bool lacksMembers = false; ///< it lists some that are not defined
        std::size_t tidied = 0;    ///< how many members it had when they were last sorted, and their repeats dropped

        /// Sorts only when the set has doubled, so that many small additions stay cheap.
        void add(std::span<const Index> more) {
            members.insert(members.end(), more.begin(), more.end());
            if (members.size() > 2 * tidied)
                tidy();
        }
        void tidy() {
            if (members.size() == tidied)
                return;
            std::ranges::sort(members);
            members.erase(std::ranges::unique(members).begin(), members.end());
            tidied = members.size();
        }
    };

    std::map<std::string, Numbered> byInstance = {}; ///< by "instance." in lower case; "" is the model itself
    std::map<std::string, Set> sets = {};

    Set& set(const std::string& name) { return sets.try_emplace(lowercase(name), Set{name, {}}).first->second; }

    /// Appends what a field stands for: a number, a set, or either after "instance.". False if it is not defined.
    bool resolve(const std::string& prefix, std::string_view field, std::vector<Index>& members);
    /// Appends those of first, first + step, ... last that are defined.
    void generate(const std::string& prefix, const AbaqusLine& line, std::vector<Index>& members);
};

} // namespace residua
