#include "engine/report/field_files.hpp"

#include "engine/base/escape.hpp"
#include "engine/base/input_error.hpp"
#include "engine/io/vtu_writer.hpp"
#include "engine/report/output_file.hpp"
#include "engine/study/fields.hpp"
#include "engine/study/view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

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

VtuWriter writerFor(const Problem& problem) {
    return problem.mesh ? VtuWriter(*problem.mesh)
                        : VtuWriter(latticeOf(problem.input->grid.value_or(GridShape{nodeCount(problem)})));
}

std::size_t shownRun(const Study& study) {
    const std::optional<std::size_t> run = runWithField(study.runs, study.view.selection.run);
    if (!run)
        throw NothingToExport("no run has a field");
    return *run;
}

void addFields(std::vector<PointArray>& arrays, const Study& study, std::size_t run, const Frame& frame,
               std::initializer_list<Field> fields, const std::string& prefix = "") {
    for (const Field field : fields)
        if (std::vector<double> values = nodalField(study, run, frame, field); !values.empty())
            arrays.push_back({prefix + std::string(std::ranges::find(allFields(), field, &FieldInfo::field)->name),
                              std::move(values)});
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
