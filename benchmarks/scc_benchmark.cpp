// Strongly connected components: the algorithms on the GPU and on the CPU, beside Tarjan and Boost.Graph.
//   scc_benchmark [SECONDS [COLUMN | GRAPH]...]
// A column is ALGORITHM@cuda, ALGORITHM@THREADS, ALGORITHM@cpu for all threads, tarjan@1 or boost@1. A graph is a
// built-in or a file. A cell is the median of five runs after a warm-up; the runs stop once they have taken SECONDS
// (60 by default), and a parallel one is then cut off. Every result is compared with Tarjan's, outside the timing.

#include "engine/io/load.hpp"
#include "kernels/base/stopwatch.hpp"
#include "kernels/scc/algorithms.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/version.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>

namespace residua {
namespace {

class TimeLimit final : public TaskControl {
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

/// Milliseconds; NaN if no run ended in time.
struct Cell {
    double solve = NAN, transfer = NAN;
    std::size_t runs = 0;
};

constexpr std::size_t wantedRuns = 5;

/// Three digits, or all before the point.
std::string text(double number) {
    if (std::isnan(number))
        return "–";
    return fmt::format("{:.{}f}", number, std::max(0, 2 - static_cast<int>(std::floor(std::log10(number)))));
}

/// One graph's cells.
class Row {
public:
    Row(const Digraph& graph, double limit) : graph_(graph), limit_(limit) {}

    Cell measure(const std::string& column) {
        const std::string name = column.substr(0, column.find('@')), place = column.substr(name.size() + 1);
        if (name == "boost")
            return timeRuns(column, [peer = BoostGraph(graph_)] { return peer.label(); });
        setHostThreads(place == "cuda" || place == "cpu" ? 0 : std::stoi(place));
        Executor exec(place == "cuda" ? Device::cuda() : Device::cpu());
        const scc::Algorithm& algorithm = scc::algorithmNamed(name);
        const Cell cell = timeRuns(column, [&] {
            TimeLimit control(limit_);
            return scc::label(algorithm, exec, graph_,
                              name == "auto" || algorithm.serial ? TaskControl::none() : control);
        });
        setHostThreads(0);
        return cell;
    }

private:
    /// The first result, which is Tarjan's, is what the others must equal.
    Cell timeRuns(const std::string& column, const std::function<scc::Labelling()>& run) {
        std::vector<std::pair<double, double>> times;
        try {
            for (const Stopwatch watch; times.size() <= wantedRuns && (times.empty() || watch.seconds() < limit_);) {
                const scc::Labelling result = run();
                if (!expected_)
                    expected_ = result.labels;
                if (result.labels != *expected_)
                    throw std::runtime_error(column + " differs from Tarjan");
                times.emplace_back(result.seconds - result.transferSeconds, result.transferSeconds);
            }
        } catch (const Cancelled&) {
            return {};
        }
        if (times.size() > 1)
            times.erase(times.begin());
        std::ranges::sort(times);
        const auto [solve, transfer] = times[times.size() / 2];
        return {1e3 * solve, 1e3 * transfer, times.size()};
    }

    const Digraph& graph_;
    double limit_;
    std::optional<std::vector<Index>> expected_;
};

using Times = std::map<std::string, std::vector<double>>;

void printRatios(const std::vector<std::string>& columns, const Times& times, const std::string& peer) {
    std::vector<std::string> means, leasts;
    for (const std::string& column : columns) {
        const std::vector<double>&ours = times.at(column), &theirs = times.at(peer);
        double logs = 0, least = INFINITY;
        for (std::size_t k = 0; k < ours.size(); ++k) {
            logs += std::log(theirs[k] / ours[k]);
            least = std::min(least, theirs[k] / ours[k]);
        }
        means.push_back(text(std::exp(logs / static_cast<double>(ours.size()))));
        leasts.push_back(std::isnan(logs) ? text(logs) : text(least));
    }
    fmt::print("| × {}, geometric mean | {} |\n| × {}, least | {} |\n", peer, fmt::join(means, " | "), peer,
               fmt::join(leasts, " | "));
}

void printTable(const std::vector<std::string>& graphs, const std::vector<std::string>& columns, double limit) {
    fmt::print("Milliseconds. (+ copying to the GPU and back) [runs, if fewer than five] – cut off after {} s\n\n"
               "| Graph | {} |\n|---|{}|\n",
               limit, fmt::join(columns, " | "), fmt::join(std::vector<std::string>(columns.size(), "--:"), "|"));
    Times times;
    for (const std::string& source : graphs) {
        const auto graph = loadInput(source, {InputKind::graph, "graph"})->graph;
        Row row(graph->adjacency, limit);
        fmt::print("| `{}` |", source);
        for (const std::string& column : columns) {
            const Cell cell = row.measure(column);
            times[column].push_back(cell.solve);
            fmt::print(" {}{}{} |", text(cell.solve), cell.transfer > 0 ? " (+ " + text(cell.transfer) + ")" : "",
                       cell.runs % wantedRuns != 0 ? fmt::format(" [{}]", cell.runs) : "");
            std::fflush(stdout);
        }
        fmt::print("\n");
    }
    for (const std::string peer : {"tarjan@1", "boost@1"})
        if (times.contains(peer))
            printRatios(columns, times, peer);
}

} // namespace
} // namespace residua

int main(int count, char** words) try {
    using namespace residua;
    std::vector<std::string> graphs, columns;
    for (int k = 2; k < count; ++k)
        (std::string_view(words[k]).find('@') == std::string_view::npos ? graphs : columns).emplace_back(words[k]);
    if (graphs.empty())
        graphs = {"rmat:22", "random:8000000:8", "grid:2048", "chain:256:64", "path:1000000", "cycle:1000000"};
    if (columns.empty()) {
        columns = {"boost@1", "auto@cpu"};
        if (!gpus().empty())
            columns.insert(columns.end(), {"auto@cuda", "fb@cuda", "coloring@cuda", "obf@cuda"});
    }
    std::erase(columns, "tarjan@1");
    columns.insert(columns.begin(), "tarjan@1");
    fmt::print("{}, {} threads; {}; Boost {}\n", cpuName(), hostThreads(), gpus().empty() ? "no GPU" : gpus()[0].name,
               BOOST_LIB_VERSION);
    printTable(graphs, columns, count > 1 ? std::stod(words[1]) : 60);
} catch (const std::exception& error) {
    std::fprintf(stderr, "scc_benchmark: %s\n", error.what());
    return 1;
}
