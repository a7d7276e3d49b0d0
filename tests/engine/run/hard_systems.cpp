#include "tests/engine/run/hard_systems.hpp"

#include "tests/engine/fem/boxes.hpp"

#include <Eigen/SparseLU>
#include <fmt/format.h>

#include <functional>
#include <map>

namespace residua::test {
namespace {

using Entries = std::vector<Matrix::Entry>;

/// Sparse LU with the rows scaled, refined by residuals in extended precision.
std::vector<double> solveByEigen(const Matrix& a, const std::vector<double>& b, bool pinsFirst) {
    std::vector<Eigen::Triplet<double>> entries;
    Eigen::VectorXd largest = Eigen::VectorXd::Zero(a.rows);
    for (Index row = 0; row < a.rows; ++row) {
        a.forEachInRow(row, [&](Index, double value) { largest[row] = std::max(largest[row], std::abs(value)); });
        a.forEachInRow(row,
                       [&](Index column, double value) { entries.emplace_back(row, column, value / largest[row]); });
    }
    if (pinsFirst)
        entries.emplace_back(0, 0, 1);
    Eigen::SparseMatrix<double> sparse(a.rows, a.rows);
    sparse.setFromTriplets(entries.begin(), entries.end());
    const Eigen::SparseLU<Eigen::SparseMatrix<double>> factors(sparse);
    Eigen::VectorXd x = Eigen::VectorXd::Zero(a.rows), r(a.rows);
    for (int solve = 0; solve < 6; ++solve) {
        for (Index row = 0; row < a.rows; ++row) {
            long double left = b[row];
            a.forEachInRow(row,
                           [&](Index column, double value) { left -= static_cast<long double>(value) * x[column]; });
            r[row] = static_cast<double>(left) / largest[row];
        }
        x += factors.solve(r);
    }
    return {x.begin(), x.end()};
}

HardSystem solved(std::string name, Matrix matrix, std::vector<double> rhs, bool floats = false) {
    std::vector<double> solution = solveByEigen(matrix, rhs, floats);
    const std::size_t n = rhs.size();
    return {std::move(name), std::move(matrix),        std::move(rhs), std::move(solution), std::vector<int>(n),
            floats,          std::vector<double>(n, 1)};
}

void connect(Entries& entries, Index one, Index other, double conductance) {
    entries.insert(
        entries.end(),
        {{one, one, conductance}, {other, other, conductance}, {one, other, -conductance}, {other, one, -conductance}});
}

/// Finite volumes on an insulated square. `conductivity` takes a cell's place in the unit square, and an axis.
Entries diffusion(Index side, const std::function<double(double, double, int)>& conductivity) {
    const auto at = [&](Index i, Index j, int axis) { return conductivity((i + 0.5) / side, (j + 0.5) / side, axis); };
    const auto inSeries = [](double a, double b) { return 2 * a * b / (a + b); };
    Entries entries;
    for (Index j = 0; j < side; ++j)
        for (Index i = 0; i < side; ++i) {
            if (i + 1 < side)
                connect(entries, j * side + i, j * side + i + 1, inSeries(at(i, j, 0), at(i + 1, j, 0)));
            if (j + 1 < side)
                connect(entries, j * side + i, (j + 1) * side + i, inSeries(at(i, j, 1), at(i, j + 1, 1)));
        }
    return entries;
}

Entries uniformDiffusion(Index side) {
    return diffusion(side, [](double, double, int) { return 1; });
}

/// With a source, and the left side tied to a value.
HardSystem held(std::string name, Index side, Entries entries, double tie, double value) {
    std::vector<double> rhs(static_cast<std::size_t>(side) * side, 100.0 / side / side);
    for (Index j = 0; j < side; ++j) {
        entries.push_back({j * side, j * side, tie});
        rhs[j * side] += tie * value;
    }
    return solved(std::move(name), Matrix::fromEntries(side * side, side * side, entries), std::move(rhs));
}

HardSystem insulated(Index side) {
    std::vector<double> rhs(static_cast<std::size_t>(side) * side);
    for (Index cell = 0; cell < side * side; ++cell)
        rhs[cell] = 2 * (cell % side) + 1 - side;
    return solved("insulated", Matrix::fromEntries(side * side, side * side, uniformDiffusion(side)), rhs, true);
}

HardSystem vortex(Index side) {
    Entries entries = uniformDiffusion(side);
    for (Index j = 0; j < side; ++j)
        for (Index i = 0; i < side; ++i) {
            const double s = (2.0 * i + 1) / side - 1, t = (2.0 * j + 1) / side - 1;
            const auto carry = [&](double speed, Index place, Index stride) {
                const Index step = speed > 0 ? -1 : 1, cell = j * side + i;
                if (place + step >= 0 && place + step < side)
                    entries.insert(entries.end(),
                                   {{cell, cell, std::abs(speed)}, {cell, cell + step * stride, -std::abs(speed)}});
            };
            carry(20 * t * (1 - s * s), i, 1);
            carry(-20 * s * (1 - t * t), j, side);
        }
    return held("vortex", side, entries, 2, 1);
}

/// The stationary distribution of a walk between two wells of unlike depths, with its sum in place of one balance.
HardSystem twoWells(Index states, double barrier) {
    const auto energy = [&](Index state) {
        const double s = 2.6 * state / (states - 1) - 1.3;
        return barrier * (s * s - 1) * (s * s - 1) + s;
    };
    Entries entries;
    for (Index from = 0; from < states; ++from) {
        entries.push_back({0, from, 1});
        for (const Index to : {from - 1, from + 1})
            if (const double rate = std::exp((energy(from) - energy(to)) / 2); to >= 0 && to < states)
                entries.insert(entries.end(), {{to, from, to != 0 ? -rate : 0}, {from, from, from != 0 ? rate : 0}});
    }
    std::vector<double> rhs(states);
    rhs[0] = 1;
    return solved("two wells", Matrix::fromEntries(states, states, entries), rhs);
}

HardSystem wave(Index side) {
    Entries entries = uniformDiffusion(side);
    for (Index cell = 0; cell < side * side; ++cell)
        entries.push_back({cell, cell, -50.0 / side / side});
    return held("wave", side, entries, 2, 1);
}

/// The square of a Laplacian.
HardSystem thinPlate(Index side) {
    const Matrix laplacian = held("", side, uniformDiffusion(side), 2, 0).matrix;
    Entries entries;
    for (Index row = 0; row < laplacian.rows; ++row)
        laplacian.forEachInRow(row, [&](Index middle, double left) {
            laplacian.forEachInRow(middle,
                                   [&](Index column, double right) { entries.push_back({row, column, left * right}); });
        });
    return held("plate", side, entries, 1, 300);
}

HardSystem network(Index nodes) {
    Entries entries{{0, 0, 1}};
    std::vector<double> rhs(nodes);
    std::uint64_t state = 0;
    for (Index node = 1; node < nodes; ++node) {
        rhs[node] = hashToUnit(state++) - 0.5;
        for (int link = 0; link < 3; ++link, state += 2)
            connect(entries, node, static_cast<Index>(node * std::pow(hashToUnit(state), 3)),
                    std::pow(10, 6 * hashToUnit(state + 1) - 3));
    }
    return solved("network", Matrix::fromEntries(nodes, nodes, entries), rhs);
}

HardSystem beam() {
    const auto problem =
        problemOn(boxMesh({CellType::tetra}, 4, 0.2),
                  setupOf({"fix left=0", "source 0,0,-1", "material 210e9,0.45"}, Physics::elasticity));
    return solved("beam", *problem->system->matrix, problem->system->rhs);
}

/// Two fields whose matrices are alike and whose values are not; the second may feel the first.
HardSystem twoFields(Index side, double coupling) {
    const Index n = side * side;
    Entries entries = uniformDiffusion(side);
    for (const Matrix::Entry& entry : uniformDiffusion(side))
        entries.push_back({n + entry.row, n + entry.column, entry.value});
    std::vector<double> rhs(2 * static_cast<std::size_t>(n), 0);
    for (Index cell = 0; cell < n; ++cell) {
        entries.insert(entries.end(),
                       {{cell, cell, 1}, {n + cell, n + cell, cell < side ? 2.0 : 0}, {n + cell, cell, coupling}});
        rhs[cell] = 300 + hashToUnit(cell);
    }
    rhs.back() = 1e-6;
    HardSystem system =
        solved(fmt::format("two fields, coupled by {:g}", coupling), Matrix::fromEntries(2 * n, 2 * n, entries), rhs);
    std::fill(system.unitOf.begin() + n, system.unitOf.end(), 1);
    return system;
}

/// A grid of resistors with a supply at two corners, whose currents are unknowns too, and a tiny load.
HardSystem circuit(Index side) {
    const Index n = side * side;
    Entries entries = diffusion(side, [](double, double, int) { return 10; });
    std::vector<double> rhs(n + 2, 12);
    std::fill_n(rhs.begin(), n, 0);
    rhs[n / 2] = -1e-4;
    entries.insert(entries.end(), {{0, n, 1}, {n, 0, 1}, {n - 1, n + 1, 1}, {n + 1, n - 1, 1}});
    HardSystem system = solved("circuit", Matrix::fromEntries(n + 2, n + 2, entries), rhs);
    system.unitOf[n] = system.unitOf[n + 1] = 1;
    return system;
}

} // namespace

std::shared_ptr<const Problem> HardSystem::problem() const {
    Input input;
    input.matrix = std::make_shared<const Matrix>(matrix);
    input.rhs = rhs;
    return makeProblem(std::make_shared<const Input>(std::move(input)));
}

double HardSystem::errorOf(std::vector<double> x) const {
    double offset = 0, mean = 0;
    for (std::size_t k = 0; k < x.size(); ++k) {
        x[k] = factor[k] * x[k] - solution[k];
        offset += floats ? x[k] / static_cast<double>(x.size()) : 0;
        mean += floats ? solution[k] / static_cast<double>(x.size()) : 0;
    }
    std::map<int, std::pair<double, double>> norms;
    for (std::size_t k = 0; k < x.size(); ++k) {
        auto& [error, size] = norms[unitOf[k]];
        error = std::hypot(error, x[k] - offset);
        size = std::hypot(size, solution[k] - mean);
    }
    double worst = 0;
    for (const auto& [unit, norm] : norms)
        worst = norm.first / norm.second <= worst ? worst : norm.first / norm.second;
    return worst;
}

HardSystem penaltySystem(Index side, double penalty, double inclusion) {
    const auto conductivity = [&](double x, double y, int) {
        return std::hypot(x - 0.6, y - 0.5) < 0.2 ? inclusion : 1;
    };
    return held(fmt::format("penalty {:g}, inclusion {:g}", penalty, inclusion), side, diffusion(side, conductivity),
                penalty, 300);
}

HardSystem stiffBoundarySystem(Index side, double contrast) {
    const auto conductivity = [&](double x, double, int) { return x < 0.25 ? contrast : 1; };
    return held(fmt::format("stiff boundary {:g}", contrast), side, diffusion(side, conductivity), 2 * contrast, 300);
}

HardSystem stokesSystem(Index side, double viscosity, double width) {
    // Each cell has its pressure, and the velocities through its right and its top face. The right side is open.
    const Index cells = side * side;
    const double h = width / side;
    Entries entries;
    for (const Index first : {0, cells})
        for (const Matrix::Entry& entry : uniformDiffusion(side))
            entries.push_back({first + entry.row, first + entry.column, viscosity * entry.value});
    std::vector<double> rhs(3 * static_cast<std::size_t>(cells));
    const auto divergence = [&](Index cell, Index face, double value) {
        entries.insert(entries.end(), {{2 * cells + cell, face, value}, {face, 2 * cells + cell, value}});
    };
    for (Index cell = 0; cell < cells; ++cell) {
        const Index i = cell % side, j = cell / side;
        const double walls = (i == 0 ? 1 : 0) + (j == 0 || j == side - 1 ? 2 : 0);
        entries.insert(entries.end(),
                       {{cell, cell, viscosity * walls}, {cells + cell, cells + cell, viscosity * walls}});
        divergence(cell, cell, -h);
        if (j + 1 < side)
            divergence(cell, cells + cell, -h);
        if (j > 0)
            divergence(cell, cells + cell - side, h);
        if (i > 0)
            divergence(cell, cell - 1, h);
        rhs[cell] = i == 0 ? viscosity : 0;
        rhs[2 * cells + cell] = i == 0 ? -h : 0;
    }
    HardSystem system = solved(fmt::format("Stokes, viscosity {:g}", viscosity),
                               Matrix::fromEntries(3 * cells, 3 * cells, entries), rhs);
    std::fill(system.unitOf.begin() + 2 * cells, system.unitOf.end(), 1);
    return system;
}

std::vector<HardSystem> hardSystems() {
    constexpr Index side = 14;
    const auto flat = [](double, double y, int axis) { return std::pow(1e3, axis == 0 ? y - 1 : 1 - y); };
    const auto rock = [](double x, double y, int) { return std::pow(10, 3 * std::sin(9 * x) * std::sin(14 * y)); };
    return {penaltySystem(side, 1e5),
            penaltySystem(side, 1e12),
            penaltySystem(side, 1e30),
            penaltySystem(side, 1e20, 1e8),
            penaltySystem(side, 1e30, 1e13),
            stiffBoundarySystem(side, 1e9),
            stokesSystem(8, 1e6, 1e-2),
            stokesSystem(8, 1e-3, 1e-4),
            held("flat cells", side, diffusion(side, flat), 1, 0),
            held("rock", side, diffusion(side, rock), 1e3, 1),
            insulated(side),
            beam(),
            thinPlate(side),
            vortex(side),
            wave(side),
            network(200),
            twoFields(10, 0),
            twoFields(10, 1e-11),
            circuit(side)};
}

std::vector<HardSystem> hiddenErrorSystems() {
    constexpr Index side = 40;
    const auto dip = [](double x, double, int) { return std::pow(5e8, -std::exp(-std::pow((x - 0.5) / 0.2, 2))); };
    Entries graded = diffusion(side, dip);
    std::vector<double> rhs(side * std::size_t{side});
    for (Index cell = 0; cell < side * side; cell += side) {
        graded.push_back({cell, cell, 1});
        rhs[cell] = 1;
    }
    // The same with a diagonal near 1, so that the sizes of its entries tell nothing.
    Matrix unit = Matrix::fromEntries(side * side, side * side, graded);
    std::vector<double> factors(unit.rows), unitRhs(unit.rows);
    for (Index row = 0; row < unit.rows; ++row)
        factors[row] = 1 / std::sqrt(unit.at(row, row));
    for (Index row = 0; row < unit.rows; ++row) {
        unitRhs[row] = factors[row] * rhs[row];
        for (Index k = unit.rowStart[row]; k < unit.rowStart[row + 1]; ++k)
            unit.values[k] *= factors[row] * factors[unit.columns[k]];
    }
    // The load's sum sets the level, and is far below the tolerance.
    Entries reacting = diffusion(side, [](double, double, int) { return 1.0; });
    std::vector<double> dipole(rhs.size());
    for (Index cell = 0; cell < side * side; ++cell)
        reacting.push_back({cell, cell, 0x1p-36});
    dipole[side + 3] = 1 + 0x1p-30;
    dipole[20 * side + 11] = -1;
    // The same level, held by one weak link to a body that is fixed.
    Entries tied = diffusion(side, [](double, double, int) { return 1.0; });
    constexpr Index body = side * side;
    connect(tied, 7, body, 0x1p-24);
    connect(tied, body, body + 1, 1);
    tied.push_back({body + 1, body + 1, 1});
    std::vector<double> tiedLoad = dipole;
    tiedLoad.resize(body + 2, 0.1);
    // The pressure hardly counts in its equations.
    HardSystem viscous = stokesSystem(10, 1e9, 1);
    for (Index row = 0; row < viscous.matrix.rows; ++row) {
        viscous.rhs[row] = 0;
        viscous.matrix.forEachInRow(row, [&](Index, double value) { viscous.rhs[row] += value; });
    }
    viscous.solution = solveByEigen(viscous.matrix, viscous.rhs, viscous.floats);
    // The bidomain equations, field by field: the second potential's level is held only faintly.
    Entries bidomain;
    for (const auto& [row, column, value] : diffusion(side, [](double, double, int) { return 1.0; }))
        bidomain.insert(bidomain.end(), {{row, column, value},
                                         {row, body + column, value},
                                         {body + row, column, value},
                                         {body + row, body + column, 3 * value}});
    for (Index cell = 0; cell < body; ++cell)
        bidomain.insert(bidomain.end(), {{cell, cell, 1}, {body + cell, body + cell, 0x1p-26}});
    std::vector<double> stimulus(2 * std::size_t{body});
    stimulus[side + 3] = 1;
    stimulus[body] = 0x1p-28;
    // A faint reaction with every second unknown's sign changed, so that its slow mode is no constant.
    Entries turned = reacting;
    for (Index cell = 0; cell < body; ++cell)
        turned.push_back({cell, cell, 0x1p-30});
    for (auto& [row, column, value] : turned)
        value *= (row + column) % 2 == 0 ? 1 : -1;
    return {viscous,
            solved("bidomain", Matrix::fromEntries(2 * body, 2 * body, bidomain), stimulus),
            solved("alternating mode", Matrix::fromEntries(body, body, turned), dipole),
            solved("weak link", Matrix::fromEntries(body + 2, body + 2, tied), tiedLoad),
            twoWells(200, 18),
            trackSystem(300),
            solved("faint reaction", Matrix::fromEntries(side * side, side * side, reacting), dipole),
            solved("barrier with a unit diagonal", unit, unitRhs),
            solved("graded barrier", Matrix::fromEntries(side * side, side * side, graded), rhs)};
}

HardSystem trackSystem(Index steps) {
    Entries entries;
    std::vector<double> rhs(2 * static_cast<std::size_t>(steps));
    for (Index step = 0; step < steps; ++step) {
        const Index position = 2 * step, velocity = position + 1;
        entries.push_back({position, position, 0.04});
        rhs[position] = 0.04 * (5.4e6 + 1.4 * step + hashToUnit(step));
        if (step + 1 == steps)
            break;
        connect(entries, velocity, velocity + 2, 4);
        const std::array<std::pair<Index, double>, 3> motion{{{position, -1}, {velocity, -1}, {position + 2, 1}}};
        for (const auto& [row, one] : motion)
            for (const auto& [column, other] : motion)
                entries.push_back({row, column, one * other});
    }
    HardSystem system = solved("track", Matrix::fromEntries(2 * steps, 2 * steps, entries), rhs);
    for (Index step = 0; step < steps; ++step)
        system.unitOf[2 * step + 1] = 1;
    return system;
}

HardSystem rescaled(HardSystem system, std::uint64_t seed) {
    constexpr int blocks = 3;
    const Index n = system.matrix.rows;
    const bool interleaved = hash64(seed) % 3 == 0;
    const auto blockOf = [&](Index k) { return interleaved ? k % blocks : k * blocks / n; };
    // Powers of two round nothing, so the solution stays what it was.
    const auto drawn = [&](int block, int which) {
        return std::ldexp(1.0, static_cast<int>(hash64(16 * seed + 2 * block + which) % 101) - 50);
    };
    const std::string_view way = std::array{"rows", "columns", "both alike", "both"}[seed % 4];
    const auto ofColumn = [&](Index k) { return way == "rows" ? 1 : drawn(blockOf(k), 0); };
    const auto ofRow = [&](Index k) { return way == "columns" ? 1 : drawn(blockOf(k), way == "both alike" ? 0 : 1); };
    for (Index row = 0; row < n; ++row) {
        for (Index k = system.matrix.rowStart[row]; k < system.matrix.rowStart[row + 1]; ++k)
            system.matrix.values[k] *= ofRow(row) * ofColumn(system.matrix.columns[k]);
        system.rhs[row] *= ofRow(row);
        system.factor[row] = ofColumn(row);
        if (way != "rows")
            system.unitOf[row] = blocks * system.unitOf[row] + blockOf(row);
    }
    system.name += fmt::format("; {}{} scaled, seed {}", interleaved ? "interleaved, " : "", way, seed);
    return system;
}

} // namespace residua::test
