#include "engine/fem/recovery.hpp"

#include "engine/base/room.hpp"
#include "engine/mesh/geometry.hpp"
#include "engine/mesh/measure.hpp"
#include "kernels/exec/loops_host.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>

namespace residua::fem {
namespace {

constexpr std::string_view recoveryStage = "Estimating the error";

/// The flux at the quadrature points of all cells.
class FluxSamples {
public:
    struct Site {
        Point position;
        double volume;
    };

    FluxSamples(const Coefficients& given, std::span<const double> values, TaskControl& control)
        : components(given.physics == Physics::elasticity ? 6 : 3), start_(given.mesh->cells.size() + 1),
          media_(given.mesh->cells.size()) {
        const Cells& cells = given.mesh->cells;
        for (Index cell = 0; cell < cells.size(); ++cell)
            start_[cell + 1] =
                start_[cell] + ruleOf(cells.types[cell], static_cast<int>(cells.nodesOf(cell).size()), true).size();
        requireRoom(0, static_cast<double>(start_.back() * (sizeof(Site) + components * sizeof(double))));
        sites_.resize(start_.back());
        fluxes_.resize(start_.back() * components);
        host::inRanges(cells.size(), recoveryStage, control, [&](Index begin, Index end) {
            const Coefficients own = given; // NOLINT(performance-unnecessary-copy-initialization): for this thread
            for (Index cell = begin; cell < end; ++cell)
                sample(own, cell, values);
        });
    }

    /// Calls visit(site, flux) for each sample of a cell.
    template <class Visit>
    void forEach(Index cell, const Visit& visit) const {
        for (std::size_t k = start_[cell]; k < start_[cell + 1]; ++k)
            if (sites_[k].volume > 0)
                visit(sites_[k], &fluxes_[k * components]);
    }

    /// Twice the density of the energy that a flux would have in a cell.
    double energyOf(Index cell, const double* flux) const {
        const double modulus = media_[cell][0], poisson = media_[cell][1];
        const double squares = std::inner_product(flux, flux + 3, flux, 0.0);
        if (components == 3)
            return squares / modulus;
        const double shears = std::inner_product(flux + 3, flux + 6, flux + 3, 0.0),
                     trace = flux[0] + flux[1] + flux[2];
        return ((1 + poisson) * (squares + 2 * shears) - poisson * trace * trace) / modulus;
    }

    const int components;

private:
    void sample(const Coefficients& given, Index cell, std::span<const double> field) {
        const Element element(given.mesh->points, given.mesh->cells, cell);
        std::array<double, std::size_t{3} * maxNodes> values;
        std::size_t count = 0;
        for (const std::int64_t node : given.mesh->cells.nodesOf(cell))
            for (int k = 0; k < given.components; ++k)
                values[count++] = field[node * given.components + k];
        std::array<Flux, maxNodes> found;
        (components == 6 ? findStresses : findHeatFluxes)(given, cell, element, std::span(values).first(count),
                                                          found.data());
        for (std::size_t k = 0; const Sample& at : element.samples()) {
            sites_[start_[cell] + k] = {at.position, at.weight * given.depthAt(cell, at.position)};
            std::copy_n(found[k].begin(), components, &fluxes_[(start_[cell] + k) * components]);
            media_[cell] =
                media_[cell] + 1.0 / static_cast<double>(element.samples().size()) * given.medium[cell](at.position);
            ++k;
        }
    }

    std::vector<std::size_t> start_;
    std::vector<Site> sites_;
    std::vector<double> fluxes_;
    std::vector<Point> media_; ///< the mean in each cell
};

/// The polynomial that fits the flux of some cells best, by least squares.
class PatchFit {
public:
    PatchFit(const FluxSamples& samples, std::span<const Index> cells, const Point& origin, int degree, bool isFlat)
        : origin_(origin), isFlat_(isFlat), terms_(degree == 1 ? (isFlat ? 3 : 4) : (isFlat ? 6 : 10)),
          components_(samples.components) {
        for (const Index cell : cells)
            samples.forEach(cell, [&](const FluxSamples::Site& site, const double* flux) {
                const Terms terms = termsAt(site.position);
                for (int i = 0; i < terms_; ++i) {
                    const double weighted = site.volume * terms[i];
                    for (int j = i; j < terms_; ++j)
                        moments_[i][j] += weighted * terms[j];
                    for (int k = 0; k < components_; ++k)
                        factors_[i][k] += weighted * flux[k];
                }
            });
        solve();
    }

    Flux at(const Point& position) const {
        const Terms terms = termsAt(position);
        Flux flux{};
        for (int i = 0; i < terms_; ++i)
            for (std::size_t k = 0; k < flux.size(); ++k)
                flux[k] += terms[i] * factors_[i][k];
        return flux;
    }

private:
    using Terms = std::array<double, 10>;

    Terms termsAt(const Point& position) const {
        const auto [x, y, z] = position - origin_;
        return isFlat_ ? Terms{1, x, y, x * x, x * y, y * y}
                       : Terms{1, x, y, z, x * x, x * y, y * y, x * z, y * z, z * z};
    }

    /// A term that the earlier ones already span, as on a surface in space, is left out.
    void solve() {
        Terms sizes{};
        for (int i = 0; i < terms_; ++i)
            sizes[i] = moments_[i][i];
        const auto isKept = [&](int i) { return moments_[i][i] > 1e-9 * sizes[i]; };
        for (int i = 0; i < terms_; ++i)
            for (int row = i + 1; row < terms_ && isKept(i); ++row) {
                const double share = moments_[i][row] / moments_[i][i];
                for (int j = row; j < terms_; ++j)
                    moments_[row][j] -= share * moments_[i][j];
                for (int k = 0; k < components_; ++k)
                    factors_[row][k] -= share * factors_[i][k];
            }
        for (int i = terms_ - 1; i >= 0; --i)
            for (int k = 0; k < components_; ++k) {
                for (int j = i + 1; j < terms_; ++j)
                    factors_[i][k] -= moments_[i][j] * factors_[j][k];
                factors_[i][k] = isKept(i) ? factors_[i][k] / moments_[i][i] : 0;
            }
    }

    Point origin_;
    bool isFlat_;
    int terms_, components_;
    std::array<Terms, 10> moments_{}; ///< the upper triangle
    std::array<Flux, 10> factors_{};
};

/// The fits of all patches. A mid node takes the mean of those at its lowest and its highest corner, which write to
/// lists of their own.
class Patches {
public:
    Patches(const Places& places, const Coefficients& given, const FluxSamples& samples)
        : places_(places), mesh_(places.mesh()), given_(given), samples_(samples), isFlat_(spaceDimOf(mesh_) == 2),
          stride_(samples.components + 2), misfits_(mesh_.cells.nodes.size(), NAN) {
        for (std::vector<double>& list : sums_)
            list.resize(static_cast<std::size_t>(mesh_.nodes()) * stride_);
    }

    void fitAround(Index node) {
        std::vector<Index> rest(places_.cellsAt()[node].begin(), places_.cellsAt()[node].end());
        std::erase_if(rest, [&](Index cell) { return std::ranges::count(mesh_.cells[cell], node) == 0; });
        const std::size_t all = rest.size();
        while (!rest.empty()) {
            const auto others = std::ranges::stable_partition(rest, [&, first = rest.front()](Index cell) {
                return &given_.medium[cell] == &given_.medium[first] &&
                       &given_.thickness[cell] == &given_.thickness[first];
            });
            const std::span<const Index> cells(rest.begin(), others.begin());
            const Flux flux = fitPatch(node, cells);
            if (cells.size() < all) {
                const std::scoped_lock lock(mutex_);
                sideFluxes_.insert(sideFluxes_.end(), flux.begin(), flux.begin() + samples_.components);
            }
            rest.erase(rest.begin(), others.begin());
        }
    }

    Recovery finish() const {
        Recovery found;
        found.sideFluxes = sideFluxes_;
        double volume = 0;
        for (Index cell = 0; cell < mesh_.cells.size(); ++cell) {
            samples_.forEach(cell, [&](const FluxSamples::Site& site, const double* flux) {
                found.energy += site.volume * samples_.energyOf(cell, flux);
                volume += site.volume;
            });
            double sum = 0, patches = 0;
            for (const double misfit : std::span(misfits_).subspan(mesh_.cells.start[cell], mesh_.cells[cell].size()))
                if (!std::isnan(misfit)) {
                    sum += misfit;
                    ++patches;
                }
            found.errorEnergy += patches > 0 ? sum / patches : 0;
        }
        for (std::size_t first = 0; first < sums_[0].size(); first += stride_) {
            const auto meanOf = [&](int k) {
                const auto both = [&](int which) { return sums_[0][first + which] + sums_[1][first + which]; };
                return both(k) / std::max(1.0, both(stride_ - 1));
            };
            for (int k = 0; k < samples_.components; ++k)
                found.fluxes.push_back(meanOf(k));
            found.errors.push_back(
                found.energy > 0 ? std::sqrt(std::max(0.0, meanOf(stride_ - 2)) * volume / found.energy) : 0);
        }
        return found;
    }

private:
    /// Returns the flux at the corner.
    Flux fitPatch(Index corner, std::span<const Index> cells) {
        const PatchFit fit(samples_, cells, mesh_.points[corner], mesh_.degree(), isFlat_);
        double misfit = 0, volume = 0;
        for (const Index cell : cells) {
            double own = 0;
            samples_.forEach(cell, [&](const FluxSamples::Site& site, const double* flux) {
                Flux difference = fit.at(site.position);
                for (int k = 0; k < samples_.components; ++k)
                    difference[k] -= flux[k];
                own += site.volume * samples_.energyOf(cell, difference.data());
                volume += site.volume;
            });
            misfit += own;
            if (cells.size() > 1) // one cell alone fits itself
                misfits_[mesh_.cells.start[cell] +
                         (std::ranges::find(mesh_.cells[cell], corner) - mesh_.cells[cell].begin())] = own;
        }
        for (const Index cell : cells)
            if (volume > 0)
                spread(fit, misfit / volume, corner, cell);
        return fit.at(mesh_.points[corner]);
    }

    /// Gives a fit to those nodes of a cell that take it from this corner.
    void spread(const PatchFit& fit, double errorDensity, Index corner, Index cell) {
        const auto nodes = mesh_.cells.nodesOf(cell);
        for (std::size_t k = 0; k < nodes.size(); ++k) {
            Index lowest = noNode, highest = 0;
            for (auto rest = static_cast<unsigned>(nodeCornersOf(mesh_.cells.types[cell])[k]); rest != 0;
                 rest &= rest - 1) {
                lowest = std::min(lowest, nodes[std::countr_zero(rest)]);
                highest = std::max(highest, nodes[std::countr_zero(rest)]);
            }
            if (corner != lowest && corner != highest)
                continue;
            double* sums = &sums_[corner == lowest ? 0 : 1][static_cast<std::size_t>(nodes[k]) * stride_];
            const Flux flux = fit.at(mesh_.points[nodes[k]]);
            std::transform(sums, sums + samples_.components, flux.begin(), sums, std::plus());
            sums[stride_ - 2] += errorDensity;
            ++sums[stride_ - 1];
        }
    }

    const Places& places_;
    const Mesh& mesh_;
    const Coefficients& given_;
    const FluxSamples& samples_;
    bool isFlat_;
    int stride_;
    std::array<std::vector<double>, 2> sums_; ///< for each node: the flux, the error's density and their count
    std::mutex mutex_;                        ///< guards sideFluxes_
    std::vector<double> sideFluxes_;
    std::vector<double> misfits_; ///< for each corner of each cell, the energy of its difference from that patch
};

} // namespace

Recovery recover(const Places& places, const Coefficients& given, std::span<const double> values,
                 TaskControl& control) {
    const FluxSamples samples(given, values, control);
    Patches patches(places, given, samples);
    host::inRanges(places.mesh().nodes(), recoveryStage, control, [&](Index begin, Index end) {
        for (Index node = begin; node < end; ++node)
            patches.fitAround(node);
    });
    return patches.finish();
}

} // namespace residua::fem
