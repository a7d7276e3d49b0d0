#include "engine/io/meshes/abaqus_deck.hpp"

#include "engine/base/input_error.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/outside_files.hpp"
#include "engine/io/plain_text.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>
#include <zlib-ng.h>

#include <filesystem>

namespace residua {
namespace {

std::string squeezed(std::string_view text) {
    std::string name = lowercase(text);
    std::erase_if(name, isSpace);
    return name;
}

/// The one of `names` that starts with `word`, since a name may be cut to what tells it from others; or else `word`.
std::string spelledOut(std::string word, std::string_view names) {
    auto matches = split(names, ' ');
    std::erase_if(matches, [&](std::string_view name) { return !name.starts_with(word); });
    return !word.empty() && matches.size() == 1 ? std::string(matches.front()) : std::move(word);
}

constexpr std::string_view keywords = "node element nset elset surface part endpart instance endinstance include "
                                      "ngen nfill ncopy nmap elgen elcopy system";
constexpr std::string_view parameters = "name type nset elset generate internal instance input part system combine";

/// A keyword line that ends with a comma goes on if the next line sets a parameter too.
AbaqusCard readHeading(const Source& source, Scanner& in) {
    std::string_view text = trim(in.line());
    while (text.ends_with(',') && !in.rest().starts_with('*') &&
           in.rest().substr(0, in.rest().find('\n')).find('=') != std::string_view::npos)
        text = trim({text.begin(), in.line().end()});
    const auto fields = split(text.substr(1), ',');
    AbaqusCard card{spelledOut(squeezed(fields.front()), keywords), {}, {&source, text}, {}};
    for (const std::string_view field : std::span(fields).subspan(1)) {
        const auto sides = split(field, '=');
        card.parameters[spelledOut(squeezed(sides.front()), parameters)] = unquote(sides.back());
    }
    return card;
}

/// A place where an included file may be.
struct Place {
    std::string reference; ///< absolute, or from the job's folder
    std::string path;
    std::string name; ///< for a study: it starts with the job's folder, and gives no other one away

    Place(std::string_view jobFolder, std::string itsReference) : reference(std::move(itsReference)) {
        if (!reference.starts_with('/')) {
            path = name = std::string(jobFolder) + reference;
            return;
        }
        path = reference;
        const auto checksum = zng_crc32_z(0, reinterpret_cast<const std::uint8_t*>(path.data()), path.size());
        name = fmt::format("{}{:08x}/{}", jobFolder, checksum, baseName(path));
    }

    bool isInStudy() const {
        const FileSupply* supply = FileSupply::current();
        return supply != nullptr && (supply->holds(name) || supply->holds(path));
    }
    bool isOnDisk() const {
        std::error_code absent;
        return std::filesystem::exists(path, absent);
    }
};

/// Abaqus looks in the job's folder, however deep the include. Decks that were put together for other programs have
/// the file beside the one that includes it.
Place findIncluded(const Source& job, std::string_view includerFolder, std::string written) {
    std::ranges::replace(written, '\\', '/');
    std::vector places{Place(folderOf(job.name), written)};
    if (!written.starts_with('/'))
        places.emplace(job.includesFromIncluder ? places.begin() : places.end(), folderOf(job.name),
                       std::string(includerFolder) + written);
    for (const auto isThere : {&Place::isInStudy, &Place::isOnDisk})
        if (const auto found = std::ranges::find_if(places, isThere); found != places.end())
            return *found;
    return places.front();
}

} // namespace

std::string_view AbaqusCard::parameter(std::string_view name) const {
    const auto found = parameters.find(name);
    return found == parameters.end() ? std::string_view() : found->second;
}

std::string_view AbaqusCard::requireParameter(std::string_view name) const {
    if (parameter(name).empty())
        fail(fmt::format("the parameter \"{}\" is missing", name));
    return parameter(name);
}

void AbaqusDeck::add(const Source& source, std::string_view folder, int depth) {
    bool isInData = false;
    for (Scanner in(source); in.nextRecord();) {
        if (in.rest().starts_with("**")) {
            in.line();
            isInData = false;
        } else if (in.rest().starts_with('*')) {
            const AbaqusCard card = readHeading(source, in);
            if (card.keyword != "include")
                cards_.push_back(card);
            if (card.keyword == "include" ||
                (card.parameters.contains("input") && isOneOf(card.keyword, "node element")))
                include(card, folder, depth);
            isInData = false;
        } else if (const std::string_view line = in.line(); !cards_.empty()) {
            std::vector<AbaqusCard::Text>& data = cards_.back().data;
            if (!isInData)
                data.push_back({&source, line});
            data.back().lines = {data.back().lines.begin(), line.end()};
            isInData = true;
        }
    }
}

void AbaqusDeck::include(const AbaqusCard& card, std::string_view folder, int depth) {
    if (depth == limits::fileNesting || std::ssize(files_) == limits::archiveMembers)
        card.fail(fmt::format("the limit is {} included files, {} deep", limits::archiveMembers, limits::fileNesting));
    const Place place = findIncluded(job_, folder, std::string(card.requireParameter("input")));
    if (!place.isInStudy())
        checkNamedFile(*card.heading.source, card.heading.lines.begin(), place.path);
    try {
        files_.emplace_back(place.name, place.path, job_.control);
    } catch (const InputError& error) {
        card.fail("cannot include " + validUtf8(error.what()));
    }
    const Source raw = job_.derived(validUtf8(place.path), *files_.back().content());
    add(sources_.emplace_back(plainText(raw, converted_.emplace_back())), folderOf(place.reference), depth + 1);
}

} // namespace residua
