// Excel's workbooks (ECMA-376). Each sheet becomes CSV with a line for each row, so that the rules for tables apply.

#include "engine/base/text.hpp"
#include "engine/io/archives/archive.hpp"
#include "engine/io/unicode.hpp"
#include "engine/io/xml_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace residua {
namespace {

constexpr std::int64_t sheetRows = 1 << 20, sheetColumns = 1 << 14;
constexpr std::string_view workbookPart = "xl/workbook.xml";

/// One of the XML files that a workbook consists of.
struct Part {
    Part(const Source& book, const std::vector<Member>& members, std::string_view name)
        : source(find(book, members, name)), xml(source, pugi::parse_default | pugi::parse_ws_pcdata_single) {}

    static Source find(const Source& book, const std::vector<Member>& members, std::string_view name) {
        const auto member = std::ranges::find(members, name, &Member::name);
        if (member == members.end())
            book.fail(fmt::format("the workbook lacks its part {}", excerpt(name)));
        return book.derived(book.name + "/" + member->name, *member->content);
    }

    Source source;
    XmlFile xml;
};

/// In quotes, and on one line.
std::string fieldOf(std::string_view text) {
    if (trim(text).empty())
        return {};
    std::string field = "\"";
    for (const char c : text)
        field.append(c == '"' ? 2 : 1, c == '\n' || c == '\r' ? ' ' : c);
    return field + '"';
}

/// A string is one text, or runs that each have their own font.
std::string fieldOfRuns(const pugi::xml_node& string) {
    std::string text;
    for (const pugi::xml_node& child : string)
        text += (isElement(child, "r")   ? childNamed(child, "t")
                 : isElement(child, "t") ? child
                                         : pugi::xml_node())
                    .child_value();
    return fieldOf(text);
}

class SheetWriter {
public:
    SheetWriter(const Source& sheet, const std::vector<std::string>& strings) : sheet_(sheet), strings_(strings) {}

    SharedBytes write(const pugi::xml_node& rows) && {
        for (const pugi::xml_node& row : rows) {
            if (!isElement(row, "row"))
                continue;
            const std::int64_t number = row.attribute("r").as_llong(row_ + 1);
            if (number <= row_ || number > sheetRows)
                fail(fmt::format("row {} is out of order, or beyond a sheet's last", number));
            if (number % (1 << 12) == 0)
                sheet_.control.report("Reading", -1);
            line_.assign(number - row_ - 1, '\n');
            row_ = number;
            writeCells(row);
            line_ += '\n';
            text_.append(line_);
        }
        return std::move(text_).finish();
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        sheet_.fail(fmt::format("at row {}: {}", std::max<std::int64_t>(row_, 1), cause));
    }

    void writeCells(const pugi::xml_node& row) {
        std::int64_t previous = 0, written = 1;
        for (const pugi::xml_node& cell : row) {
            if (!isElement(cell, "c"))
                continue;
            std::int64_t column = 0;
            for (const char* next = cell.attribute("r").value();
                 *next >= 'A' && *next <= 'Z' && column <= sheetColumns;)
                column = 26 * column + (*next++ - 'A' + 1);
            column = column == 0 ? previous + 1 : column;
            if (column <= previous || column > sheetColumns)
                fail("a cell is out of order, or beyond a sheet's last column");
            previous = column;
            if (const std::string_view field = fieldOfCell(cell); !field.empty()) {
                line_.append(column - written, ',').append(field);
                written = column;
            }
        }
    }

    /// Valid until the next call.
    std::string_view fieldOfCell(const pugi::xml_node& cell) {
        const std::string_view type = cell.attribute("t").as_string("n"), value = childNamed(cell, "v").child_value();
        if (type == "inlineStr")
            return field_ = fieldOfRuns(childNamed(cell, "is"));
        if (value.empty() && type != "str" && !childNamed(cell, "f").empty())
            fail(fmt::format("the formula in cell {} was saved with no result; open the workbook in a spreadsheet and "
                             "save it again",
                             excerpt(cell.attribute("r").value())));
        if (value.empty() || (type == "n" && toReal(value)))
            return value;
        if (type == "b")
            return value == "0" ? "FALSE" : "TRUE";
        if (type == "e")
            fail(fmt::format("cell {} holds the error {}", excerpt(cell.attribute("r").value()), excerpt(value)));
        if (type != "s")
            return field_ = fieldOf(value);
        const std::int64_t position = toInteger(value).value_or(-1);
        if (position < 0 || position >= std::ssize(strings_))
            fail(fmt::format("a cell refers to string {}, which the workbook lacks", excerpt(value)));
        return strings_[position];
    }

    const Source& sheet_;
    const std::vector<std::string>& strings_;
    std::int64_t row_ = 0;
    std::string line_, field_;
    Spool text_;
};

std::string targetOf(const pugi::xml_node& relationship) {
    return (std::filesystem::path("/xl") / relationship.attribute("Target").value()).lexically_normal().relative_path();
}

bool isOfType(const pugi::xml_node& relationship, std::string_view type) {
    return baseName(relationship.attribute("Type").value()) == type;
}

} // namespace

bool isWorkbook(const std::vector<Member>& members) {
    return std::ranges::count(members, workbookPart, &Member::name) > 0;
}

std::vector<Member> sheetsOf(const Source& source, const std::vector<Member>& members) {
    const Part book(source, members, workbookPart), links(source, members, "xl/_rels/workbook.xml.rels");
    std::vector<std::string> strings;
    if (const auto link = links.xml.root().find_child([](const auto& it) { return isOfType(it, "sharedStrings"); })) {
        const Part shared(source, members, targetOf(link));
        for (const pugi::xml_node& string : shared.xml.root())
            if (isElement(string, "si"))
                strings.push_back(fieldOfRuns(string));
    }
    std::vector<Member> sheets;
    for (const pugi::xml_node& listed : childNamed(book.xml.root(), "sheets")) {
        const auto id = listed.find_attribute([](const auto& it) { return localName(it.name()) == "id"; });
        const pugi::xml_node link = links.xml.root().find_child_by_attribute("Id", id.value());
        if (!isOfType(link, "worksheet") ||
            std::string_view(listed.attribute("state").as_string("visible")) != "visible")
            continue;
        const std::string name = composed(validUtf8(listed.attribute("name").value())) + ".csv";
        const Part part(source, members, targetOf(link));
        const Source sheet = source.derived(source.name + "/" + name, Bytes(""));
        SharedBytes text = SheetWriter(sheet, strings).write(childNamed(part.xml.root(), "sheetData"));
        if (!trim(text->view()).empty())
            sheets.push_back({name, std::move(text)});
    }
    if (sheets.empty())
        source.fail("the workbook has no visible sheet with anything in it");
    return sheets;
}

} // namespace residua
