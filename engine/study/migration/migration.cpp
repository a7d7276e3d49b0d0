#include "engine/study/migration/migration.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/io/archives/archive.hpp"
#include "engine/io/file_bytes.hpp"
#include "engine/io/matrices/petsc.hpp"
#include "engine/io/outside_files.hpp"
#include "engine/io/readers.hpp"
#include "engine/study/migration/first_tables.hpp"
#include "engine/study/numbering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace residua::migration {
namespace {

bool areSame(const Input& a, const Input& b) {
    if (a.graph && b.graph)
        return a.graph->adjacency.start == b.graph->adjacency.start &&
               a.graph->adjacency.targets == b.graph->adjacency.targets && a.graph->names == b.graph->names &&
               a.graph->firstNumber == b.graph->firstNumber && a.graph->directed == b.graph->directed;
    return a.matrix && b.matrix && a.matrix->rows == b.matrix->rows && a.matrix->cols == b.matrix->cols &&
           a.matrix->rowStart == b.matrix->rowStart && a.matrix->columns == b.matrix->columns &&
           a.matrix->values == b.matrix->values;
}

/// Today's reading of a table with these options, if it is the saved one.
std::optional<Reading> sameReading(const Input& saved, Source source, Reader read, const LoadOptions& options) {
    source.options = options;
    try {
        Input input = read(source);
        return areSame(input, saved) ? std::optional(Reading{std::move(input), options}) : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

/// Prefers the options that say what 0.1.0 guessed, the fewer the better, to its rules.
Reading readTable(const Source& source, Reader read) {
    FirstReading first = readByFirstRules(source, read);
    LoadOptions options = source.options;
    if (auto same = sameReading(first.input, source, read, options))
        return *std::move(same);
    if (read != readVectorText) { // which has no options
        options.columns = first.columns;
        if (auto same = options.columns.empty() ? std::nullopt : sameReading(first.input, source, read, options))
            return *std::move(same);
        options.header = first.hasHeader;
        if (first.hasDoubtfulComments)
            options.comments = true;
        if (auto same = sameReading(first.input, source, read, options))
            return *std::move(same);
    }
    first.input.notes = {"This study reads the table as Residua 0.1.0 did, so that its results stay those that were "
                         "saved. The file itself is now read otherwise: open it to compare."};
    return {std::move(first.input)};
}

std::string asciiOf(std::string text) {
    std::erase_if(text, [](unsigned char c) { return c >= 0x80; });
    return text;
}

} // namespace

Reading readAsSaved(std::int64_t /*revision*/, const Source& source, Reader read) {
    if (readsTables(read))
        return readTable(source, read);
    Source earlier = source;
    earlier.isReadAsFirstRelease = true;
    Input input = (read == readPetsc ? readPetscGeneral : read)(earlier);
    input.mayMisfit = true;
    return {std::move(input)};
}

/// 0.1.0 called the Nth member of a ZIP archive "file.N" if its name had an accent, or replaced the accent.
void migrateOptions(std::int64_t revision, const std::string& source, Origin& origin, TaskControl& control) {
    std::string& as = origin.load.as;
    const auto file = std::ranges::find(origin.savedFiles, source, &SourceFile::name);
    if (revision > firstRevision || !namesMember(as) || file == origin.savedFiles.end() ||
        (!as.starts_with("file.") && asciiOf(as) == as))
        return;
    const SharedBytes content = file->content ? file->content : FileBytes(file->location, control).content();
    if (!isArchive(content->view()))
        return;
    const std::vector<Member> members = unpack({source, content->view(), control});
    for (std::size_t k = 0; k < members.size(); ++k) {
        const std::string& name = members[k].name;
        const bool isRespelled = as.find("\ufffd") != std::string::npos && asciiOf(name).ends_with(asciiOf(as));
        if (name != asciiOf(name) && (isRespelled || as == fmt::format("file.{}", k + 1))) {
            as = name;
            return;
        }
    }
}

/// 0.1.0 embedded whatever a deck included. The names tell where that was; a symbolic link shows only on the disk.
void markOutsideFiles(std::int64_t revision, const std::string& source, const ProblemSetup& setup, Origin& origin) {
    namespace fs = std::filesystem;
    if (revision > firstRevision)
        return;
    const std::string& deck = setup.mesh.empty() ? source : setup.mesh;
    const fs::path folder = fs::path(deck).parent_path().lexically_normal();
    const std::vector<std::string> named = filesRead(source, setup);
    for (SourceFile& file : origin.savedFiles) {
        const fs::path way = fs::path(file.name).lexically_normal().lexically_relative(folder);
        std::error_code absent;
        file.isOutside =
            std::ranges::count(named, file.name) == 0 &&
            (way.empty() || *way.begin() == ".." || (fs::exists(file.name, absent) && liesOutside(file.name, deck)));
    }
}

/// With a member's accented name it lost the right-hand side beside the matrix, and solved for one of ones.
void migrateSetup(std::int64_t revision, const saved::Node& root, Study& study, TaskControl& control) {
    const auto fits = [&](const Study& made) { return saved::Numbering(root["system"], *made.problem).fits(); };
    ProblemSetup setup = study.problem->setup;
    if (revision > firstRevision || study.problem->input->rhs.empty() || !setup.rhs.empty() || fits(study))
        return;
    setup.rhs = "ones";
    if (Study withOnes = withSetup(study, setup, control); fits(withOnes))
        study = std::move(withOnes);
}

} // namespace residua::migration
