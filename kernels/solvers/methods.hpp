#pragma once

// The table of methods and preconditioners, which the window, the command line and the help text all read.

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace residua {

template <class Real>
class IterativeMethod;
template <class Real>
class Preconditioner;
template <class Real>
struct Setup;

/// Builds a Product<Real> in either precision.
template <template <class> class Product>
struct Factory {
    std::unique_ptr<Product<double>> (*inDouble)(Setup<double>&) = nullptr;
    std::unique_ptr<Product<float>> (*inSingle)(Setup<float>&) = nullptr;

    auto operator()(Setup<double>& setup) const { return inDouble(setup); }
    auto operator()(Setup<float>& setup) const { return inSingle(setup); }
};

/// What a method needs, and which of the settings it reads.
struct MethodTraits {
    bool krylov = false; ///< takes a preconditioner; its curve is a recurrence's, not the true residual
    bool needsSymmetry = false;
    bool needsDiagonal = false;
    bool omega = false;
    bool damping = false;
    bool restart = false;
    bool order = false;
    bool streams = false; ///< goes on when the matrix does not fit on the GPU
    /// Whether the kernels are switches that combine, rather than alternatives.
    bool kernelsCombine = false;
};

struct KernelInfo {
    std::string_view name;
    std::string_view summary;
};

struct MethodInfo {
    std::string_view name;  ///< on the command line
    std::string_view title; ///< in the window
    std::string_view summary;
    MethodTraits traits;
    std::span<const KernelInfo> kernels;
    Factory<IterativeMethod> make; ///< empty for `auto` and `sparse-lu`, which are not iterations
};

struct PreconditionerInfo {
    std::string_view name;
    std::string_view title;
    std::string_view summary;
    Factory<Preconditioner> make;
    bool omega = false;
    bool anyNumbering = false; ///< it is the same however the unknowns are numbered
};

std::span<const MethodInfo> methods();
std::span<const PreconditionerInfo> preconditioners();

/// A method with its preconditioner, if it has one.
struct Method {
    const MethodInfo* info = nullptr;
    const PreconditionerInfo* preconditioner = nullptr;

    /// Reads a name such as "cg", "qmrcgstab+ilu" or "pqmrcgstab". Throws std::invalid_argument with the choices.
    static Method parse(std::string_view name);
    std::string name() const;
    /// Such as "QMRCGSTAB+ILU".
    std::string title() const;
    /// The method's, with the settings that its preconditioner reads.
    MethodTraits traits() const;
};

} // namespace residua
