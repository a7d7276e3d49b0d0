#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

namespace residua::test {

/// A path below the root of the source tree.
std::string sourcePath(const std::string& relative);

/// The public files with independently computed values lie in the folder that RESIDUA_CORPUS names.
bool hasCorpus();
std::string corpusPath(const std::string& relative);

#define REQUIRE_CORPUS()                                                                                               \
    if (!::residua::test::hasCorpus())                                                                                 \
    GTEST_SKIP() << "RESIDUA_CORPUS is not set"

/// The rows of a tab-separated table with a header, by column name. Lines that start with # are comments.
using TableRow = std::map<std::string, std::string>;
std::vector<TableRow> readTable(const std::string& path);
/// The key=value words in a row's "checks" column.
TableRow checksOf(const TableRow& row);

std::string readFile(const std::string& path);

/// A fresh folder that goes away with the object.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    std::string path(const std::string& name) const { return folder_ + "/" + name; }
    /// Returns the new file's path.
    std::string write(const std::string& name, const std::string& content) const;

private:
    std::string folder_;
};

} // namespace residua::test
