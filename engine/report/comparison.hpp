#pragma once

// A study's methods set against its problems.

#include "engine/study/study.hpp"

namespace residua {

struct Sweep;

enum class Cost { iterations, seconds };

/// How each method fared on each problem.
struct Comparison {
    struct Method {
        std::string title;
        std::string name; ///< for runStyles()
    };
    struct Entry {
        Verdict verdict;
        std::int64_t iterations;
        double seconds; ///< with set-up; 0 if it is not known

        /// Nothing unless the run succeeded and has that cost.
        std::optional<double> cost(Cost kind) const;
    };
    struct Row {
        std::string title;
        std::int64_t unknowns;
        std::vector<std::optional<Entry>> entries; ///< for each method; unset if it was not run
    };

    std::vector<Method> methods;
    std::vector<Row> rows;
};

/// Whether at least two of the study's systems have runs.
bool hasComparison(const Study& study);
/// A row for each system that has runs. `auto` is one method, whatever it chose.
Comparison comparisonOf(const Study& study);
/// A row for each size of a sweep over sizes.
Comparison comparisonOf(const Sweep& sweep);

/// The table of methods by problems, under its headings. A cell has that cost, or with none the iterations and in
/// brackets the time; of a run that failed, the verdict.
std::vector<std::vector<std::string>> comparisonCells(const Comparison& comparison, std::optional<Cost> cost);

/// For each method, the ratios of its cost to the least on each problem that it solved, ascending. Its performance
/// profile at τ is the share of all the problems whose ratio is at most τ (Dolan and Moré, 2002).
std::vector<std::vector<double>> performanceRatios(const Comparison& comparison, Cost cost);

/// Whether the study's systems come from more than one input.
bool hasSeveralInputs(const Study& study);
/// The input's name, or such as "3 problems".
std::string studyTitle(const Study& study);
/// Adds another study's systems after the last, and names all of them after their inputs.
void addProblems(Study& study, Study other);

} // namespace residua
