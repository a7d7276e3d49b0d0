#include "engine/io/meshes/abaqus_catalogue.hpp"

namespace residua {

bool AbaqusCatalogue::resolve(const std::string& prefix, std::string_view field, std::vector<Index>& members) {
    const std::string name = keyOfName(prefix, field);
    if (const auto known = sets.find(name); known != sets.end()) {
        known->second.tidy();
        requireMemory(2.0 * sizeof(Index) * static_cast<double>(members.size()));
        members.insert(members.end(), known->second.members.begin(), known->second.members.end());
        return true;
    }
    const std::size_t start = name.rfind('.') + 1;
    const auto instance = byInstance.find(name.substr(0, start));
    const auto id = toInteger(std::string_view(name).substr(start));
    const auto place = id && instance != byInstance.end() ? instance->second.ids.find(*id) : std::nullopt;
    if (place)
        members.push_back(instance->second.positions[*place]);
    return place.has_value();
}

void AbaqusCatalogue::generate(const std::string& prefix, const AbaqusLine& line, std::vector<Index>& members) {
    const std::int64_t first = line.integer(0, "a number"), last = line.integer(1, "a number");
    const std::int64_t step = line.fields.size() > 2 ? line.integer(2, "a step") : 1;
    if (first < 0 || last < first || step < 1)
        line.fail("expected a first number, a last one that is no smaller, and a positive step");
    Numbered& numbered = byInstance[lowercase(prefix)];
    // Number by number while they are defined, as they mostly are.
    std::int64_t id = first;
    for (auto place = numbered.ids.find(id); place; place = numbered.ids.find(id += step)) {
        members.push_back(numbered.positions[*place]);
        if (last - id < step)
            return;
    }
    // A range with gaps may be far wider than the model.
    for (std::size_t k = numbered.sorted.size(); k < numbered.positions.size(); ++k)
        numbered.sorted.emplace_hint(numbered.sorted.end(), numbered.ids.ids()[k], numbered.positions[k]);
    for (auto next = numbered.sorted.lower_bound(id); next != numbered.sorted.end() && next->first <= last;) {
        const std::int64_t past = (next->first - first) % step;
        if (past == 0)
            members.push_back(next->second);
        if (last - next->first < step - past)
            return;
        next = numbered.sorted.lower_bound(next->first + (step - past));
    }
}

} // namespace residua
