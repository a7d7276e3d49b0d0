#include "engine/study/systems.hpp"

#include "engine/diagnose/findings.hpp"
#include "engine/io/source.hpp"
#include "engine/study/view.hpp"

#include <fmt/format.h>

#include <iterator>
#include <utility>

namespace residua {

std::vector<const StudySystem*> systemsOf(const Study& study) {
    std::vector<const StudySystem*> systems;
    systems.reserve(systemCount(study));
    for (const StudySystem& system : study.earlier)
        systems.push_back(&system);
    systems.push_back(&study);
    for (const StudySystem& system : study.later)
        systems.push_back(&system);
    return systems;
}

StudySystem& systemAt(Study& study, std::size_t index) {
    const std::size_t selected = selectedSystem(study);
    return index < selected ? study.earlier[index] : index == selected ? study : study.later.at(index - selected - 1);
}

std::string systemTitle(const StudySystem& system, std::size_t index) {
    return system.name.empty() ? fmt::format("System {}", index + 1) : system.name;
}

void addSystem(Study& study, StudySystem system) {
    (study.problem ? study.later.emplace_back() : study) = std::move(system);
}

void selectSystem(Study& study, std::size_t index) {
    if (index == selectedSystem(study))
        return;
    setSystems(study, takeSystems(study), index);
    study.replayed = nullptr;
    study.view.selection.iteration.reset();
    confine(study.view.selection, study);
}

std::vector<StudySystem> takeSystems(Study& study) {
    std::vector<StudySystem> systems = std::exchange(study.earlier, {}), later = std::exchange(study.later, {});
    systems.push_back(std::exchange<StudySystem>(study, {}));
    std::ranges::move(later, std::back_inserter(systems));
    return systems;
}

void setSystems(Study& study, std::vector<StudySystem> systems, std::size_t selected) {
    static_cast<StudySystem&>(study) = std::move(systems.at(selected));
    const auto own = systems.begin() + static_cast<std::ptrdiff_t>(selected);
    study.later.assign(std::make_move_iterator(own + 1), std::make_move_iterator(systems.end()));
    systems.resize(selected);
    study.earlier = std::move(systems);
}

std::vector<StudySystem> systemsFor(const std::shared_ptr<const Problem>& problem,
                                    const std::shared_ptr<const Origin>& origin) {
    if (problem->furtherRhs.empty())
        return {{.problem = problem, .origin = origin}};
    Problem each = *problem;
    std::vector<std::vector<double>> columns = std::exchange(each.furtherRhs, {});
    columns.insert(columns.begin(), std::exchange(each.system->rhs, {}));
    // Each has its own copy of what a Problem holds by value.
    std::size_t values = each.system->start.size() + each.system->nearNullSpace.values.size();
    for (const DofField& field : each.dofs.fields)
        values += 2 * field.nodes.unknownOf.size() + field.nodes.weights.size();
    requireMemory(static_cast<double>(columns.size() * values * sizeof(double)));

    std::vector<StudySystem> systems;
    for (std::vector<double>& column : columns) {
        auto own = std::make_shared<Problem>(each);
        own->system->rhs = std::move(column);
        if (!systems.empty())
            judgeLoadAgain(*own);
        systems.push_back(
            {.problem = std::move(own), .origin = origin, .name = fmt::format("Right side {}", systems.size() + 1)});
    }
    return systems;
}

} // namespace residua
