#include "app/cli/solver_flags.hpp"

#include "app/cli/flags.hpp"
#include "app/cli/terminal.hpp"
#include "engine/base/input_error.hpp"
#include "kernels/base/did_you_mean.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace residua::cli {
namespace {

/// Such as "jacobi, rb-sor, +ssor".
std::string typesThatTake(std::string_view parameter) {
    std::vector<std::string> names;
    for (const SolverFamily* family : {&methods(), &preconditioners()})
        for (const SolverType& type : family->types)
            if (!type.traits.automatic && type.parameter(parameter) != nullptr)
                names.push_back(fmt::format("{}{}", family == &methods() ? "" : "+", type.name));
    return fmt::to_string(fmt::join(names, ", "));
}

void takeValue(SolverSpec& given, const SolverParameter& parameter, const std::string& flag, const std::string& text) {
    if (parameter.isNumber()) {
        given.set(parameter.name, readNumber(flag, text));
        if (!parameter.allows(*given.number(parameter.name)))
            throw InputError(flag, fmt::format("'{}' is not {}", text, parameter.range()));
        return;
    }
    SolverSpec::Values values;
    if (parameter.kind == SolverParameter::anyOf) { // whose choices depend on the methods
        values = given.values(parameter.name);
    } else {
        std::vector<std::string_view> names(parameter.choices.size());
        std::ranges::transform(parameter.choices, names.begin(), &ParameterChoice::name);
        readChoice(flag, text, names);
    }
    values.push_back(text);
    given.set(parameter.name, std::move(values));
}

void requireOffered(const SolverSpec& given, const SolverParameter& parameter, std::span<const RunRequest> requests) {
    std::set<std::string> offered;
    for (const RunRequest& request : requests)
        for (const SolverSpec* node : request.solver.nodes())
            if (const SolverParameter* own = node->type().parameter(parameter.name);
                own != nullptr && !node->traits().automatic)
                for (const ParameterChoice& choice : own->choices)
                    offered.emplace(choice.name);
    for (const std::string& value : given.values(parameter.name))
        if (!offered.contains(value))
            throw InputError(fmt::format("The chosen methods have no {} '{}'{}", parameter.name, value,
                                         offered.empty()
                                             ? fmt::format("; {} offer a choice.", typesThatTake(parameter.name))
                                             : fmt::format(".{} Choose from: {}.",
                                                           didYouMean(value, {offered.begin(), offered.end()}),
                                                           fmt::join(offered, ", "))));
}

std::string describeType(const SolverType& type, std::string_view sign, const SolverType* above) {
    std::string text = fmt::format("  {:<14}{}\n", fmt::format("{}{}", sign, type.name), type.help);
    if (type.traits.automatic)
        return text;
    const auto addLine = [&](std::string_view name, std::string_view value, std::string_view help) {
        text += fmt::format("{:16}{:<26}{}\n", "", fmt::format("{}={}", name, value), help);
    };
    for (const SolverParameter& parameter : type.parameters) {
        const SolverParameter* earlier = above != nullptr ? above->parameter(parameter.name) : nullptr;
        if (parameter.isNumber())
            addLine(parameter.name, parameter.kind == SolverParameter::count ? "N" : "X",
                    fmt::format("{}; {} unless given", parameter.range(),
                                parameter.usual.empty() ? "automatic" : parameter.usual));
        else if (earlier != nullptr && std::ranges::equal(earlier->choices, parameter.choices, {},
                                                          &ParameterChoice::name, &ParameterChoice::name))
            addLine(parameter.name, "...", "the same");
        else
            for (const ParameterChoice& choice : parameter.choices)
                addLine(parameter.name, choice.name, choice.help);
    }
    for (const SolverSlot& slot : type.childSlots)
        if (slot.name != preconditionerSlot)
            addLine(slot.name, "NAME", fmt::format("any {}; {} unless given", slot.family().noun, slot.whenEmpty));
    return text;
}

std::string describeFamily(const SolverFamily& family, std::string_view sign) {
    std::string text;
    for (const SolverType* above = nullptr; const SolverType& type : family.types) {
        text += describeType(type, sign, above);
        above = type.traits.automatic ? nullptr : &type;
    }
    return text;
}

} // namespace

std::vector<Flag> parameterFlags(SolverSpec& given) {
    std::vector<Flag> flags;
    flags.reserve(given.type().parameters.size());
    for (const SolverParameter& parameter : given.type().parameters) {
        const std::string flag = fmt::format("--{}", parameter.name);
        flags.push_back(
            {flag, std::string(parameter.flagValue),
             fmt::format("{}, for {}{}", parameter.help, typesThatTake(parameter.name),
                         parameter.kind == SolverParameter::anyOf ? "; repeatable" : ""),
             [&given, &parameter, flag](const std::string& text) { takeValue(given, parameter, flag, text); }});
    }
    return flags;
}

void checkFlagsApply(const SolverSpec& given, std::span<const RunRequest> requests) {
    for (const SolverParameter& parameter : given.type().parameters) {
        const auto takesIt = [&](const RunRequest& request) { return request.solver.takes(parameter.name); };
        if (parameter.kind == SolverParameter::anyOf)
            requireOffered(given, parameter, requests);
        else if (!given.isUsual(parameter.name) && std::ranges::none_of(requests, takesIt))
            printMessage(fmt::format("--{} has no effect on the chosen methods.", parameter.name));
    }
}

std::string describeSolvers() {
    return "Methods and their parameters:\n" + describeFamily(methods(), "") +
           "\nPreconditioners for the Krylov methods, as in cg+amg:\n" + describeFamily(preconditioners(), "+") +
           "\nParameters go in brackets, as in -m 'gmres(restart=50)+amg(smoother=ssor(omega=1.2))'. A flag such as "
           "--omega\nsets one wherever the brackets do not.\n";
}

} // namespace residua::cli
