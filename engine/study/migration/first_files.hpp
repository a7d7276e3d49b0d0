#pragma once

#include "engine/io/source.hpp"
#include "engine/study/recorder.hpp"

namespace residua::migration {

struct Reading {
    Input input;
    /// With which today's reader makes the same of the file, if any are known to.
    std::optional<LoadOptions> options = {};
};

/// What 0.1.0 made of a file that `read` reads today. One that is no table is read a second time, by today's rules,
/// only if it is linked, to learn whether the link can stay.
Reading readAsSaved(const Source& source, Reader read, bool isLinked = false);

/// A file of a study of version 1.
struct FirstFile {
    SourceFile listing;  ///< only a linked file has a location
    SharedBytes content; ///< embedded, or mapped from there
};
using FirstFiles = std::vector<FirstFile>;

/// Gives the readers the files of such a study and no others, and has them read as they were then. Where options make
/// today's reader do the same, the origin gets those.
class FirstSupply final : public Recorder {
public:
    FirstSupply(Origin& origin, const ProblemSetup* setup, const FirstFiles& files)
        : Recorder(origin, setup), files_(files) {}

    bool holds(const std::string& path) const override;
    Input interpret(const Source& source, Input (*read)(const Source&)) override;

private:
    Opened open(const std::string& path, const std::string& named, TaskControl& control) override;

    const FirstFiles& files_;
};

/// Gives --as today's name of the member of the input's archive that it chose.
void migrateMember(std::string& as, const std::string& source, const FirstFiles& files, TaskControl& control);

} // namespace residua::migration
