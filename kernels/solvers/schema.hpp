#pragma once

// The schema of solvers: one row for each method and preconditioner. The command line, the window's editor, studies,
// titles, citations and PETSc's options all read it, so none of them names a method.

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace residua {

template <class Real>
class IterativeMethod;
template <class Real>
class LinearOperator;
template <class Real>
struct Setup;
struct SolverType;

/// Builds a Product<Real> in either precision.
template <template <class> class Product>
struct Constructors {
    std::unique_ptr<Product<double>> (*inDouble)(Setup<double>&) = nullptr;
    std::unique_ptr<Product<float>> (*inSingle)(Setup<float>&) = nullptr;

    explicit operator bool() const { return inDouble != nullptr && inSingle != nullptr; }
    auto operator()(Setup<double>& setup) const { return inDouble(setup); }
    auto operator()(Setup<float>& setup) const { return inSingle(setup); }
};

/// What a type's file gives its row: a method to iterate with, or an operator to be another solver's child.
struct Factory {
    Constructors<IterativeMethod> method;
    Constructors<LinearOperator> linearOperator;
};

/// What a type needs of a system, and what the code that drives it may assume.
struct SolverTraits {
    bool automatic = false; ///< chooses other methods, and hands its parameters on to them
    bool direct = false;    ///< factorises on the CPU, in double precision and with no treatment
    bool byLu = false;      ///< with direct: it does not try Cholesky's method
    bool foreign = false;   ///< stands for the solver of a run that another program made
    bool krylov = false;    ///< its curve is a recurrence's, not the true residual
    bool needsSymmetry = false;
    bool allowsIndefinite = false; ///< with needsSymmetry: only its preconditioner must be definite
    bool needsDiagonal = false;
    bool boundsResidual = false; ///< its curve lies above the residual
    bool cycles = false;         ///< starts anew after as many iterations as its parameter `restart` says
    bool streams = false;        ///< goes on when the matrix does not fit on the GPU
    bool isDiagonal = false;     ///< a preconditioner that methods merge into their kernels
    bool readsModes = false;     ///< uses the system's near-null space
    bool splits = false;         ///< a preconditioner whose children work on blocks of the matrix
    bool varies = false;         ///< a preconditioner that is not linear
    bool flexible = false;       ///< a method that can take such a one
};

/// A name of its own also keeps nvcc from writing parentheses that GCC warns of.
using SolverTrait = bool SolverTraits::*;

struct ParameterChoice {
    std::string_view name;
    std::string_view help;
    std::string_view title = {}; ///< in the window, if not its name
    bool serial = false;         ///< the method then runs only on the CPU
};

struct SolverParameter {
    enum Kind { real, count, oneOf, anyOf };

    std::string_view name;  ///< in the text form, and as a flag
    std::string_view title; ///< in the window and in messages
    std::string_view help;
    Kind kind = real;
    std::string_view usual = {}; ///< the default; empty if the solver finds a value itself
    /// A count may equal both. A real lies between them, and may equal the first if `includesLeast`.
    double least = 0, most = 0;
    bool includesLeast = false;
    std::vector<ParameterChoice> choices = {};
    std::string_view mark = "{}";    ///< in a run's title, around a value that is not the default
    std::string_view flagValue = {}; ///< such as "N" in "--restart N"; empty if it has no flag
    std::string_view petsc = {};     ///< options around a value that is not the default; empty if PETSc has none

    bool isNumber() const { return kind == real || kind == count; }
    bool allows(double number) const;
    /// Such as "between 0 and 2".
    std::string range() const;
    /// Null if there is none.
    const ParameterChoice* choice(std::string_view named) const;
};

/// The parameter that picks among ways to compute the same iterates, which the timings compare.
constexpr std::string_view kernelParameter = "kernel";

/// The types of one role.
struct SolverFamily {
    std::string_view noun; ///< such as "preconditioner"
    std::vector<SolverType> types;

    /// Null if there is none.
    const SolverType* find(std::string_view name) const;
};

/// A place for a child.
struct SolverSlot {
    std::string_view name;
    std::string_view title;
    std::string_view help;
    std::string_view whenEmpty; ///< what the window calls having no child
    const SolverFamily& (*family)() = nullptr;
    std::string_view petscPrefix = {}; ///< of the child's options
    std::string_view petscWhenFilled = {}, petscWhenEmpty = {};
};

/// The slot that "+" fills.
constexpr std::string_view preconditionerSlot = "preconditioner";

struct Publication {
    enum When { always, onGpu, ifStreamed };

    std::string_view topic; ///< such as "CG"
    std::string_view citation;
    When when = always;
};

/// How a type is asked of PETSc.
struct PetscForm {
    std::string_view options;          ///< the nearest; empty if nothing is near
    std::string_view differences = {}; ///< in sentences: where PETSc does otherwise, or that it has no counterpart
    /// Options that replace the first under a method that has this trait.
    SolverTrait under = nullptr;
    std::string_view instead = {};
    std::string_view whenReordered = {};
    std::string_view norm = "unpreconditioned"; ///< that a method stops by
};

/// In the order of Qt's pen styles.
enum class Dash { solid = 1, dashed, dotted, dashDot, dashDotDot };

/// How a run's curve is drawn: in its method's colour, and with its preconditioner's dash unless that is solid.
struct RunStyle {
    static constexpr int ink = 6; ///< the last of the palette
    int colour = 0;
    Dash dash = Dash::solid;
    bool operator==(const RunStyle&) const = default;
};

/// One row of the schema.
struct SolverType {
    std::string_view name;  ///< on the command line
    std::string_view title; ///< in the window
    std::string_view help;
    SolverTraits traits = {};
    std::vector<SolverParameter> parameters = {};
    std::vector<SolverSlot> childSlots = {};
    Factory make = {}; ///< empty if it is automatic or direct: the engine runs those
    std::vector<Publication> papers = {};
    PetscForm petsc = {};
    std::optional<RunStyle> style = {};
    /// Another name for it, which also fills its preconditioner's slot unless a "+" follows.
    struct Shorthand {
        std::string_view name, preconditioner;
    } shorthand = {};

    /// Null if there is none.
    const SolverParameter* parameter(std::string_view named) const;
};

/// The first is `auto`. Its parameters are all those that have a flag.
const SolverFamily& methods();
const SolverFamily& preconditioners();
/// The type of a solver that the schema does not have. It is in no family, and cannot be built.
const SolverType& foreignSolver();

} // namespace residua
