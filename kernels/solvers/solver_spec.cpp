#include "kernels/solvers/solver_spec.hpp"

#include "kernels/base/did_you_mean.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace residua {
namespace {

template <class Row>
std::vector<std::string> namesOf(const std::vector<Row>& rows) {
    std::vector<std::string> names;
    names.reserve(rows.size());
    for (const Row& row : rows)
        names.emplace_back(row.name);
    return names;
}

/// `lack` is such as "There is no method".
std::invalid_argument unknownName(std::string_view lack, std::string_view name, const std::vector<std::string>& names) {
    return std::invalid_argument(
        fmt::format("{} '{}'.{}{}", lack, name, didYouMean(name, names),
                    names.empty() ? " It takes none." : fmt::format(" Choose from: {}.", fmt::join(names, ", "))));
}

double numberFrom(const SolverParameter& parameter, std::string_view text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size())
        throw std::invalid_argument(fmt::format("{} must be a number, not '{}'.", parameter.title, text));
    return number;
}

SolverSpec::Values valuesFrom(std::optional<double> number) {
    return number ? SolverSpec::Values{fmt::format("{}", *number)} : SolverSpec::Values{};
}

/// Reads the text form by recursive descent.
class SpecReader {
public:
    explicit SpecReader(std::string_view text) : whole_(text), rest_(text) {}

    SolverSpec readAll(const SolverFamily& family) {
        SolverSpec spec = read(family, 1);
        if (!rest_.empty())
            throw expected("the end");
        return spec;
    }

private:
    SolverSpec read(const SolverFamily& family, int depth) {
        // Each level of nesting can multiply the work.
        constexpr int deepest = 6;
        if (depth > deepest)
            throw std::invalid_argument(fmt::format("Solvers nest at most {} deep.", deepest));
        const std::string_view name = wordBefore("(),=+");
        const auto type = std::ranges::find_if(family.types, [&](const SolverType& row) {
            return row.name == name || (!name.empty() && row.shorthand.name == name);
        });
        if (type == family.types.end())
            throw unknownName(fmt::format("There is no {}", family.noun), name, namesOf(family.types));

        SolverSpec spec(*type);
        if (skip('(') && !skip(')')) {
            std::vector<std::string_view> seen;
            do
                readArgument(spec, seen, depth);
            while (skip(','));
            if (!skip(')'))
                throw expected("',' or ')'");
        }
        if (skip('+'))
            readChild(spec, preconditionerSlot, depth);
        if (name != type->name && spec.preconditioner() == nullptr)
            spec.setChild(preconditionerSlot, SolverSpec::parse(type->shorthand.preconditioner, preconditioners()));
        return spec;
    }

    void readArgument(SolverSpec& spec, std::vector<std::string_view>& seen, int depth) {
        const SolverType& type = spec.type();
        const std::string_view name = wordBefore("(),=");
        std::vector<std::string> names = namesOf(type.parameters);
        std::ranges::move(namesOf(type.childSlots), std::back_inserter(names));
        if (std::ranges::count(names, name) == 0)
            throw unknownName(fmt::format("{} has no parameter", type.name), name, names);
        if (!skip('='))
            throw expected("'='");
        const SolverParameter* parameter = type.parameter(name);
        if (parameter == nullptr) {
            readChild(spec, name, depth);
            return;
        }
        SolverSpec::Values values = std::ranges::count(seen, name) > 0 ? spec.values(name) : SolverSpec::Values{};
        const std::string_view value = wordBefore("(),=");
        values.push_back(parameter->isNumber() ? valuesFrom(numberFrom(*parameter, value)).front()
                                               : std::string(value));
        spec.set(name, std::move(values));
        seen.push_back(name);
    }

    void readChild(SolverSpec& spec, std::string_view name, int depth) {
        const SolverType& type = spec.type();
        const auto slot = std::ranges::find(type.childSlots, name, &SolverSlot::name);
        if (slot == type.childSlots.end())
            throw std::invalid_argument(fmt::format("{} takes no {}; only the Krylov methods do.", type.name, name));
        if (spec.child(name) != nullptr)
            throw std::invalid_argument(fmt::format("{} takes one {} at a time.", type.name, name));
        spec.setChild(name, read(slot->family(), depth + 1));
    }

    void skipBlanks() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

    bool skip(char sign) {
        if (!rest_.starts_with(sign))
            return false;
        rest_.remove_prefix(1);
        skipBlanks();
        return true;
    }

    std::string_view wordBefore(std::string_view signs) {
        skipBlanks();
        const std::string_view word = rest_.substr(0, std::min(rest_.find_first_of(signs), rest_.find(' ')));
        rest_.remove_prefix(word.size());
        skipBlanks();
        return word;
    }

    std::invalid_argument expected(std::string_view wanted) const {
        return std::invalid_argument(fmt::format(
            "In '{}', {} should follow '{}'. A solver is written as in gmres(restart=50)+amg(smoother=ilu).", whole_,
            wanted, whole_.substr(0, whole_.size() - rest_.size())));
    }

    std::string_view whole_, rest_;
};

} // namespace

SolverSpec::SolverSpec(const SolverType& type)
    : type_(&type), given_(type.parameters.size()), children_(type.childSlots.size()) {}

SolverSpec SolverSpec::parse(std::string_view text, const SolverFamily& family) {
    SolverSpec spec = SpecReader(text).readAll(family);
    spec.check();
    return spec;
}

std::size_t SolverSpec::indexOf(std::string_view parameter) const {
    const SolverParameter* row = type_->parameter(parameter);
    if (row == nullptr)
        throw unknownName(fmt::format("{} has no parameter", type_->name), parameter, namesOf(type_->parameters));
    return row - type_->parameters.data();
}

SolverSpec::Values SolverSpec::values(std::string_view parameter) const {
    const std::size_t k = indexOf(parameter);
    const std::string_view usual = type_->parameters[k].usual;
    return given_[k].empty() && !usual.empty() ? Values{std::string(usual)} : given_[k];
}

std::optional<double> SolverSpec::number(std::string_view parameter) const {
    const Values own = values(parameter);
    return own.empty() ? std::nullopt : std::optional(numberFrom(*type_->parameter(parameter), own.front()));
}

bool SolverSpec::isUsual(std::string_view parameter) const {
    return values(parameter) == SolverSpec(*type_).values(parameter);
}

void SolverSpec::set(std::string_view parameter, Values values) {
    const std::size_t k = indexOf(parameter);
    const std::vector<ParameterChoice>& choices = type_->parameters[k].choices;
    std::ranges::sort(values, {}, [&](const std::string& value) {
        return std::pair(std::ranges::find(choices, value, &ParameterChoice::name), std::string_view(value));
    });
    values.erase(std::ranges::unique(values).begin(), values.end());
    given_[k] = std::move(values);
}

void SolverSpec::set(std::string_view parameter, std::optional<double> number) {
    set(parameter, valuesFrom(number));
}

void SolverSpec::setChild(std::string_view slot, SolverSpec child) {
    const auto row = std::ranges::find(type_->childSlots, slot, &SolverSlot::name);
    if (row == type_->childSlots.end() || row->family().find(child.type().name) != &child.type())
        throw std::invalid_argument(fmt::format("{} cannot be the {} of {}.", child.type().name, slot, type_->name));
    children_[row - type_->childSlots.begin()] = std::make_shared<const SolverSpec>(std::move(child));
}

bool SolverSpec::chooses(std::string_view parameter, std::string_view choice) const {
    return type_->parameter(parameter) != nullptr && std::ranges::count(values(parameter), choice) > 0;
}

const SolverSpec* SolverSpec::child(std::string_view slot) const {
    const auto row = std::ranges::find(type_->childSlots, slot, &SolverSlot::name);
    return row != type_->childSlots.end() ? children_[row - type_->childSlots.begin()].get() : nullptr;
}

std::vector<const SolverSpec*> SolverSpec::nodes() const {
    std::vector<const SolverSpec*> all{this};
    for (const auto& child : children_)
        if (child)
            std::ranges::copy(child->nodes(), std::back_inserter(all));
    return all;
}

bool SolverSpec::has(SolverTrait trait) const {
    return std::ranges::any_of(nodes(), [&](const SolverSpec* node) { return node->traits().*trait; });
}

bool SolverSpec::takes(std::string_view parameter) const {
    return std::ranges::any_of(nodes(),
                               [&](const SolverSpec* node) { return node->type_->parameter(parameter) != nullptr; });
}

bool SolverSpec::isSerial() const {
    if (traits().automatic) // its choices are for whichever method it picks
        return false;
    for (const SolverSpec* node : nodes())
        for (const SolverParameter& parameter : node->type_->parameters)
            for (const ParameterChoice& choice : parameter.choices)
                if (choice.serial && node->chooses(parameter.name, choice.name))
                    return true;
    return has(&SolverTraits::direct);
}

SolverSpec SolverSpec::with(std::string_view parameter, const Values& values) const {
    SolverSpec copy = *this;
    if (type_->parameter(parameter) != nullptr)
        copy.set(parameter, values);
    for (auto& child : copy.children_)
        if (child)
            child = std::make_shared<const SolverSpec>(child->with(parameter, values));
    return copy;
}

SolverSpec SolverSpec::with(std::string_view parameter, std::optional<double> number) const {
    return with(parameter, valuesFrom(number));
}

SolverSpec SolverSpec::inheriting(const SolverSpec& other, Keep keep) const {
    SolverSpec copy = *this;
    for (const SolverParameter& parameter : type_->parameters) {
        if (other.type_->parameter(parameter.name) == nullptr ||
            (keep == Keep::own && !given_[indexOf(parameter.name)].empty()))
            continue;
        Values offered = other.given_[other.indexOf(parameter.name)];
        if (!parameter.isNumber())
            std::erase_if(offered, [&](const std::string& value) { return parameter.choice(value) == nullptr; });
        if (!offered.empty())
            copy.set(parameter.name, std::move(offered));
    }
    for (auto& child : copy.children_)
        if (child)
            child = std::make_shared<const SolverSpec>(child->inheriting(other, keep));
    return copy;
}

void SolverSpec::check() const {
    for (const SolverSpec* node : nodes())
        for (const SolverParameter& parameter : node->type_->parameters) {
            const Values own = node->values(parameter.name);
            if (own.size() > 1 && parameter.kind != SolverParameter::anyOf)
                throw std::invalid_argument(
                    fmt::format("{} takes one {} at a time.", node->type_->name, parameter.name));
            for (const std::string& value : own) {
                if (parameter.isNumber() && !parameter.allows(numberFrom(parameter, value)))
                    throw std::invalid_argument(fmt::format("{} must be {}.", parameter.title, parameter.range()));
                if (!parameter.isNumber() && parameter.choice(value) == nullptr)
                    throw unknownName(fmt::format("{} has no {}", node->type_->name, parameter.name), value,
                                      namesOf(parameter.choices));
            }
        }
}

std::string SolverSpec::text() const {
    std::vector<std::string> arguments;
    for (const SolverParameter& parameter : type_->parameters)
        if (!isUsual(parameter.name))
            for (const std::string& value : values(parameter.name))
                arguments.push_back(fmt::format("{}={}", parameter.name, value));
    for (const SolverSlot& slot : type_->childSlots)
        if (const SolverSpec* own = child(slot.name); own != nullptr && slot.name != preconditionerSlot)
            arguments.push_back(fmt::format("{}={}", slot.name, own->text()));
    return fmt::format("{}{}{}", type_->name, arguments.empty() ? "" : fmt::format("({})", fmt::join(arguments, ",")),
                       preconditioner() != nullptr ? "+" + preconditioner()->text() : "");
}

std::string SolverSpec::name() const {
    return std::string(type_->name) + (preconditioner() != nullptr ? "+" + preconditioner()->name() : "");
}

std::string SolverSpec::title() const {
    return std::string(type_->title) + (preconditioner() != nullptr ? "+" + preconditioner()->title() : "");
}

} // namespace residua
