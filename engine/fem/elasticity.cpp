// First-order quadrilaterals and hexahedra have the incompatible modes of Taylor, Beresford and Wilson (1976), which
// let them bend, and modes of dilatation that let them keep their volume. Each cell eliminates its own.
// In a second-order cell, the part of lambda beyond 2 mu sees only the linear part of the dilatation, as in Hughes's
// B-bar method (1980). The rest cannot vanish, and near incompressibility it would swamp the pressure.

#include "engine/fem/physics.hpp"

#include "engine/mesh/geometry.hpp"

#include <algorithm>
#include <numeric>

namespace residua::fem {
namespace {

constexpr int maxDofs = 3 * maxNodes;

struct Moduli {
    double young, poisson, lambda, mu;
    double excess; ///< what has been taken off lambda, to act on the projected dilatation
};

/// The degrees of freedom of an elastic cell: the components at its nodes, and then its modes.
class ElasticCell {
public:
    ElasticCell(const Coefficients& given, Index cell, const Element& element)
        : given_(given), cell_(cell), element_(element), dim_(given.components), nodal_(dim_ * element.nodes()),
          all_(nodal_) {
        std::ranges::transform(element.samples(), moduli_.begin(), [&](const Sample& at) { return findModuli(at); });
        const bool isBox = element.type() == CellType::quad || element.type() == CellType::hexahedron;
        if (!given.hasIncompatibleModes || !isBox || std::ssize(element.samples()) != element.corners() ||
            element.shape() != Element::Shape::sound)
            return;
        all_ += dim_ == 2 ? 5 : 13;
        for (const Sample& at : element.samples())
            for (int axis = 0; axis < dim_; ++axis)
                axes_[axis] = axes_[axis] + at.weight * at.dual[axis];
        std::ranges::transform(axes_, axes_.begin(), unit);
    }

    bool hasModes() const { return all_ > nodal_; }
    /// Of the lower triangle.
    double& stiffness(int row, int column) { return stiffness_[row * all_ + column]; }

    /// Sums the stiffness, and eliminates the modes from the last to the first.
    void integrate() {
        std::fill_n(stiffness_.begin(), all_ * all_, 0.0);
        for (const Sample& at : element_.samples())
            dim_ == 2 ? addStiffnessAt<4>(at) : addStiffnessAt<6>(at);
        projectDilatation();
        for (const Projection& part : projections_)
            for (int row = 0; row < nodal_; ++row)
                for (int column = 0; column <= row; ++column)
                    stiffness(row, column) += part.moments[row] * part.moments[column];
        for (int mode = all_ - 1; mode >= nodal_; --mode)
            for (int row = 0; row < mode; ++row) {
                const double factor = stiffness(mode, row) / stiffness(mode, mode);
                for (int column = 0; column <= row; ++column)
                    stiffness(row, column) -= factor * stiffness(mode, column);
            }
    }

    /// Finds the linear functions that are orthonormal under the excess, and the dilatation's moments with them.
    void projectDilatation() {
        const auto samples = element_.samples();
        std::array<double, maxNodes> weights{};
        for (std::size_t k = 0; k < samples.size() && element_.nodes() > element_.corners(); ++k)
            weights[k] = moduliAt(samples[k]).excess * volumeOf(samples[k]);
        if (weights == decltype(weights){})
            return;
        const auto product = [&](const Projection& one, const Projection& other) {
            double sum = 0;
            for (std::size_t k = 0; k < samples.size(); ++k)
                sum += weights[k] * one.values[k] * other.values[k];
            return sum;
        };
        for (int axis = -1; axis < dim_; ++axis) {
            Projection next;
            for (std::size_t k = 0; k < samples.size(); ++k)
                next.values[k] = axis < 0 ? 1 : samples[k].position[axis] - samples[0].position[axis];
            const double whole = product(next, next);
            for (const Projection& earlier : projections_)
                std::ranges::transform(next.values, earlier.values, next.values.begin(),
                                       [share = product(next, earlier)](double a, double b) { return a - share * b; });
            if (const double left = product(next, next); left > 1e-20 * whole) {
                std::ranges::transform(next.values, next.values.begin(), [&](double a) { return a / std::sqrt(left); });
                projections_.push_back(next);
            }
        }
        for (std::size_t k = 0; k < samples.size(); ++k) {
            findStrains(samples[k]);
            for (Projection& part : projections_)
                for (int dof = 0; dof < nodal_; ++dof)
                    part.moments[dof] +=
                        weights[k] * part.values[k] * (strains_[0][dof] + strains_[1][dof] + strains_[2][dof]);
        }
    }

    /// After integrate(), extends the nodal values by the amplitudes of the modes.
    void findModes(std::array<double, maxDofs>& values) {
        for (int mode = nodal_; mode < all_; ++mode)
            values[mode] = -std::inner_product(values.begin(), values.begin() + mode, &stiffness(mode, 0), 0.0) /
                           stiffness(mode, mode);
    }

    Flux stressAt(const Sample& at, const std::array<double, maxDofs>& values) {
        findStrains(at);
        Flux strain{};
        for (std::size_t k = 0; k < strain.size(); ++k)
            strain[k] = std::inner_product(values.begin(), values.begin() + all_, strains_[k].begin(), 0.0);
        const Moduli moduli = moduliAt(at);
        Flux stress = stressOf(strain, moduli);
        for (const Projection& part : projections_) {
            const double pressure =
                moduli.excess * part.values[&at - element_.samples().data()] *
                std::inner_product(values.begin(), values.begin() + nodal_, part.moments.begin(), 0.0);
            for (int k = 0; k < 3; ++k)
                stress[k] += pressure;
        }
        stress[2] = isPlaneStress() ? 0 : stress[2];
        return stress;
    }

    const Moduli& moduliAt(const Sample& at) const { return moduli_[&at - element_.samples().data()]; }
    double volumeOf(const Sample& at) const { return at.weight * given_.depthAt(cell_, at.position); }

private:
    struct Projection {
        std::array<double, maxNodes> values{}; ///< at each sample
        std::array<double, maxDofs> moments{};
    };

    Moduli findModuli(const Sample& at) const {
        const auto [young, poisson, unused] = given_.medium[cell_](at.position);
        if (young <= 0 || poisson <= -1 || poisson >= 0.5)
            given_.medium[cell_].failAt(at.position, "E must be positive, and NU above -1 and below 0.5");
        const double mu = young / (2 + 2 * poisson);
        const double lambda = 2 * mu * poisson / (isPlaneStress() ? 1 - poisson : 1 - 2 * poisson);
        const double own = element_.nodes() > element_.corners() ? std::min(lambda, 2 * mu) : lambda;
        return {young, poisson, own, mu, lambda - own};
    }
    bool isPlaneStress() const { return given_.mesh->idealisation == Idealisation::planeStress; }

    /// The shears are engineering strains.
    static Flux stressOf(const Flux& strain, const Moduli& of) {
        const double pressure = of.lambda * (strain[0] + strain[1] + strain[2]);
        return {pressure + 2 * of.mu * strain[0],
                pressure + 2 * of.mu * strain[1],
                pressure + 2 * of.mu * strain[2],
                of.mu * strain[3],
                of.mu * strain[4],
                of.mu * strain[5]};
    }

    void setStrain(int dof, const Flux& strain) {
        for (std::size_t k = 0; k < strain.size(); ++k)
            strains_[k][dof] = strain[k];
    }

    /// Of a scalar function with this gradient, times each direction in turn.
    void setStrains(int first, const Point& slope, double hoop) {
        setStrain(first, {slope[0], 0, hoop, slope[1], 0, slope[2]});
        setStrain(first + 1, {0, slope[1], 0, slope[0], slope[2], 0});
        if (dim_ == 3)
            setStrain(first + 2, {0, 0, slope[2], 0, slope[1], slope[0]});
    }

    void findStrains(const Sample& at) {
        const bool isRound = given_.mesh->isAxisymmetric();
        for (int node = 0; node < element_.nodes(); ++node)
            setStrains(node * dim_, at.gradient[node], isRound ? at.value[node] / at.position[0] : 0);
        if (!hasModes())
            return;
        // Over the volume of its point, each mode sums to zero, so a constant stress does not stir it.
        const double scale = volumeOf(element_.samples().front()) / volumeOf(at);
        const Point place = 2 * at.reference->place - Point{1, 1, 1};
        int dof = nodal_;
        for (int axis = 0; axis < dim_; ++axis, dof += dim_)
            setStrains(dof, scale * place[axis] * axes_[axis], 0);
        const std::array products{place[0] * place[1], place[1] * place[2], place[0] * place[2],
                                  place[0] * place[1] * place[2]};
        for (int k = 0; dof < all_; ++k, ++dof) {
            const double swell = scale * products[k];
            setStrain(dof, {swell, swell, dim_ == 3 || isRound ? swell : 0});
        }
    }

    /// Only the first `Count` components of the strains are other than zero.
    template <int Count>
    void addStiffnessAt(const Sample& at) {
        findStrains(at);
        Moduli moduli = moduliAt(at);
        const double volume = volumeOf(at);
        moduli.lambda *= volume;
        moduli.mu *= volume;
        for (int row = 0; row < all_; ++row) {
            const Flux stress = stressOf({strains_[0][row], strains_[1][row], strains_[2][row], strains_[3][row],
                                          strains_[4][row], strains_[5][row]},
                                         moduli);
            double* entries = &stiffness(row, 0);
#pragma omp simd
            for (int column = 0; column <= row; ++column) {
                double work = stress[0] * strains_[0][column] + stress[1] * strains_[1][column] +
                              stress[2] * strains_[2][column] + stress[3] * strains_[3][column];
                if constexpr (Count == 6)
                    work += stress[4] * strains_[4][column] + stress[5] * strains_[5][column];
                entries[column] += work;
            }
        }
    }

    const Coefficients& given_;
    Index cell_;
    const Element& element_;
    int dim_, nodal_, all_;
    std::array<Moduli, maxNodes> moduli_; ///< at each sample
    std::vector<Projection> projections_;
    std::array<Point, 3> axes_{}; ///< the mean directions of the reference coordinates' gradients
    std::array<std::array<double, maxDofs>, 6> strains_; ///< of each degree of freedom, at one point
    std::array<double, std::size_t{maxDofs} * maxDofs> stiffness_;
};

} // namespace

CellMedium integrateElasticity(const Coefficients& given, Index cell, const Element& element,
                               const CellSystem& system) {
    ElasticCell elastic(given, cell, element);
    elastic.integrate();
    for (int row = 0; row < system.size; ++row)
        for (int column = 0; column <= row; ++column)
            system.matrix(row, column) = system.matrix(column, row) = elastic.stiffness(row, column);
    CellMedium met;
    for (const Sample& at : element.samples()) {
        const Moduli moduli = elastic.moduliAt(at);
        met.stiffness = std::max(met.stiffness, moduli.young);
        met.poisson = std::max(met.poisson, moduli.poisson);
        const Point force = elastic.volumeOf(at) * given.source[cell](at.position);
        for (int node = 0; node < element.nodes(); ++node)
            for (int axis = 0; axis < given.components; ++axis)
                system.load(node * given.components + axis) += at.value[node] * force[axis];
    }
    return met;
}

void findStresses(const Coefficients& given, Index cell, const Element& element, std::span<const double> values,
                  Flux* stresses) {
    ElasticCell elastic(given, cell, element);
    std::array<double, maxDofs> all{};
    std::ranges::copy(values, all.begin());
    if (elastic.hasModes()) {
        elastic.integrate();
        elastic.findModes(all);
    } else {
        elastic.projectDilatation();
    }
    for (const Sample& at : element.samples())
        *stresses++ = elastic.stressAt(at, all);
}

} // namespace residua::fem
