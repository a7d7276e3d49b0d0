// How long a cancel could have to wait: the longest time between two reports, in each phase of the work.
//   cancel_benchmark INPUT[+REFINEMENTS] [METHOD or ALGORITHM]...

#include "engine/components/decomposition.hpp"
#include "engine/io/load.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/run/race.hpp"
#include "kernels/base/stopwatch.hpp"

#include <fmt/format.h>

using namespace residua;

namespace {

/// Prints a row when it ends. It cancels a phase that goes on for more seconds than its patience.
class Phase final : public TaskControl {
public:
    Phase(std::string name, double patience) : name_(std::move(name)), patience_(patience) {}
    ~Phase() override {
        note("the end");
        fmt::print("| {} | {:.2f} | {:.0f} | {} |\n", name_, whole_.seconds(), 1e3 * longest_, where_);
        std::fflush(stdout);
    }

    void report(std::string_view stage, double /*fraction*/) override {
        if (whole_.seconds() > patience_)
            throw Cancelled();
        note(stage);
    }

private:
    void note(std::string_view stage) {
        if (silence_.seconds() > longest_) {
            longest_ = silence_.seconds();
            where_ = fmt::format("{}; {}", stage_, stage);
        }
        stage_ = stage;
        silence_ = {};
    }

    std::string name_, stage_ = "the start", where_;
    Stopwatch whole_, silence_;
    double patience_, longest_ = 0;
};

template <class Work>
auto during(const std::string& name, const Work& work) {
    Phase phase(name, 60);
    return work(phase);
}

} // namespace

int main(int argc, char** argv) try {
    const std::string name = argc > 1 ? argv[1] : "poisson3d:150";
    const std::string source = name.substr(0, name.find('+'));
    ProblemSetup setup;
    setup.refinements = source == name ? 0 : std::stoi(name.substr(source.size()));
    fmt::print("\n| `{}` | Seconds | Longest silence, ms | After; before |\n|---|--:|--:|---|\n", name);
    const auto input = during("Reading", [&](TaskControl& control) { return loadInput(source, {}, control); });
    const auto problem =
        during("Assembling and examining", [&](TaskControl& control) { return makeProblem(input, setup, control); });
    for (int k = 2; k < argc; ++k) {
        Phase phase(argv[k], 8);
        const RunRequest request{.method = argv[k], .settings = {.maxIterations = 3}};
        try {
            if (problem->system)
                race(*problem, {&request, 1}, {}, phase);
            else
                decompose(input->graph, {.algorithms = {argv[k]}}, phase);
        } catch (const Cancelled&) {
            continue;
        }
    }
} catch (const Cancelled&) {
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
