#include "engine/study/recorder.hpp"

#include "engine/base/input_error.hpp"
#include "engine/io/outside_files.hpp"

#include <algorithm>
#include <filesystem>

namespace residua {
namespace {

/// A deck's notes quote the types and the surfaces that were left out. From an outside file, that text is no part of
/// the mesh, and is not passed on.
void removeQuotations(std::vector<std::string>& notes) {
    if (std::erase_if(notes, [](const std::string& note) { return note.starts_with("Left out: the "); }) > 0)
        notes.emplace_back("Left out: elements that are no cells, or surfaces that list no faces or nodes.");
}

} // namespace

Recorder::Opened Recorder::open(const std::string& path, const std::string& named, TaskControl& control) {
    const FileBytes bytes(path, control);
    Opened opened{{path, {}, bytes.view().size(), checksumOf(bytes, control)}};
    if (bytes.isOnDisk())
        opened.file.location = std::filesystem::absolute(path);
    else // a pipe can be read only once
        opened.content = bytes.content();
    opened.mayLieOutside = path != named && liesOutside(path, named);
    return opened;
}

SourceFile& Recorder::listed(const std::string& name) const {
    return *std::ranges::find(files_, name, &SourceFile::name);
}

SharedBytes Recorder::contentOf(const std::string& path, TaskControl& control) {
    if (const auto known = contents_.find(path); known != contents_.end())
        return known->second;
    const std::string& named = named_.empty() ? path : named_;
    Opened opened = open(path, named, control);
    opened.file.includedBy = path != named ? named : "";
    if (opened.mayLieOutside)
        reachOutside_.insert(named);
    files_.push_back(std::move(opened.file));
    return contents_[path] = opened.content;
}

bool Recorder::isSaved(const std::string& name) const {
    if (setup_ == nullptr)
        return false;
    bool isNamed = false;
    for (const auto member : setupFileMembers) {
        if (setup_->*member != name)
            continue;
        if (origin_.savedSetup.*member != name) // it may have to be read otherwise for this
            return false;
        isNamed = true;
    }
    return isNamed;
}

Input Recorder::savedReading(const std::string& name) {
    const std::vector<SourceFile>& saved = origin_.savedFiles;
    const auto file = std::ranges::find(saved, name, &SourceFile::name);
    if (file == saved.end() || file->readings.empty())
        throw InputError(name, "the study does not hold this file");
    const std::size_t earlier = served_[name]++;
    if (earlier == 0) {
        files_.push_back(*file);
        std::ranges::copy_if(saved, std::back_inserter(files_),
                             [&](const SourceFile& other) { return other.includedBy == name; });
    }
    return *file->readings[std::min(earlier, file->readings.size() - 1)];
}

Input Recorder::inputOf(const std::string& name, const std::function<Input()>& read) {
    if (isSaved(name))
        return savedReading(name);
    named_ = name;
    Input input = read();
    named_.clear();
    if (reachOutside_.contains(name))
        removeQuotations(input.notes);
    if (setup_ != nullptr)
        listed(name).readings.push_back(std::make_shared<const Input>(input));
    return input;
}

} // namespace residua
