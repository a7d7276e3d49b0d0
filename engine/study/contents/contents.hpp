#pragma once

// The keys of a study file, which docs/studies.md lists. Once released, none may change its name or its meaning.
// Each function reads or writes, as its Node does, and refuses what no view could safely be given.

#include "engine/study/origin.hpp"
#include "engine/study/transfer.hpp"

namespace residua::saved {

// setup.cpp
void transfer(const Node& node, LoadOptions& options);
void transfer(const Node& node, ProblemSetup& setup);
void transfer(const Node& node, DeckStep& step);
/// Its name, size and checksum.
void transferListing(const Node& node, SourceFile& file);

// arrays.cpp
/// Whether each lies from `least` up to, but not at, `end`.
bool areWithin(std::span<const Index> indices, std::int64_t least, std::int64_t end);
/// Whether these positions rise from 0 to `end`, as the starts of rows do.
bool areStarts(std::span<const Index> starts, std::size_t end);
/// A list of names that may be long, as two arrays.
void transferNames(const Node& parent, std::string_view key, std::vector<std::string>& names);
/// All of a matrix but its entries.
void transferShape(const Node& node, Matrix& matrix);
void transfer(const Node& node, Matrix& matrix);
void transfer(const Node& node, Graph& graph);
void transfer(const Node& node, Mesh& mesh);
void transfer(const Node& node, GridShape& shape);
void transfer(const Node& node, Stencil& stencil);

// problem.cpp
/// All of a system but its matrix, which it must have already.
void transferVectors(const Node& node, LinearSystem& system);
/// The mesh as drawn and the DofMap of a problem that has its system.
void transferPlaces(const Node& node, Problem& problem, SharedList<Mesh>& meshes);
/// Of a problem that has its places. `portable` gives a text as it may be passed on.
void transferFindings(const Node& node, Problem& problem, const std::function<std::string(std::string)>& portable);

/// How solvers, machines and vectors stand among the results: here as in the present version, from which a migration
/// derives its own.
class ResultForm {
public:
    explicit ResultForm(const Node& root) : machines_(root, "machines") {}
    virtual ~ResultForm() = default;

    /// False if the saved vectors belong to another problem, and are to be left unread.
    virtual bool hasVectors() const { return true; }
    /// A value for each unknown.
    virtual void transferVector(const Node& node, std::vector<double>& values, const Problem& problem);
    virtual void transferFrames(const Node& node, Run& run, const Problem& problem);
    virtual void transferMachine(const Node& parent, std::shared_ptr<const Machine>& madeOn, Device device);
    /// When reading, a solver with the parameters that stand beside its text.
    virtual SolverSpec withParameters(SolverSpec solver, const Node& /*node*/) const { return solver; }
    /// When reading, what ran, for a run that has its method and its request. Nothing if this version lacks it.
    virtual std::optional<SolverSpec> solverOf(const Node& node, const Run& run, const Problem& problem) const;

    /// A vector that may be null.
    void transferShared(const Node& parent, std::string_view key, std::shared_ptr<const std::vector<double>>& values,
                        const Problem& problem);

private:
    SharedList<Machine> machines_;
    std::map<int, std::shared_ptr<const Machine>> thisMachine_; ///< by Device::gpu
};

// runs.cpp
/// Nothing if this version does not have it.
std::optional<SolverSpec> knownSolver(std::string_view text, const SolverFamily& family = methods());
void transfer(const Node& node, Device& device);
void transfer(const Node& node, Machine& machine);
void transfer(const Node& node, Treatments& treatments);
void transfer(const Node& node, Verdict& verdict);
void transferRequest(const Node& node, RunRequest& request, const ResultForm& form);
void transferRuns(const Node& node, StudySystem& system, ResultForm& form);

// analyses.cpp
/// The reference solution, the spectra and the sweep.
void transferAnalyses(const Node& node, StudySystem& system, ResultForm& form);
void transferSpeed(const Node& root, Study& study);

// graphs.cpp
void transferEdges(const Node& parent, std::string_view key, std::vector<Digraph::Edge>& edges);
/// And the initial state, of a graph that has its vertices.
void transferAttributes(const Node& node, Graph& graph);

// components.cpp
/// False if they were left unread, because they belong to another graph.
bool transferComponents(const Node& node, StudySystem& system, ResultForm& form, TaskControl& control);

// view.cpp
class SystemTransfer;
/// The notes, the view and the lesson of a study that has its systems. `transfer` takes those that only steps have.
void transferPresentation(const Node& root, Study& study, SystemTransfer* transfer = nullptr);

} // namespace residua::saved
