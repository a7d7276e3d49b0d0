#include "engine/study/contents/contents.hpp"

#include "engine/analysis/spectra.hpp"
#include "engine/analysis/speed_report.hpp"
#include "engine/analysis/sweep.hpp"

// The views look solvers up by name, so spectra and timings of those that this version lacks are passed over.
namespace residua::saved {

static void transfer(const Node& node, std::complex<double>& number) {
    auto& parts = reinterpret_cast<double (&)[2]>(number);
    field(node, "real", parts[0]);
    field(node, "imaginary", parts[1]);
}

static bool isKnown(const Preconditioning& of) {
    return of.name.empty() || knownSolver(of.name, preconditioners());
}

static void transferSpectrum(const Node& node, Spectrum& spectrum, const Problem& problem, ResultForm& form) {
    field(node, "preconditioner", spectrum.of.name);
    if (node.reading() && !spectrum.of.name.empty() && isKnown(spectrum.of))
        spectrum.of.name = form.withParameters(*spectrum.of.spec(), node).text();
    field(node, "treatments", spectrum.of.treatments);
    list(node, "eigenvalues", spectrum.eigenvalues);
    field(node, "eigenvalues_settled", spectrum.eigenvaluesSettled);
    field(node, "definite", spectrum.definite);
    field(node, "condition", spectrum.condition);
    field(node, "condition_settled", spectrum.conditionSettled);
    field(node, "remark", spectrum.remark);
    form.transferShared(node, "slowest_mode", spectrum.slowestMode, problem);
}

static void transfer(const Node& node, SweepPoint& point) {
    field(node, "value", point.value);
    field(node, "verdict", point.verdict);
    field(node, "iterations", point.iterations);
    field(node, "seconds", point.seconds);
}

static void transferSweep(const Node& node, Sweep& sweep, const ResultForm& form) {
    using enum SweepParameter;
    choice(node["parameter"], sweep.parameter, {{omega, "omega"}, {damping, "damping"}, {size, "size"}});
    list(node, "series", sweep.series, [&](const Node& item, SweepSeries& series) {
        transferRequest(item["request"], series.request, form);
        list(item, "points", series.points);
    });
}

static void transfer(const Node& node, KernelTiming& timing) {
    field(node, "method", timing.method);
    field(node, "kernel", timing.kernel);
    field(node, "iterations", timing.iterations);
    field(node, "setup_seconds", timing.setupSeconds);
    field(node, "solve_seconds", timing.solveSeconds);
    field(node, "bytes_per_iteration", timing.bytes);
    field(node, "failure", timing.failure);
}

static void transfer(const Node& node, DeviceSpeed& speed) {
    field(node, "device", speed.device);
    field(node, "hardware", speed.name);
    field(node, "copy_bytes_per_second", speed.copyBytesPerSecond);
    field(node, "problem", speed.problem);
    list(node, "timings", speed.timings);
    if (node.reading())
        std::erase_if(speed.timings, [](const KernelTiming& timing) { return !knownSolver(timing.method); });
}

static void transfer(const Node& node, SpeedReport& report) {
    list(node, "race", report.race);
    list(node, "benchmark", report.benchmark);
}

void transferAnalyses(const Node& node, StudySystem& system, ResultForm& form) {
    const Problem& problem = *system.problem;
    form.transferShared(node, "reference", system.reference, problem);
    field(node, "spectra", system.spectra, [&](const Node& place, Spectra& spectra) {
        list(place, "all", spectra.all,
             [&](const Node& item, Spectrum& spectrum) { transferSpectrum(item, spectrum, problem, form); });
        if (place.reading())
            std::erase_if(spectra.all, [](const Spectrum& spectrum) { return !isKnown(spectrum.of); });
    });
    field(node, "sweep", system.sweep, [&](const Node& place, Sweep& sweep) { transferSweep(place, sweep, form); });
}

void transferSpeed(const Node& root, Study& study) {
    field(root, "speed", study.speed);
}

} // namespace residua::saved
