#pragma once

// The two libraries behind factorise(), through their 64-bit interfaces.

#include "kernels/solvers/direct/factors.hpp"

#include <cstdint>
#include <functional>
#include <vector>

namespace residua::suitesparse {

/// A matrix's compressed rows, which the libraries take for the columns of its transpose.
struct Rows {
    std::vector<std::int64_t> start{0}, columns;
    std::vector<double> values; ///< two for each entry if it is complex
    bool isComplex = false;

    std::int64_t size() const { return std::ssize(start) - 1; }
};

/// Is told the operations that the analysis foresees and the bytes of the factors, before the numbers are worked on.
/// It may throw.
using Forecast = std::function<void(double operations, double bytes)>;

/// Of a matrix that is given by the entries up to its diagonal. Null unless it is positive definite.
std::unique_ptr<Factors> cholesky(Rows& triangle, const Forecast& forecast);
/// An order of elimination, and what Cholesky's method would take in it.
struct Ordering {
    std::vector<std::int64_t> order;
    double operations = 0, entries = 0;
};
/// By minimum degree, or with `mayDissect` by METIS if that pays. Only the triangle's pattern is read.
Ordering orderingOf(Rows& triangle, bool mayDissect);
/// Null if the matrix is singular. With a `given` order it takes the pivots from the diagonal where it can; else it
/// finds its own.
std::unique_ptr<Factors> lu(const Rows& rows, const Ordering& given, const Forecast& forecast);

/// METIS takes as long as this many operations for each entry of the matrix, and often halves them.
constexpr double dissectionCost = 5e4;

} // namespace residua::suitesparse
