#include "engine/fem/setup_text.hpp"

namespace residua {
namespace {

constexpr std::string_view componentLetters = "xyzn";

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// The last "=" that is no part of a comparison in a formula.
std::size_t findEquals(std::string_view text) {
    for (std::size_t k = text.size(); k-- > 0;) {
        if (text[k] != '=')
            continue;
        if (k == 0 || std::string_view("<>!=").find(text[k - 1]) == std::string_view::npos)
            return k;
        --k;
    }
    return std::string_view::npos;
}

} // namespace

Assignment parseAssignment(std::string_view text) {
    const std::size_t equals = findEquals(text);
    if (equals == std::string_view::npos)
        return {"", Assignment::all, std::string(trimmed(text))};
    std::string_view place = trimmed(text.substr(0, equals));
    auto component = Assignment::all;
    if (place.size() >= 2 && place[place.size() - 2] == ':')
        if (const std::size_t letter = componentLetters.find(place.back()); letter != std::string_view::npos) {
            component = static_cast<Assignment::Component>(letter);
            place.remove_suffix(2);
        }
    return {std::string(trimmed(place)), component, std::string(trimmed(text.substr(equals + 1)))};
}

bool setsPhysics(const ProblemSetup& setup) {
    return setup.ignoresStep || setup.physics != Physics::poisson ||
           std::ranges::any_of(assignmentLists,
                               [&](const AssignmentList& list) { return !(setup.*list.member).empty(); });
}

ProblemSetup withStepOf(const Input& input, ProblemSetup setup) {
    if (!input.step || setsPhysics(setup))
        return setup;
    setup.physics = input.step->setup.physics;
    for (const AssignmentList& list : assignmentLists)
        setup.*list.member = input.step->setup.*list.member;
    return setup;
}

std::string toText(const Assignment& assignment) {
    std::string place = assignment.place;
    if (assignment.component != Assignment::all)
        place += {':', componentLetters[assignment.component]};
    return place.empty() ? assignment.value : place + "=" + assignment.value;
}

} // namespace residua
