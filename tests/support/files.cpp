#include "tests/support/files.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace residua::test {

std::string sourcePath(const std::string& relative) {
    // The variable serves test programs that were built on another machine.
    const char* moved = std::getenv("RESIDUA_SOURCE");
    return std::string(moved != nullptr ? moved : RESIDUA_SOURCE) + "/" + relative;
}

bool hasCorpus() {
    return std::getenv("RESIDUA_CORPUS") != nullptr;
}

std::string corpusPath(const std::string& relative) {
    const char* folder = std::getenv("RESIDUA_CORPUS");
    return std::string(folder != nullptr ? folder : "") + "/" + relative;
}

std::string readFile(const std::string& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file)
        throw std::runtime_error("cannot read " + path);
    std::ostringstream content;
    content << file.rdbuf();
    return content.str();
}

std::vector<TableRow> readTable(const std::string& path) {
    std::istringstream lines(readFile(path));
    std::vector<std::string> header;
    std::vector<TableRow> rows;
    for (std::string line; std::getline(lines, line);) {
        if (line.empty() || line.starts_with('#'))
            continue;
        std::vector<std::string> cells;
        std::istringstream fields(line);
        for (std::string cell; std::getline(fields, cell, '\t');)
            cells.push_back(cell);
        if (header.empty()) {
            header = cells;
            continue;
        }
        TableRow& row = rows.emplace_back();
        for (std::size_t k = 0; k < header.size(); ++k)
            row[header[k]] = cells.at(k);
    }
    return rows;
}

TableRow checksOf(const TableRow& row) {
    TableRow checks;
    std::istringstream words(row.at("checks"));
    for (std::string word; words >> word;)
        checks[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
    return checks;
}

ScratchFolder::ScratchFolder() : folder_(std::filesystem::temp_directory_path() / "residua-test-XXXXXX") {
    if (mkdtemp(folder_.data()) == nullptr)
        throw std::runtime_error("cannot make " + folder_);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::string ScratchFolder::write(const std::string& name, const std::string& content) const {
    std::ofstream(path(name), std::ios::binary) << content;
    return path(name);
}

} // namespace residua::test
