#include "engine/fem/physics.hpp"

#include "engine/mesh/geometry.hpp"

#include <algorithm>

namespace residua::fem {
namespace {

struct Upwinding {
    double weight = 0;
    double cellPeclet = 0;
};

/// The streamline upwind weight of Brooks and Hughes (1982), with the cell's length along the flow taken from the
/// rates at which the flow crosses its shape functions. At second order it is their critical one, which vanishes where
/// the cell resolves the flow and so leaves the order of convergence whole.
Upwinding upwinding(double speed, std::span<const double> rates, double diffusion, bool isSecondOrder) {
    double crossings = 0;
    for (const double rate : rates)
        crossings += std::abs(rate);
    if (crossings == 0)
        return {};
    const double peclet = speed * speed / (crossings * diffusion);
    const double share = isSecondOrder   ? std::max(0.0, 1 - 1 / peclet)
                         : peclet < 1e-3 ? peclet / 3
                                         : 1 / std::tanh(peclet) - 1 / peclet;
    return {share / crossings, 2 * peclet};
}

/// Adds the terms of the flow at one point, and tests the whole residual along it. Returns the cell Péclet number.
double addFlow(const Coefficients& given, Index cell, const Element& element, const Sample& at, double weight,
               const CellSystem& system) {
    const int nodes = element.nodes();
    const bool isSecondOrder = nodes > element.corners();
    const double f = given.source[cell](at.position)[0], k = given.medium[cell](at.position)[0];
    const Point v = given.velocity[cell](at.position);
    std::array<double, maxNodes> rates{}, residuals{};
    for (int i = 0; i < nodes; ++i)
        rates[i] = dot(v, at.gradient[i]);
    const auto [tau, peclet] = upwinding(length(v), std::span(rates).first(nodes), k, isSecondOrder);
    if (isSecondOrder && tau > 0)
        residuals = element.laplaciansAt(at);
    for (int j = 0; j < nodes; ++j) {
        const double radial = given.mesh->isAxisymmetric() ? at.gradient[j][0] / at.position[0] : 0;
        residuals[j] = rates[j] + given.reaction * at.value[j] - k * (residuals[j] + radial);
    }
    for (int i = 0; i < nodes; ++i) {
        system.load(i) += weight * tau * rates[i] * f;
        for (int j = 0; j < nodes; ++j)
            system.matrix(i, j) += weight * (at.value[i] * rates[j] + tau * rates[i] * residuals[j]);
    }
    return peclet;
}

} // namespace

CellMedium integrateTransport(const Coefficients& given, Index cell, const Element& element, const CellSystem& system) {
    const int nodes = element.nodes();
    CellMedium met;
    for (const Sample& at : element.samples()) {
        const double f = given.source[cell](at.position)[0], k = given.medium[cell](at.position)[0];
        if (k <= 0)
            given.medium[cell].failAt(at.position, "the coefficient must be positive");
        met.stiffness = std::max(met.stiffness, k);
        const double weight = at.weight * given.depthAt(cell, at.position), reaction = given.reaction;
        for (int i = 0; i < nodes; ++i) {
            system.load(i) += weight * at.value[i] * f;
            const Point slope = at.gradient[i];
            double* row = &system.matrix(i, 0);
            for (int j = 0; j <= i; ++j)
                row[j] += weight * (k * dot(slope, at.gradient[j]));
            for (int j = 0; j <= i && reaction != 0; ++j)
                row[j] += weight * reaction * at.value[i] * at.value[j];
        }
    }
    for (int i = 0; i < nodes; ++i)
        for (int j = 0; j < i; ++j)
            system.matrix(j, i) = system.matrix(i, j);
    if (!given.velocity[cell].isZero())
        for (const Sample& at : element.samples())
            met.peclet = std::max(
                met.peclet, addFlow(given, cell, element, at, at.weight * given.depthAt(cell, at.position), system));
    return met;
}

void findHeatFluxes(const Coefficients& given, Index cell, const Element& element, std::span<const double> values,
                    Flux* fluxes) {
    for (const Sample& at : element.samples()) {
        Point slope{};
        for (int node = 1; node < element.nodes(); ++node)
            slope = slope + (values[node] - values[0]) * at.gradient[node];
        const Point flux = -given.medium[cell](at.position)[0] * slope;
        *fluxes++ = {flux[0], flux[1], flux[2]};
    }
}

} // namespace residua::fem
