#pragma once

#include "engine/io/file_bytes.hpp"
#include "engine/study/origin.hpp"

#include <set>

namespace residua {

/// Lists in an Origin each file that the readers ask for. Of a set-up's files it keeps what they were read as, and
/// gives the readings of a saved study in their place.
class Recorder : public FileSupply {
public:
    /// `setup` is the one that is being applied, or null while the input is read. Both must outlive it.
    Recorder(Origin& origin, const ProblemSetup* setup)
        : origin_(origin), setup_(setup), files_(setup != nullptr ? origin.setupFiles : origin.inputFiles) {}

    SharedBytes contentOf(const std::string& path, TaskControl& control) final;
    Input inputOf(const std::string& name, const std::function<Input()>& read) final;
    bool allowsOutsideFiles() const final { return origin_.readsOutsideFiles; }
    const LoadOptions& inputOptions() const final { return origin_.load; }

protected:
    struct Opened {
        SourceFile file;
        SharedBytes content = {}; ///< null if the readers are to take it from the disk
        bool mayLieOutside = false;
    };
    /// `named` is the file that the user named: this one, or one that includes it. Throws InputError.
    virtual Opened open(const std::string& path, const std::string& named, TaskControl& control);

    Origin& origin() const { return origin_; }
    /// One that has been opened.
    SourceFile& listed(const std::string& name) const;

private:
    bool isSaved(const std::string& name) const;
    Input savedReading(const std::string& name);

    Origin& origin_;
    const ProblemSetup* setup_;
    std::vector<SourceFile>& files_;
    std::string named_; ///< the file that is being read
    std::map<std::string, SharedBytes> contents_;
    std::set<std::string> reachOutside_;        ///< the named files that include one from outside their folder
    std::map<std::string, std::size_t> served_; ///< how many saved readings of each file
};

} // namespace residua
