#pragma once

// The fields of a study's runs, as numbers.

#include "engine/model/nodes.hpp"
#include "engine/study/study.hpp"

namespace residua {

enum class Field {
    residual,
    solution,
    error,
    update,
    settled,
    variance,
    rank,
    stress,
    heatFlux,
    reaction,
    discretisation,
    mode,
    nullVector,
    level,
    cycleError
};

/// Whether a field follows from a solution by the equation on a mesh. Its values belong to nodes, not to unknowns.
constexpr bool isDerived(Field field) {
    return field >= Field::stress && field <= Field::discretisation;
}
/// How many values a derived field has at a node; 0 if the problem has no such field.
int derivedComponents(const Problem& problem, Field field);

struct FieldInfo {
    Field field;
    std::string_view name; ///< in files and settings
    std::string_view title;
};
/// In the order of the enumeration.
std::span<const FieldInfo> allFields();

/// What was run again for the present view, by the run's place in the study.
struct Replayed {
    std::multimap<std::size_t, std::shared_ptr<const Frame>> frames;
    /// For each run that is known not to repeat here, a sentence that says why. Only its stored frames can be shown.
    std::map<std::size_t, std::string> whyNot;

    bool operator==(const Replayed&) const = default;
};

/// The latest frame, stored or replayed, up to an iteration; or else the first. Null if the run has none.
std::shared_ptr<const Frame> frameAt(const Study& study, std::size_t run, std::optional<std::int64_t> iteration);
/// Of the selected run at the selected iteration.
std::shared_ptr<const Frame> shownFrame(const Study& study);
/// The latest frame before this one, or null.
std::shared_ptr<const Frame> frameBefore(const Study& study, std::size_t run, const Frame& frame);
/// From Replayed::whyNot; empty if the run repeats, as far as is known.
std::string whyNotReplayed(const Study& study, std::size_t run);
/// Where a run's timeline ends. While the run goes on, that is its newest frame.
std::int64_t lastIteration(const Run& run);

/// What a run that has frames gives as its answer: its last iterate, or its start if Run::returnsStart.
std::shared_ptr<const Frame> resultOf(const Problem& problem, const Run& run);
/// What a file holds of a run: the frame at the selected iteration, or else its result. Null if the run has no frames.
std::shared_ptr<const Frame> exportedFrame(const Study& study, std::size_t run);
/// x less Study::reference, which the study must have, and less any constant on a floating part.
std::vector<double> errorOf(const Study& study, const std::vector<double>& x);

/// The error that is slowest to fade under a run's preconditioner, one value for each unknown. Without such a run,
/// the matrix's own lowest mode. Null until it has been estimated.
const std::vector<double>* slowestModeFor(const Study& study, std::size_t run);

/// Null unless a finding has one.
const std::vector<double>* nullVectorOf(const Problem& problem);

struct Hierarchy;
/// Of a run's multigrid; null until it has been built.
const Hierarchy* hierarchyOf(const Study& study, std::size_t run);
/// The setting that picks a level for Field::level, where 0 is the problem's own.
constexpr std::string_view levelSettingName = "field.level";
/// That level, or the nearest coarse one that there is.
std::size_t shownLevel(const Study& study, const Hierarchy& hierarchy);

/// One value for each unknown, or those of a derived field node by node; none if the study lacks what the field needs.
/// The update is x less that of frameBefore().
/// Without Run::settled, the iterations at which the unknowns settled are judged from the stored frames.
std::vector<double> fieldValues(const Study& study, std::size_t run, const Frame& frame, Field field);
/// One DofField's part of them, with NodeMap::components values for each node of its mesh, if the problem has one.
std::vector<double> nodalField(const Study& study, std::size_t run, const Frame& frame, Field field,
                               std::size_t dofField = 0);

/// The node at which a DofField's residual is largest. One that is not a number counts as larger than any.
std::optional<Index> worstNode(const Problem& problem, const Frame& frame, std::size_t dofField = 0);

/// An unknown has settled once it stays this near its last value, as a share of the solution's largest magnitude.
constexpr double settledShare = 1e-3;
/// For Run::settled, of a run that has frames. Throws Unrepeatable or Cancelled.
std::vector<double> findSettling(const Problem& problem, const Run& run, TaskControl& control);

/// For Study::reference: `auto`, as far as double precision goes. Throws InputError if that finds no solution.
std::vector<double> solveForReference(const Problem& problem, TaskControl& control);

} // namespace residua
