#pragma once

#include "kernels/solvers/schema.hpp"

#include <concepts>
#include <string>

namespace residua {

/// A solver as a tree: a type from the schema, the values of its parameters, and a child in any of its slots.
///
/// Its text form is `type(name=value, ...)`, where a value is a number, a choice or a child, and `+child` at the end
/// stands for `preconditioner=child`. So `cg+amg` and `gmres(restart=50)+amg(smoother=ssor(omega=1.2))` are solvers.
class SolverSpec {
public:
    /// Of one parameter: a number or a choice as text, several choices, or none for the default.
    using Values = std::vector<std::string>;

    /// `auto`.
    SolverSpec() : SolverSpec(methods().types.front()) {}
    /// With every parameter at its default, and no child.
    explicit SolverSpec(const SolverType& type);
    /// Reads a method, as parse() does.
    template <std::convertible_to<std::string_view> Text>
    SolverSpec(const Text& text) : SolverSpec(parse(text, methods())) {}
    /// Throws std::invalid_argument, which says what is wrong and what there is to choose from.
    static SolverSpec parse(std::string_view text, const SolverFamily& family);

    const SolverType& type() const { return *type_; }
    const SolverTraits& traits() const { return type_->traits; }

    // These concern the root, and throw std::invalid_argument for a parameter or slot that its type lacks.

    /// As given, or else the default.
    Values values(std::string_view parameter) const;
    /// Unset if the solver is to find a value itself.
    std::optional<double> number(std::string_view parameter) const;
    bool isUsual(std::string_view parameter) const;
    /// The range is left to check(), since lessons go past it on purpose.
    void set(std::string_view parameter, Values values);
    void set(std::string_view parameter, std::optional<double> number);
    void setChild(std::string_view slot, SolverSpec child);

    /// False also if the root has no such parameter.
    bool chooses(std::string_view parameter, std::string_view choice) const;
    /// Null also if the root has no such slot.
    const SolverSpec* child(std::string_view slot) const;
    const SolverSpec* preconditioner() const { return child(preconditionerSlot); }

    // These concern the whole tree.

    /// Parents before their children.
    std::vector<const SolverSpec*> nodes() const;
    bool has(SolverTrait trait) const;
    bool takes(std::string_view parameter) const;
    /// Whether it runs only on the CPU.
    bool isSerial() const;
    /// A copy with the parameter set wherever there is one of that name.
    SolverSpec with(std::string_view parameter, const Values& values) const;
    SolverSpec with(std::string_view parameter, std::optional<double> number) const;
    /// Which value stays where both were given.
    enum class Keep { own, theirs };
    /// A copy that takes each value that was given to the root of `other`, wherever it is a parameter's name and, if it
    /// is a choice, one of that parameter's.
    SolverSpec inheriting(const SolverSpec& other, Keep keep = Keep::own) const;
    /// Throws std::invalid_argument for a value that the schema does not allow.
    void check() const;

    /// The text form, with no default written out. Equal solvers have equal texts.
    std::string text() const;
    /// Only the type and its preconditioner's, such as "qmrcgstab+ilu".
    std::string name() const;
    /// The same as the window says it, such as "QMRCGSTAB+ILU".
    std::string title() const;

    bool operator==(const SolverSpec& other) const { return type_ == other.type_ && text() == other.text(); }

private:
    std::size_t indexOf(std::string_view parameter) const;

    const SolverType* type_;
    std::vector<Values> given_;                               ///< for each of the type's parameters
    std::vector<std::shared_ptr<const SolverSpec>> children_; ///< for each of its slots; may be null
};

} // namespace residua
