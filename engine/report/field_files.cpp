#include "engine/report/field_files.hpp"

#include "engine/base/escape.hpp"
#include "engine/base/input_error.hpp"
#include "engine/io/vtu_writer.hpp"
#include "engine/mesh/order.hpp"
#include "engine/mesh/point_cloud.hpp"
#include "engine/mesh/refine.hpp"
#include "engine/problem/model_results.hpp"
#include "engine/report/output_file.hpp"
#include "engine/study/fields.hpp"
#include "engine/study/view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <limits>

namespace residua {
namespace {

namespace fs = std::filesystem;

/// The unknowns of a grid as the corners of unit cells.
Mesh latticeOf(GridShape grid) {
    const std::array size{grid.nx, grid.ny, grid.nz}, stride{1, grid.nx, grid.nx * grid.ny};
    Mesh mesh;
    for (Index node = 0; node < grid.cells(); ++node) {
        Point& point = mesh.points.emplace_back();
        std::vector<Index> corners{node};
        bool inside = true;
        for (int axis = 0; axis < 3; ++axis) {
            const Index at = node / stride[axis] % size[axis];
            point[axis] = at;
            if (size[axis] == 1)
                continue;
            inside &= at + 1 < size[axis];
            for (std::size_t k = 0, count = corners.size(); k < count; ++k)
                corners.push_back(corners[k] + stride[axis]);
            if (corners.size() == 4)
                std::swap(corners[2], corners[3]); // around the face
        }
        if (corners.size() == 1)
            corners.push_back(node);
        if (inside)
            mesh.cells.add(corners.size() == 2   ? CellType::line
                           : corners.size() == 4 ? CellType::quad
                                                 : CellType::hexahedron,
                           corners);
    }
    return mesh;
}

/// The mesh whose cells a file has: the refined one if a field lies on that.
const Mesh& finestMeshOf(const Problem& problem) {
    for (const DofField& field : problem.dofs.fields)
        if (field.mesh && problem.dofs.places == DofMap::Places::mesh && !fem::isPointCloud(*field.mesh) &&
            field.mesh->nodes() > problem.mesh->nodes())
            return *field.mesh;
    return *problem.mesh;
}

/// A file has all the nodes of all the fields. Those that lie on no cell are vertices.
VtuWriter writerFor(const Problem& problem) {
    if (!problem.mesh)
        return VtuWriter(latticeOf(problem.input->grid.value_or(GridShape{nodeCount(problem)})));
    const Mesh &finest = finestMeshOf(problem), &all = meshOfNodes(problem);
    const bool hasCells = problem.dofs.places != DofMap::Places::coordinates;
    std::vector<Index> vertices;
    for (Index node = hasCells ? finest.nodes() : 0; node < all.nodes(); ++node)
        vertices.push_back(node);
    if (vertices.empty())
        return VtuWriter(finest);
    return VtuWriter({finest.dim, all.points, all.nodeIds, hasCells ? finest.cells : Cells()}, vertices);
}

/// Extends a field's nodal values to all nodes: linearly within its cells, and elsewhere as NaN.
std::vector<double> onAllNodes(const Problem& problem, std::size_t field, std::vector<double> values) {
    constexpr double absent = std::numeric_limits<double>::quiet_NaN();
    const std::size_t components = problem.dofs.fields[field].nodes.components;
    for (std::size_t k = 0; k < values.size(); ++k)
        if (!hasNode(problem, field, static_cast<Index>(k / components)))
            values[k] = absent;
    if (const Mesh& finest = finestMeshOf(problem); finest.nodes() > meshOfField(problem, field)->nodes())
        values = fem::interpolate(finest, std::move(values), static_cast<int>(components));
    if (problem.mesh->degree() > meshOfField(problem, field)->degree())
        fem::interpolateMidNodes(problem.mesh->cells, values, static_cast<int>(components));
    values.resize(nodeCount(problem) * components, absent);
    return values;
}

std::size_t shownRun(const Study& study) {
    const std::optional<std::size_t> run = runWithField(study.runs, study.view.selection.run);
    if (!run)
        throw NothingToExport("no run has a field");
    return *run;
}

/// As one array they would pass for a vector in the plane.
void addComplexParts(std::vector<PointArray>& arrays, const PointArray& both) {
    for (const std::size_t part : {0U, 1U}) {
        PointArray& array = arrays.emplace_back(both.name + (part == 0 ? "_real" : "_imaginary"));
        for (std::size_t k = part; k < both.values.size(); k += 2)
            array.values.push_back(both.values[k]);
    }
}

void addFields(std::vector<PointArray>& arrays, const Study& study, std::size_t run, const Frame& frame,
               std::initializer_list<Field> fields, const std::string& prefix = "") {
    const Problem& problem = *study.problem;
    for (const Field field : fields)
        for (std::size_t k = 0; k < (problem.mesh ? problem.dofs.fields.size() : 1); ++k) {
            PointArray array{prefix + std::string(allFields()[static_cast<std::size_t>(field)].name),
                             nodalField(study, run, frame, field, k)};
            if (array.values.empty())
                continue;
            if (!problem.mesh) {
                arrays.push_back(std::move(array));
                continue;
            }
            if (std::string name = problem.dofs.fields[k].name; !name.empty()) {
                std::ranges::replace(name, ' ', '_');
                array.name += "_" + name;
            }
            array.values = onAllNodes(problem, k, std::move(array.values));
            if (problem.system->matrix->isComplex)
                addComplexParts(arrays, array);
            else
                arrays.push_back(std::move(array));
        }
}

void addDerivedFields(std::vector<PointArray>& arrays, const Problem& problem, const Frame& frame,
                      TaskControl& control) {
    if (!problem.input->mesh)
        return;
    const auto add = [&](Field field, std::vector<double> values) {
        arrays.push_back({std::string(allFields()[static_cast<std::size_t>(field)].name), std::move(values)});
    };
    DerivedFields derived = deriveFields(problem, frame.solution, control);
    const int stresses = derivedComponents(problem, Field::stress);
    if (stresses > 0) {
        PointArray& vonMises = arrays.emplace_back("von_mises");
        for (std::size_t first = 0; first < derived.flux.size(); first += stresses)
            vonMises.values.push_back(magnitudeOfFlux(std::span(derived.flux).subspan(first, stresses)));
    }
    add(stresses > 0 ? Field::stress : Field::heatFlux, std::move(derived.flux));
    add(Field::discretisation, std::move(derived.error));
    if (derivedComponents(problem, Field::reaction) > 0)
        add(Field::reaction, nodalReactions(problem, frame.solution, control));
}

constexpr std::size_t mostSteps = 200;

/// The PVD file must be able to name it.
fs::path seriesFolder(const fs::path& path) {
    return path.parent_path() / (xmlCharacters(path.stem().string()) + "_steps");
}

std::string stepName(std::size_t step) {
    return fmt::format("step_{:03}.vtu", step);
}

/// The text of a PVD file. `folder` is where the steps lie, as seen from it.
auto collectionOf(const std::vector<std::int64_t>& iterations, const fs::path& folder) {
    std::string entries;
    for (std::size_t step = 0; step < iterations.size(); ++step)
        entries += fmt::format("<DataSet timestep=\"{}\" file=\"{}\"/>\n", iterations[step],
                               xmlText((folder / stepName(step)).string()));
    return [entries](std::ostream& out) {
        out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<VTKFile type=\"Collection\" "
               "version=\"1.0\">\n<Collection>\n"
            << entries << "</Collection>\n</VTKFile>\n";
    };
}

/// Returns the iteration of each step.
std::vector<std::int64_t> writeSteps(const ExportJob& job, std::size_t run, const fs::path& folder) {
    const auto& frames = job.study.runs[run]->frames;
    const std::size_t steps = std::min(frames.size(), mostSteps);
    const VtuWriter writer = writerFor(*job.study.problem);
    std::vector<std::int64_t> iterations;
    for (std::size_t step = 0; step < steps; ++step) {
        job.control.report("Writing the series", static_cast<double>(step) / static_cast<double>(steps));
        const Frame& frame = *frames[step * (frames.size() - 1) / std::max<std::size_t>(steps - 1, 1)];
        std::vector<PointArray> arrays;
        addFields(arrays, job.study, run, frame, {Field::solution, Field::residual, Field::error});
        replaceByStream(folder / stepName(step), [&](std::ostream& out) { writer.write(out, arrays); });
        iterations.push_back(frame.iteration);
    }
    return iterations;
}

} // namespace

void writeFields(const ExportJob& job) {
    using enum Field;
    const Study& study = job.study;
    const std::size_t shown = shownRun(study);
    std::vector<PointArray> arrays;
    addFields(arrays, study, shown, *exportedFrame(study, shown),
              {solution, residual, error, update, settled, variance});
    addDerivedFields(arrays, *study.problem, *exportedFrame(study, shown), job.control);
    for (std::size_t run = 0; run < study.runs.size(); ++run)
        if (const auto frame = run != shown ? exportedFrame(study, run) : nullptr)
            addFields(arrays, study, run, *frame, {solution, residual, error, variance},
                      fmt::format("run{}_{}_", run + 1, study.runs[run]->method));
    writeStream(job.draft, [&](std::ostream& out) { writerFor(*study.problem).write(out, arrays); });
}

std::vector<std::string> seriesFiles(const std::string& path) {
    const fs::path folder = seriesFolder(path);
    if (std::error_code absent; !fs::exists(folder, absent))
        return {folder};
    std::vector<std::string> files(mostSteps);
    for (std::size_t step = 0; step < mostSteps; ++step)
        files[step] = folder / stepName(step);
    return files;
}

void writeFieldSeries(const ExportJob& job) {
    const std::size_t run = shownRun(job.study);
    const fs::path folder = seriesFolder(job.path);
    std::error_code failure;
    if (fs::create_directory(folder, failure); failure)
        throw InputError(folder, "cannot be made: " + failure.message());
    const std::vector<std::string> files = seriesFiles(job.path);
    for (const std::string& file : files)
        checkWritableFrom(job.study, file);

    DraftFolder drafts(folder);
    const std::vector<std::int64_t> iterations = writeSteps(job, run, drafts.path());
    const auto collection = collectionOf(iterations, folder.filename());
    writeStream(job.draft, collection);

    // Many files cannot be replaced at once, so the PVD file names the drafts while the steps take their places.
    replaceByStream(job.path, collectionOf(iterations, folder.filename() / drafts.path().filename()));
    drafts.keep(true);
    for (std::size_t step = 0; step < files.size(); ++step)
        if (step < iterations.size())
            replaceByCopy(files[step], drafts.path() / stepName(step));
        else
            fs::remove(files[step], failure); // of an earlier, longer series
    replaceByStream(job.path, collection);
    drafts.keep(false);
}

} // namespace residua
