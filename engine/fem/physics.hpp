#pragma once

// Each physics on one cell: its equations, and the flux or the stress of a solution. All throw InputError for a formula
// that fails in the cell.

#include "engine/fem/coefficients.hpp"

namespace residua::fem {

/// An element matrix and its load vector, numbered by node and within a node by component. They start as zero.
struct CellSystem {
    int size;
    double* entries;

    static constexpr std::size_t entriesFor(std::size_t size) { return size * (size + 1); }
    double& matrix(int row, int column) const { return entries[row * (size + 1) + column]; }
    double& load(int row) const { return matrix(row, size); }
};

/// The largest values that were met in a cell; zero in a flat one.
struct CellMedium {
    double stiffness = 0; ///< the coefficient, or Young's modulus
    double peclet = 0;    ///< |v| h / k, with h the cell's length along the flow
    double poisson = 0;
};

/// A stress in the order xx, yy, zz, xy, yz, xz; or a heat flux in the first three.
using Flux = std::array<double, 6>;

/// -div(k grad u) + v . grad u + c u = f
CellMedium integrateTransport(const Coefficients& given, Index cell, const Element& element, const CellSystem& system);
/// Writes -k grad u for each sample. `values` are those at the element's nodes.
void findHeatFluxes(const Coefficients& given, Index cell, const Element& element, std::span<const double> values,
                    Flux* fluxes);

/// -div(lambda tr(e) I + 2 mu e) = f, where e is the symmetric part of grad u
CellMedium integrateElasticity(const Coefficients& given, Index cell, const Element& element, const CellSystem& system);
void findStresses(const Coefficients& given, Index cell, const Element& element, std::span<const double> values,
                  Flux* stresses);

inline CellMedium integrateCell(const Coefficients& given, Index cell, const CellSystem& system) {
    const Element element(given.mesh->points, given.mesh->cells, cell, given.ruleFor(cell));
    return (given.physics == Physics::elasticity ? integrateElasticity : integrateTransport)(given, cell, element,
                                                                                             system);
}

} // namespace residua::fem
