#include "engine/report/citations.hpp"

#include "engine/base/text.hpp"

#include <algorithm>

namespace residua {
namespace {

struct AlgorithmCitation {
    std::string_view usedBy; ///< names with blanks between them; one that ends in @gpu counts only there
    Publication paper;
};

/// Of the algorithms for components. The schema has those of the solvers.
constexpr AlgorithmCitation sources[] = {
    {"tarjan auto",
     {"Tarjan",
      "R. Tarjan. Depth-first search and linear graph algorithms. SIAM Journal on Computing 1(2), 146–160, 1972."}},
    {"fb auto",
     {"Forward-Backward", "L. K. Fleischer, B. Hendrickson and A. Pınar. On identifying strongly connected components "
                          "in parallel. Lecture Notes in Computer Science 1800, 505–511, 2000."}},
    {"coloring auto",
     {"Colouring", "S. Orzan. On distributed verification and verified distribution. PhD thesis, Vrije Universiteit "
                   "Amsterdam, 2004."}},
    {"obf",
     {"OBF", "Barnat and Moravec. Parallel algorithms for finding SCCs in implicitly given graphs. FMICS/PDMC, 2006."}},
    {"fb coloring obf auto@gpu",
     {"Components in parallel",
      "Barnat, Bauch, Brim and Češka. Computing strongly connected components in parallel on CUDA. IPDPS, 2011."}},
};

bool restsOn(const Run& run, const SolverType& type, const Publication& paper) {
    if ((paper.when == Publication::onGpu && !run.device.isGpu()) ||
        (paper.when == Publication::ifStreamed && !run.streaming))
        return false;
    const SolverSpec solver = run.solver;
    return std::ranges::any_of(solver.nodes(), [&](const SolverSpec* node) { return &node->type() == &type; });
}

} // namespace

std::vector<Publication> citationsOf(const Study& study) {
    std::vector<Publication> papers;
    for (const SolverFamily* family : {&methods(), &preconditioners()})
        for (const SolverType& type : family->types)
            for (const Publication& paper : type.papers)
                if (std::ranges::count(papers, paper.topic, &Publication::topic) == 0 &&
                    std::ranges::any_of(study.runs, [&](const auto& run) { return restsOn(*run, type, paper); }))
                    papers.push_back(paper);

    std::vector<std::string> used;
    if (study.decomposition)
        for (const ComponentRun& run : study.decomposition->runs)
            used.insert(used.end(), {run.algorithm, run.algorithm + (run.device.isGpu() ? "@gpu" : "")});
    for (const AlgorithmCitation& source : sources)
        if (std::ranges::any_of(used, [&](const std::string& name) { return isOneOf(name, source.usedBy); }))
            papers.push_back(source.paper);
    return papers;
}

} // namespace residua
