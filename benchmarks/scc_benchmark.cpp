// Strongly connected components of six graphs: every algorithm on every device, beside Tarjan and Boost.Graph.
//   scc_benchmark [SECONDS [GRAPH]...]
// Each row is the median of five runs after a warm-up. A parallel run that takes more than SECONDS (10 by default) is
// cut off. Every result is compared with Tarjan's, outside the timing.

#include "engine/builtin/builtins.hpp"
#include "kernels/exec/stopwatch.hpp"
#include "kernels/scc/algorithms.hpp"
#include "kernels/scc/tarjan.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/version.hpp>
#include <fmt/format.h>

namespace residua {
namespace {

class TimeLimit final : public Monitor {
public:
    explicit TimeLimit(double seconds) : seconds_(seconds) {}
    void report(std::string_view /*stage*/, double /*fraction*/) override {
        if (watch_.seconds() > seconds_)
            throw Cancelled();
    }

private:
    double seconds_;
    Stopwatch watch_;
};

class BoostGraph {
public:
    explicit BoostGraph(const Digraph& graph) {
        std::vector<std::pair<unsigned, unsigned>> edges;
        edges.reserve(graph.edges());
        for (Index v = 0; v < graph.vertices(); ++v)
            for (const Index next : graph.successors(v))
                edges.emplace_back(v, next);
        graph_ = Csr(boost::edges_are_sorted, edges.begin(), edges.end(), graph.vertices());
    }

    scc::Labelling label() const {
        scc::Labelling result;
        result.labels.resize(num_vertices(graph_));
        const Stopwatch watch;
        const Index count = boost::strong_components(
            graph_, boost::make_iterator_property_map(result.labels.begin(), get(boost::vertex_index, graph_)));
        result.seconds = watch.seconds();
        std::vector<Index> smallest(count, -1);
        for (Index v = 0; v < std::ssize(result.labels); ++v) {
            Index& first = smallest[result.labels[v]];
            first = first < 0 ? v : first;
            result.labels[v] = first;
        }
        return result;
    }

private:
    using Csr = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                   boost::no_property, unsigned, unsigned>;
    Csr graph_;
};

class Table {
public:
    Table(const Digraph& graph, double limit) : expected_(scc::tarjan(graph)), limit_(limit) {
        fmt::print("| Algorithm | Device | Solve, ms | Transfer, ms | × Tarjan | Left to Tarjan |\n"
                   "|---|---|--:|--:|--:|--:|\n");
    }

    /// The first row is what the others are compared with.
    void addRow(std::string_view name, Device device, const std::function<scc::Labelling()>& run) {
        std::array<std::pair<double, double>, 6> times{};
        Index leftToTarjan = 0;
        try {
            for (auto& time : times) {
                const scc::Labelling result = run();
                if (result.labels != expected_)
                    throw std::runtime_error(fmt::format("{} on {} differs from Tarjan", name, device.name()));
                time = {result.seconds - result.transferSeconds, result.transferSeconds};
                leftToTarjan = result.leftToTarjan;
            }
            std::sort(times.begin() + 1, times.end());
            const auto [solve, transfer] = times[3];
            reference_ = reference_.value_or(solve);
            fmt::print("| {} | {} | {:.2f} | {:.2f} | {:.2f} | {} |\n", name, device.name(), 1e3 * solve,
                       1e3 * transfer, *reference_ / solve, leftToTarjan);
        } catch (const Cancelled&) {
            fmt::print("| {} | {} | cut off after {} s | | | |\n", name, device.name(), limit_);
        }
        std::fflush(stdout);
    }

private:
    std::vector<Index> expected_;
    double limit_;
    std::optional<double> reference_;
};

void measure(const std::string& source, double limit) {
    const std::optional<Input> input = makeBuiltin(source);
    if (!input || !input->graph)
        throw std::runtime_error(source + " is not a built-in graph");
    const Digraph& graph = input->graph->adjacency;
    fmt::print("\n`{}`: {} vertices, {} edges\n\n", source, graph.vertices(), graph.edges());
    Table table(graph, limit);
    Executor cpu(Device::cpu());
    table.addRow("tarjan", Device::cpu(), [&] { return scc::label(scc::algorithmNamed("tarjan"), cpu, graph); });
    table.addRow("Boost.Graph", Device::cpu(), [peer = BoostGraph(graph)] { return peer.label(); });
    for (const Device device :
         gpus().empty() ? std::vector{Device::cpu()} : std::vector{Device::cpu(), Device::cuda()}) {
        Executor exec(device);
        for (const scc::Algorithm& algorithm : scc::algorithms())
            if (!algorithm.serial)
                table.addRow(algorithm.name, device, [&] {
                    TimeLimit monitor(limit);
                    return scc::label(algorithm, exec, graph, monitor);
                });
    }
}

} // namespace
} // namespace residua

int main(int count, char** words) try {
    using namespace residua;
    const double limit = count > 1 ? std::stod(words[1]) : 10;
    std::vector<std::string> graphs(words + std::min(count, 2), words + count);
    if (graphs.empty())
        graphs = {"rmat:22", "random:8000000:8", "grid:2048", "chain:256:64", "path:1000000", "cycle:1000000"};
    fmt::print("{}, {} threads; {}; Boost {}\n", cpuName(), hostThreads(), gpus().empty() ? "no GPU" : gpus()[0].name,
               BOOST_LIB_VERSION);
    for (const std::string& graph : graphs)
        measure(graph, limit);
} catch (const std::exception& error) {
    std::fprintf(stderr, "scc_benchmark: %s\n", error.what());
    return 1;
}
