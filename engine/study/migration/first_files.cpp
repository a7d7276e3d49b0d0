#include "engine/study/migration/first_files.hpp"

#include "engine/base/input_error.hpp"
#include "engine/io/archives/archive.hpp"
#include "engine/io/matrices/petsc.hpp"
#include "engine/io/readers.hpp"
#include "engine/study/migration/first_rules.hpp"
#include "engine/study/migration/first_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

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

/// Today's reading of a file with these options, if it is the saved one.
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

const FirstFile* fileNamed(const FirstFiles& files, const std::string& name) {
    const auto found = std::ranges::find(files, name, [](const FirstFile& file) { return file.listing.name; });
    return found != files.end() ? &*found : nullptr;
}

} // namespace

Reading readAsSaved(const Source& source, Reader read, bool isLinked) {
    if (readsTables(read))
        return readTable(source, read);
    Input input = (read == readPetsc ? readPetscGeneral : read)(underFirstRules(source));
    input.mayMisfit = true;
    if (auto same = isLinked && !input.mesh ? sameReading(input, source, read, source.options) : std::nullopt)
        return *std::move(same);
    return {std::move(input)};
}

bool FirstSupply::holds(const std::string& path) const {
    return fileNamed(files_, path) != nullptr;
}

/// 0.1.0 embedded whatever a deck included, and a name does not tell whether it was a symbolic link.
Recorder::Opened FirstSupply::open(const std::string& path, const std::string& named, TaskControl& /*control*/) {
    const FirstFile* file = fileNamed(files_, path);
    if (file == nullptr)
        throw InputError(path, "the study does not hold this file");
    return {file->listing, file->content, path != named};
}

Input FirstSupply::interpret(const Source& source, Reader read) {
    Reading reading = readAsSaved(source, read, !listed(source.file).location.empty());
    if (!reading.options)
        listed(source.file).isReadByEarlierRules = true;
    else if (*reading.options != source.options) // only an input has any
        origin().load = *reading.options;
    return std::move(reading.input);
}

/// 0.1.0 called the Nth member of a ZIP archive "file.N" if its name had an accent, or replaced the accent.
void migrateMember(std::string& as, const std::string& source, const FirstFiles& files, TaskControl& control) {
    const FirstFile* file = fileNamed(files, source);
    if (!namesMember(as) || file == nullptr || (!as.starts_with("file.") && asciiOf(as) == as) ||
        !isArchive(file->content->view()))
        return;
    const std::vector<Member> members = unpack({source, file->content->view(), control});
    for (std::size_t k = 0; k < members.size(); ++k) {
        const std::string& name = members[k].name;
        const bool isRespelled = as.find("\ufffd") != std::string::npos && asciiOf(name).ends_with(asciiOf(as));
        if (name != asciiOf(name) && (isRespelled || as == fmt::format("file.{}", k + 1))) {
            as = name;
            return;
        }
    }
}

} // namespace residua::migration
