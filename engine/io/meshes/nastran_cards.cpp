#include "engine/io/meshes/nastran_cards.hpp"

#include "engine/io/limits.hpp"
#include "engine/io/outside_files.hpp"
#include "engine/io/plain_text.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>

#include <cmath>

namespace residua {
namespace {

constexpr auto none = std::string_view::npos;
constexpr std::size_t smallWidth = 8, smallFields = 8, dataWidth = smallWidth * smallFields;

std::string_view columnsOf(std::string_view line, std::size_t first, std::size_t width) {
    return first < line.size() ? trim(line.substr(first, width)) : std::string_view();
}

std::string withoutTabs(std::string_view line) {
    std::string text;
    for (const char c : line)
        text.append(c == '\t' ? smallWidth - text.size() % smallWidth : 1, c == '\t' ? ' ' : c);
    return text;
}

} // namespace

Index NastranCard::integer(std::size_t k, std::string_view what, std::optional<Index> ifBlank) const {
    if (field(k).empty() && ifBlank)
        return *ifBlank;
    const std::int64_t value = toInteger(field(k)).value_or(-1);
    if (value < 0 || value > limits::items)
        place.fail(fmt::format("expected {}, found {}", what, field(k).empty() ? "nothing" : excerpt(field(k))));
    return static_cast<Index>(value);
}

Point NastranCard::point(std::size_t first) const {
    Point result{};
    for (std::size_t axis = 0; axis < result.size(); ++axis) {
        const std::string_view text = field(first + axis);
        const auto value = text.empty() ? 0.0 : fortranToReal(text);
        if (!value || !std::isfinite(*value))
            place.fail(whyNotReal(text, "a coordinate"));
        result[axis] = *value;
    }
    return result;
}

bool NastranDeck::read(const Source& source, const Visit& visit, int depth) {
    if (depth == 0)
        job_ = &source;
    for (Scanner in(source); !in.rest().empty();) {
        const std::string_view whole = in.line(), line = whole.substr(0, whole.find('$')), text = trim(line);
        if (text.empty())
            continue;
        const NastranPlace place{&source, std::to_address(line.begin())};
        const std::string start = lowercase(text.substr(0, 7));
        if (start == "enddata") {
            finishCard(visit);
            return true;
        }
        if (start == "include") {
            // A name in quotes may go on over further lines.
            std::string_view statement = whole;
            while (std::ranges::count(statement, '\'') == 1 && statement.size() < 4096 && !in.rest().empty())
                statement = {statement.begin(), in.line().end()};
            if (read(open(place, trim(statement).substr(start.size()), depth), visit, depth + 1))
                return true;
        } else if (start.starts_with("begin ") && lowercase(text).find("super") != none) {
            place.fail("superelements are not supported; save the model as one part");
        } else {
            addLine(line, place, visit);
        }
    }
    if (depth == 0)
        finishCard(visit);
    return false;
}

const Source& NastranDeck::open(const NastranPlace& place, std::string_view statement, int depth) {
    if (depth == limits::fileNesting || std::ssize(sources_) == limits::archiveMembers)
        place.fail(fmt::format("the limit is {} included files, {} deep", limits::archiveMembers, limits::fileNesting));
    const auto quoted = split(statement, '\'');
    std::string name;
    for (const std::string_view part : split(quoted.size() > 2 ? quoted[1] : unquote(trim(statement)), '\n'))
        name += part;
    SharedBytes& content = contents_.emplace_back();
    const Source raw =
        openNamedFile(*place.source, place.start, findIncluded(job_->name, place.source->name, name), content);
    return sources_.emplace_back(plainText(raw, contents_.emplace_back()));
}

void NastranDeck::finishCard(const Visit& visit) {
    if (!card_.name.empty())
        visit(card_);
    card_.name.clear();
    card_.fields.clear();
    marker_ = {};
    while (untabbed_.size() > 1)
        untabbed_.pop_front();
}

void NastranDeck::addLine(std::string_view line, const NastranPlace& place, const Visit& visit) {
    const std::size_t comma = line.substr(0, smallWidth + 2).find(',');
    if (comma == none && line.find('\t') != none)
        line = untabbed_.emplace_back(withoutTabs(line));
    std::string_view first = trim(line.substr(0, comma != none ? comma : smallWidth));
    if (first.starts_with('='))
        place.fail("cards that replicate others are not supported; write them out, as ECHO=PUNCH does");
    const bool isLarge = first.starts_with('*') || (first.ends_with('*') && !first.starts_with('+'));
    if (!first.empty() && !first.starts_with('+') && !first.starts_with('*')) {
        finishCard(visit);
        card_.place = place;
        card_.name = lowercase(trim(first.substr(0, first.find_first_of("*_"))));
    } else if (first.size() > 1 && marker_.size() > 1 && !isDigit(marker_.front()) &&
               lowercase(trim(first.substr(1))) != lowercase(trim(marker_.substr(1))) && first.substr(1) != marker_) {
        place.fail(fmt::format("the continuation {} follows a line that asks for {}; put each one below its card",
                               excerpt(first), excerpt(marker_)));
    }
    const std::size_t count = isLarge ? smallFields / 2 : smallFields, width = dataWidth / count;
    card_.fields.resize((card_.fields.size() + count - 1) / count * count);
    if (comma != none) {
        addFreeFields(line.substr(comma + 1), count);
        return;
    }
    for (std::size_t k = 0; k < count; ++k)
        card_.fields.push_back(columnsOf(line, smallWidth + k * width, width));
    marker_ = columnsOf(line, smallWidth + dataWidth, smallWidth);
}

/// A line may have more than `count` fields, and so do without continuations.
void NastranDeck::addFreeFields(std::string_view line, std::size_t count) {
    std::vector<std::string_view> fields = split(line, ',');
    while (fields.size() > count + 1 && fields.back().empty())
        fields.pop_back();
    const std::string_view last = fields.back();
    marker_ = {};
    if (last == "+" || last == "*" || (fields.size() == count + 1 && (last.empty() || !isDigit(last.front())))) {
        marker_ = last;
        fields.pop_back();
    }
    card_.fields.insert(card_.fields.end(), fields.begin(), fields.end());
}

} // namespace residua
