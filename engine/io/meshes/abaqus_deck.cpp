#include "engine/io/meshes/abaqus_deck.hpp"

#include "engine/io/limits.hpp"
#include "engine/io/outside_files.hpp"
#include "engine/io/plain_text.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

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

} // namespace

std::string keyOfName(const std::string& prefix, std::string_view field) {
    std::string key = lowercase(prefix + std::string(field));
    std::erase(key, '"');
    return key;
}

std::int64_t AbaqusLine::integer(std::size_t k, std::string_view what) const {
    const auto value = toInteger(field(k));
    if (!value)
        fail(fmt::format("expected {}, found {}", what, field(k).empty() ? "nothing" : excerpt(field(k))));
    return *value;
}

double AbaqusLine::real(std::size_t k) const {
    const auto value = field(k).empty() ? 0.0 : fortranToReal(field(k));
    if (!value || !std::isfinite(*value))
        fail(whyNotReal(field(k), "a coordinate"));
    return *value;
}

std::string_view AbaqusCard::parameter(std::string_view name) const {
    const auto found = parameters.find(name);
    return found == parameters.end() ? std::string_view() : found->second;
}

std::string_view AbaqusCard::requireParameter(std::string_view name) const {
    if (parameter(name).empty())
        fail(fmt::format("the parameter \"{}\" is missing", name));
    return parameter(name);
}

void AbaqusCard::forEachLine(const std::function<void(const AbaqusLine&)>& visit) const {
    std::size_t seen = 0;
    for (const auto& [source, lines] : data)
        for (Scanner in(*source, lines); in.nextRecord();) {
            if (++seen % (1 << 14) == 0)
                source->reportProgress(in.position());
            const std::string_view text = trim(in.line());
            AbaqusLine line{*source, text, split(text, ',')};
            while (!line.fields.empty() && line.fields.back().empty())
                line.fields.pop_back();
            if (!line.fields.empty())
                visit(line);
        }
}

void AbaqusDeck::add(const Source& source, const std::string& path, int depth) {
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
                include(card, path, depth);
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

void AbaqusDeck::include(const AbaqusCard& card, const std::string& includer, int depth) {
    if (depth == limits::fileNesting || std::ssize(files_) == limits::archiveMembers)
        card.fail(fmt::format("the limit is {} included files, {} deep", limits::archiveMembers, limits::fileNesting));
    const std::string_view written = card.requireParameter("input");
    const std::string path =
        job_.rules.includesFromJob ? findIncluded(job_.name, includer, written) : pathBeside(includer, written);
    const Source raw = openNamedFile(*card.heading.source, card.heading.lines.begin(), path, files_.emplace_back());
    add(sources_.emplace_back(plainText(raw, converted_.emplace_back())), path, depth + 1);
}

} // namespace residua
