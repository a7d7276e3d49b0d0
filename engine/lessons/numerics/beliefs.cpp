#include "engine/lessons/numerics/beliefs.hpp"

#include "engine/lessons/numerics/model_problem.hpp"
#include "engine/problem/make_problem.hpp"
#include "kernels/solvers/belief_network.hpp"
#include "kernels/solvers/small_dense.hpp"
#include "kernels/solvers/solver.hpp"

#include <algorithm>
#include <map>
#include <numbers>

namespace residua {
namespace {

constexpr Index latticeColumns = 4, latticeRows = 3;

/// -1 on each link, and the diagonal as given.
std::shared_ptr<const Matrix> matrixOf(std::span<const Network::Link> links, std::span<const double> diagonal) {
    const auto n = static_cast<Index>(diagonal.size());
    std::vector<Matrix::Entry> entries;
    for (const auto [i, j] : links)
        entries.insert(entries.end(), {{i, j, -1}, {j, i, -1}});
    for (Index i = 0; i < n; ++i)
        entries.push_back({i, i, diagonal[i]});
    return std::make_shared<const Matrix>(Matrix::fromEntries(n, n, entries));
}

Mesh hexagon(double apexDegrees) {
    constexpr int radius = 3;
    const double height = 0.5 / std::tan(apexDegrees * std::numbers::pi / 360);
    Mesh mesh{.dim = 2};
    std::map<std::pair<int, int>, Index> nodeAt;
    for (int row = -radius; row <= radius; ++row)
        for (int column = std::max(-radius, -radius - row); column <= std::min(radius, radius - row); ++column) {
            nodeAt[{column, row}] = mesh.nodes();
            mesh.points.push_back({column + row / 2.0, row * height, 0});
            mesh.nodeIds.push_back(mesh.nodes());
        }
    for (const auto& [at, node] : nodeAt)
        for (const int way : {1, -1}) {
            const auto beside = nodeAt.find({at.first + way, at.second}),
                       apex = nodeAt.find({at.first, at.second + way});
            if (beside != nodeAt.end() && apex != nodeAt.end())
                mesh.cells.add(CellType::triangle, std::array{node, beside->second, apex->second});
        }
    return mesh;
}

double errorIn(std::span<const double> x, std::span<const double> solution) {
    double error = 0, size = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
        error = std::max(error, std::abs(x[i] - solution[i]));
        size = std::max(size, std::abs(solution[i]));
    }
    return error / size;
}

void solveByInverse(const LinearSystem& system, Beliefs& beliefs) {
    const Index n = system.matrix->rows;
    std::vector<double> dense(n * n);
    for (Index k = 0; k < n * n; ++k)
        dense[k] = system.matrix->at(k / n, k % n);
    const std::vector<double> inverse = generalisedInverse(dense, n);
    beliefs.solution.resize(n);
    for (Index i = 0; i < n; ++i) {
        beliefs.variances.push_back(inverse[i * n + i]);
        for (Index j = 0; j < n; ++j)
            beliefs.solution[i] += inverse[i * n + j] * system.rhs[j];
    }
}

} // namespace

Network chainNetwork(Index unknowns) {
    Network network;
    std::vector<Network::Link> links;
    for (Index i = 0; i < unknowns; ++i) {
        network.places.emplace_back(i, 0);
        if (i > 0)
            links.push_back({i - 1, i});
    }
    network.system = {matrixOf(links, std::vector(unknowns, 2.0)), std::vector(unknowns, 1.0)};
    return network;
}

std::vector<Network::Link> latticeLinks() {
    std::vector<Network::Link> links;
    for (Index i = 0; i < latticeColumns * latticeRows; ++i)
        if ((i + 1) % latticeColumns != 0)
            links.push_back({i, i + 1});
    for (Index i = latticeColumns; i < latticeColumns * latticeRows; ++i)
        links.push_back({i - latticeColumns, i});
    return links;
}

Network latticeNetwork(std::string_view present) {
    Network network;
    std::vector<Network::Link> links;
    std::vector diagonal(latticeColumns * latticeRows, 0.5);
    for (std::size_t k = 0; const Network::Link link : latticeLinks()) {
        const bool made = k < present.size() && present[k] == '1';
        (made ? links : network.idle).push_back(link);
        for (const Index end : link)
            diagonal[end] += made ? 1 : 0;
        ++k;
    }
    for (Index i = 0; i < std::ssize(diagonal); ++i) {
        const Index row = i / latticeColumns;
        network.places.emplace_back(i % latticeColumns, -1.0 * row);
        network.system.rhs.push_back(1 + i * i % 5);
    }
    network.system.matrix = matrixOf(links, diagonal);
    return network;
}

Network meshNetwork(double apexDegrees) {
    const auto problem = makeProblem(
        std::make_shared<const Input>(Input{.name = "hexagon", .mesh = std::make_shared<Mesh>(hexagon(apexDegrees))}));
    const Mesh& mesh = *problem->mesh;
    Network network{*problem->system, std::vector<std::complex<double>>(mesh.nodes()), {}};
    std::vector<Index> placeOf = problem->dofs.fields[0].nodes.unknownOf;
    for (Index node = 0, fixed = network.unknowns(); node < mesh.nodes(); ++node) {
        if (placeOf[node] == NodeMap::noUnknown)
            placeOf[node] = fixed++;
        network.places[placeOf[node]] = {mesh.points[node][0], mesh.points[node][1]};
    }
    for (Index cell = 0; cell < mesh.cells.size(); ++cell)
        for (int corner = 0; corner < 3; ++corner) {
            const Index i = placeOf[mesh.cells[cell][corner]], j = placeOf[mesh.cells[cell][(corner + 1) % 3]];
            const Network::Link link{std::min(i, j), std::max(i, j)};
            if (link[1] >= network.unknowns() && std::ranges::count(network.idle, link) == 0)
                network.idle.push_back(link);
        }
    return network;
}

Beliefs propagateBeliefs(const Network& network, int rounds) {
    const LinearSystem& system = network.system;
    Beliefs beliefs;
    solveByInverse(system, beliefs);

    Executor exec(Device::cpu());
    DeviceMatrix matrix(exec, *system.matrix, Packing::rows);
    const SolveSettings settings;
    SolveRecord record;
    const SolverSpec spec = "gabp-sync";
    SetupContext setup{spec, matrix, system, true, exec, settings, nullptr, record, TaskControl::none()};
    using Nodes = BeliefNetwork<double>;
    Nodes nodes(setup, {});
    // A node's sum is found wanting in the round after the messages that spoil it.
    if (const auto forecast = nodes.iteratePrecisions(TaskControl::none());
        forecast.kind == Nodes::Forecast::turnsNegative)
        beliefs.turnsNegative = forecast.sweeps - 1;
    nodes.clearPrecisions();

    std::vector<BeliefRound::Message> heard;
    for (const Nodes::Message& message : nodes.messages(0))
        heard.push_back({message.from, message.to});
    const auto differs = [](double now, double before) { return std::abs(now - before) > 1e-13 * std::abs(now); };
    std::vector<double> x(network.unknowns());
    for (int round = 0; round <= rounds; ++round) {
        nodes.sendPrecisions(0, round);
        nodes.sendMeans(0, round, system.rhs.data(), x.data());
        beliefs.rounds.push_back({heard, x, nodes.variance(), errorIn(x, beliefs.solution)});
        for (std::size_t k = 0; const Nodes::Message& sent : nodes.messages(round)) {
            BeliefRound::Message& message = heard[k++];
            message = {sent.from,
                       sent.to,
                       sent.precision,
                       sent.mean,
                       differs(sent.precision, message.precision),
                       differs(sent.mean, message.mean)};
        }
    }
    return beliefs;
}

std::vector<double> errorsOf(const std::string& method, const Network& network, std::span<const double> solution,
                             int iterations) {
    const SolveSettings settings{.tolerance = 1e-13, .maxIterations = iterations, .force = true};
    const Iterates iterates = iteratesOf(network.system, method, settings, iterations, TaskControl::none());
    std::vector<double> errors(iterates.x.size());
    std::ranges::transform(iterates.x, errors.begin(),
                           [&](const std::vector<double>& x) { return errorIn(x, solution); });
    return errors;
}

NetworkShape shapeOf(const Network& network) {
    const Matrix& a = *network.system.matrix;
    NetworkShape shape;
    int pieces = 0;
    for (Index source = 0; source < a.rows; ++source) {
        std::vector<int> distance(a.rows, -1);
        std::vector<Index> queue{source};
        distance[source] = 0;
        for (std::size_t next = 0; next < queue.size(); ++next)
            a.forEachInRow(queue[next], [&](Index other, double /*entry*/) {
                if (distance[other] < 0) {
                    distance[other] = distance[queue[next]] + 1;
                    queue.push_back(other);
                }
            });
        shape.diameter = std::max(shape.diameter, std::ranges::max(distance));
        pieces += std::ranges::min(queue) == source ? 1 : 0;
        a.forEachInRow(source, [&](Index other, double entry) {
            shape.links += other > source ? 1 : 0;
            shape.positiveLinks += other > source && entry > 1e-12 ? 1 : 0; // a right angle gives 0, to rounding
        });
    }
    shape.loops = shape.links - a.rows + pieces;
    return shape;
}

} // namespace residua
