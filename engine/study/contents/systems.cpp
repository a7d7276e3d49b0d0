#include "engine/study/contents/systems.hpp"

#include "engine/builtin/builtins.hpp"
#include "engine/diagnose/matrix_facts.hpp"
#include "engine/io/source.hpp"
#include "engine/model/thinning.hpp"
#include "engine/problem/matrix_layout.hpp"
#include "engine/study/fingerprint.hpp"
#include "engine/study/linked_files.hpp"
#include "engine/study/recording/recorded_solve.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/solvers/loose_modes.hpp"
#include "kernels/solvers/presumed_condition.hpp"

namespace residua::saved {
namespace {

std::size_t storedBytes(const Matrix& matrix) {
    return sizeof(double) * matrix.values.size() + sizeof(Index) * (matrix.columns.size() + matrix.rowStart.size());
}

bool isBuiltIn(const Input& input, const Origin& origin) {
    const std::size_t colon = input.source.find(':');
    return origin.inputFiles.empty() && colon != std::string::npos &&
           std::ranges::count(builtins(), input.source.substr(0, colon), &BuiltinInfo::name) > 0;
}

/// Whether the matrix or the graph of an input stays out of the file.
bool leavesOutInput(const Problem& problem, const Origin* origin) {
    const Input& input = *problem.input;
    if (origin == nullptr || problem.lacksMatrix || input.mesh)
        return false;
    const std::size_t bytes =
        input.matrix ? storedBytes(*input.matrix) : sizeof(Index) * input.graph->adjacency.targets.size();
    return origin->linksInput || (bytes > origin->mostEmbeddedBytes && isBuiltIn(input, *origin));
}

/// The same for a matrix that the set-up made.
bool leavesOutMatrix(const Problem& problem, const Origin* origin) {
    const Matrix& matrix = *problem.system->matrix;
    const bool isMade = problem.input->mesh || !problem.setup.fixedCells.empty() || matrix.isComplex;
    return origin != nullptr && !problem.lacksMatrix && isMade && storedBytes(matrix) > origin->mostEmbeddedBytes;
}

/// From the linked file, or else as a built-in problem. It reads no other file.
std::shared_ptr<const Input> inputAgain(const std::string& source, const Origin& origin, TaskControl& control) {
    if (!origin.linksInput && !isBuiltIn({.source = source}, origin))
        throw InputError(source, "the study does not hold this input");
    LoadOptions load = origin.load;
    load.allowsOutsideFiles = false;
    return origin.linksInput ? loadLinked(source, origin.inputFiles.front(), load, control)
                             : loadInput(source, load, control);
}

/// What must hold of the input that problems are made from, though not of a set-up's files.
void checkInput(const Node& node, const Input& input) {
    if (input.mesh) {
        const auto& types = input.mesh->cells.types;
        node.require(!types.empty() && std::ranges::all_of(
                                           types, [&](CellType type) { return shapeOf(type).dim == input.mesh->dim; }),
                     "has no cells, or some of another dimension");
    }
    const Matrix none;
    const Matrix& matrix = input.matrix ? *input.matrix : none;
    const auto fits = [&](const GridShape& shape) { return matrix.isSquare() && shape.cells() == matrix.rows; };
    node.require((!input.grid || fits(*input.grid)) && (!input.stencil || fits(input.stencil->shape)),
                 "has a grid of another size than its matrix");
    const auto names = [&](const std::vector<std::string>& labels, Index count) {
        return labels.empty() || std::ssize(labels) == (matrix.isComplex ? count / 2 : count);
    };
    node.require(names(input.labels.rows, matrix.rows) && names(input.labels.columns, matrix.cols),
                 "does not have a label for each row or column");
}

void transferRecorded(const Node& node, RecordedSolve& solve) {
    field(node, "unknowns", solve.unknowns);
    field(node, "step", solve.step);
    field(node, "newton", solve.newton);
    field(node, "prefix", solve.prefix);
    flag(node, "disputed", solve.isDisputed);
}

void transferThinning(const Node& node, Thinning& thinning) {
    double unknowns = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        field(node, std::array{"nx", "ny", "nz"}[axis], thinning.shape[axis]);
        unknowns *= static_cast<double>(thinning.shape[axis]);
    }
    field(node, "most_cells", thinning.mostCells);
    field(node, "entries", thinning.entries);
    node.require(std::ranges::min(thinning.shape) > 0 && unknowns <= 1e13 && thinning.mostCells > 0 &&
                     thinning.mostCells < 1 << 19,
                 "has a size out of range");
    if (node.reading())
        thinning.wasSaved = true;
}

} // namespace

SystemTransfer::SystemTransfer(const Node& root, const std::string& path, const ReadOptions& options,
                               TaskControl& control)
    : path_(path), options_(options), control_(control), form_(root), origins_(root, "origins"),
      inputs_(root, "inputs"), matrices_(root, "matrices"), meshes_(root, "meshes") {}

void SystemTransfer::transferMatrix(const Node& parent, std::shared_ptr<const Matrix>& matrix, bool isLeftOut,
                                    const MatrixMaker& makeAgain) {
    matrices_.refer(parent, "matrix", matrix, [&](const Node& node, std::shared_ptr<const Matrix>& value) {
        if (!isThere(node, "fingerprint", isLeftOut)) {
            shared(node, value, byType);
            return;
        }
        shared(node, value, transferShape);
        if (!node.reading()) {
            transferFingerprint(node["fingerprint"], *value);
            return;
        }
        std::shared_ptr<const Matrix> made;
        try {
            made = makeAgain();
        } catch (const InputError&) { // what this version refuses to make is lacking too
            made = nullptr;
        }
        if (made && made->rows == value->rows && made->cols == value->cols && made->isComplex == value->isComplex &&
            transferFingerprint(node["fingerprint"], *made)) {
            value = made;
            return;
        }
        requireMemory(sizeof(Index) * static_cast<double>(value->rows));
        Matrix empty = *value;
        empty.rowStart.assign(empty.rows + std::size_t{1}, 0);
        value = std::make_shared<const Matrix>(std::move(empty));
        standIns_.insert(value);
    });
}

void SystemTransfer::transferInput(const Node& node, Input& input, bool isLeftOut, const InputMaker& makeAgain) {
    std::string source = portable_(input.source);
    std::vector<std::string> notes = input.notes;
    for (std::string& note : notes)
        note = portable_.within(note);
    field(node, "source", node.reading() ? input.source : source);
    field(node, "name", input.name);
    list(node, "notes", node.reading() ? input.notes : notes);
    field(node, "load_seconds", input.loadSeconds);
    flag(node, "may_misfit", input.mayMisfit);
    flag(node, "known_to_fit", input.isKnownToFit);
    numbers(node, "rhs", input.rhs);
    field(node, "stencil", input.stencil);
    field(node, "grid", input.grid);
    field(node, "step", input.step);
    transferNames(node, "row_labels", input.labels.rows);
    transferNames(node, "column_labels", input.labels.columns);

    const auto again = [&] {
        node.require(makeAgain != nullptr, "is not there");
        return makeAgain();
    };
    transferMatrix(node, input.matrix, isLeftOut, [&] { return again()->matrix; });
    meshes_.refer(node, "mesh", input.mesh, [](const Node& item, auto& mesh) { shared(item, mesh, byType); });
    bool lacksGraph = isLeftOut && input.graph;
    flag(node, "graph_left_out", lacksGraph);
    if (!lacksGraph)
        field(node, "graph", input.graph);
    else if (node.reading())
        input.graph = again()->graph;
    node.require((input.matrix ? 1 : 0) + (input.mesh ? 1 : 0) + (input.graph ? 1 : 0) == 1,
                 "is not one matrix, mesh or graph");
}

void SystemTransfer::transferFile(const Node& node, SourceFile& file) {
    if (!node.reading()) {
        file.name = portable_(file.name);
        file.includedBy = portable_(file.includedBy);
    }
    transferListing(node, file);
    field(node, "included_by", file.includedBy);
    flag(node, "read_by_earlier_rules", file.isReadByEarlierRules);
    list(node, "readings", file.readings, [&](const Node& item, std::shared_ptr<const Input>& reading) {
        inputs_.refer(item, "input", reading, [&](const Node& place, auto& value) {
            shared(place, value, [&](const Node& /*same*/, Input& input) { transferInput(place, input, false, {}); });
        });
        item.require(reading != nullptr, "names no input");
    });
}

void SystemTransfer::transferOrigin(const Node& node, Origin& origin, const Problem& problem) {
    Origin copy = origin; // for the names to be changed in
    copy.load = withPortableMember(copy.load);
    Origin& listed = node.reading() ? origin : copy;
    field(node, "read", listed.load);
    list(node, "input_files", listed.inputFiles, [&](const Node& item, SourceFile& file) { transferFile(item, file); });
    list(node, "setup_files", listed.setupFiles, [&](const Node& item, SourceFile& file) { transferFile(item, file); });
    std::string link;
    if (origin.linksInput && !problem.lacksMatrix) {
        link = linkTo(origin.inputFiles.front().location, path_);
        rememberPlace(origin.inputFiles.front());
    }
    field(node, "link", link);
    if (!node.reading())
        return;
    if (!link.empty()) {
        node.require(!origin.inputFiles.empty(), "links to no file");
        origin.linksInput = true;
        origin.inputFiles.front().location = findLinked(origin.inputFiles.front(), link, path_, options_, control_);
    }
    markAsSaved(origin, problem.setup, path_);
}

void SystemTransfer::transferMade(const Node& node, Problem& problem, const Origin* origin) {
    LinearSystem& system = node.reading() ? problem.system.emplace() : *problem.system;
    transferMatrix(node, system.matrix, !node.reading() && leavesOutMatrix(problem, origin), [&] {
        Origin scratch = *origin;
        const auto made = problemOf(problem.input, problem.setup, scratch, control_);
        return made->system ? made->system->matrix : nullptr;
    });
    node.require(system.matrix && !problem.input->graph, "has no matrix, or belongs to a graph");
    if (const auto& read = problem.input->matrix) {
        const std::int64_t parts = system.matrix->isComplex && !read->isComplex ? 2 : 1; // for a complex vector
        node.require(parts * read->rows == system.matrix->rows && parts * read->cols == system.matrix->cols,
                     "has a matrix of another size than its input");
    }
    flag(node, "lacks_matrix", problem.lacksMatrix);
    field(node, "thinning", problem.thinning, transferThinning);
    node.require(!problem.thinning || (problem.lacksMatrix && problem.thinning->cells() == system.matrix->rows),
                 "is thinned to another size");
    transferVectors(node, system);
    transferPlaces(node, problem, meshes_);
    transferFindings(node, problem, [&](std::string text) { return portable_.within(std::move(text)); });
}

/// Gives a problem that was read what no file holds: the facts of its matrix and, if wanted, a layout.
void SystemTransfer::complete(Problem& problem) {
    const LinearSystem& system = *problem.system;
    problem.lacksMatrix = problem.lacksMatrix || standIns_.contains(system.matrix);
    lacksMatrix_ = lacksMatrix_ || (problem.lacksMatrix && !problem.thinning);
    if (problem.lacksMatrix)
        return;
    const bool isAsBefore = previous_ && previous_->system && previous_->system->matrix == system.matrix;
    if (isAsBefore) {
        problem.facts = previous_->facts;
    } else {
        const CancelScope scope(control_, "Examining the matrix");
        problem.facts = examineMatrix(*system.matrix);
        problem.facts.looseModes = findLooseModes(system, problem.facts);
        problem.facts.condition = presumedCondition(system, problem.facts.symmetric);
    }
    if (!options_.layOutMatrix || problem.mesh || problem.input->grid || !system.matrix->isSquare() ||
        system.matrix->rows == 0)
        return;
    if (isAsBefore && previous_->dofs.places == DofMap::Places::layout && previous_->setup == problem.setup &&
        previous_->system->fieldOf == system.fieldOf) {
        problem.mesh = previous_->mesh;
        problem.dofs = previous_->dofs;
    } else {
        fem::layOutMatrix(problem, control_);
    }
}

void SystemTransfer::transferProblem(const Node& node, Problem& problem, std::shared_ptr<const Origin>& origin) {
    ProblemSetup setup = portable_(problem.setup);
    setup.layOutMatrix = false;
    if (isThere(node, "setup", setup != ProblemSetup()))
        transfer(node["setup"], node.reading() ? problem.setup : setup);
    origins_.refer(node, "origin", origin, [&](const Node& item, auto& value) {
        shared(item, value, [&](const Node& place, Origin& each) { transferOrigin(place, each, problem); });
    });
    // No name in a set-up may lead to the files of whoever opens the study.
    if (node.reading() && (!origin || origin->savedSetup != problem.setup)) {
        Origin own = origin ? *origin : Origin();
        markAsSaved(own, problem.setup, path_);
        origin = std::make_shared<const Origin>(std::move(own));
    }

    inputs_.refer(node, "input", problem.input, [&](const Node& item, auto& value) {
        shared(item, value, [&](const Node& place, Input& input) {
            transferInput(place, input, !node.reading() && leavesOutInput(problem, origin.get()),
                          [&] { return inputAgain(input.source, *origin, control_); });
        });
    });
    node.require(problem.input != nullptr, "has no input");
    if (node.reading())
        checkInput(node["input"], *problem.input);

    const bool isMade = isThere(node, "system", problem.system.has_value());
    if (isMade)
        transferMade(node["system"], problem, origin.get());
    if (!node.reading())
        return;
    problem.setup.layOutMatrix = options_.layOutMatrix;
    if (isMade) {
        complete(problem);
        return;
    }
    // A graph, or a matrix that was only split. No vectors rest on it, so today's reading will do.
    if (standIns_.contains(problem.input->matrix))
        problem.input = inputAgain(problem.input->source, *origin, control_);
    Origin scratch = *origin;
    problem = *problemOf(problem.input, problem.setup, scratch, control_);
    problem.furtherRhs.clear();
}

/// A recorded solve whose system was not kept has only the name of its program.
void SystemTransfer::transferNotKept(const Node& node, StudySystem& system) {
    std::string program = node.reading() ? "" : system.problem->input->name;
    node.transfer(program);
    if (!node.reading())
        return;
    if (!notKept_.problem || notKept_.problem->input->name != program) {
        auto origin = std::make_shared<Origin>();
        markAsSaved(*origin, {}, path_);
        notKept_ = {.problem = problemNotKept(program), .origin = std::move(origin)};
    }
    system.problem = notKept_.problem;
    system.origin = notKept_.origin;
}

void SystemTransfer::transferSystem(const Node& node, StudySystem& system) {
    control_.report(node.reading() ? "Opening" : "Saving", -1);
    field(node, "name", system.name);
    field(node, "recorded", system.recorded, transferRecorded);
    const bool isKept = !isThere(node, "history_of", !node.reading() && isHistoryOnly(system));
    if (isKept) {
        if (!node.reading())
            portable_ = PortableNames(system);
        shared(node, system.problem,
               [&](const Node& place, Problem& problem) { transferProblem(place, problem, system.origin); });
        previous_ = system.problem;
    } else {
        transferNotKept(node["history_of"], system);
    }
    transferRuns(node, system, form_);
    node.require(system.recorded ? !system.runs.empty() : isKept, "is a recorded solve without its record or its run");
    if (!isKept)
        return;
    transferAnalyses(node, system, form_);
    lacksComponents_ = !transferComponents(node, system, form_, control_) || lacksComponents_;
}

std::string SystemTransfer::loss() const {
    std::string text;
    if (lacksMatrix_)
        text =
            "The study's matrix was too large to be saved, and this version makes another one of its input. The runs "
            "and their fields are the saved ones, but nothing can be solved: open the input itself for that.";
    if (lacksComponents_)
        text += std::string(text.empty() ? "" : " ") +
                "The saved components belong to another graph than this version makes, and are left out.";
    return text;
}

} // namespace residua::saved
