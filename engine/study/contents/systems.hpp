#pragma once

#include "engine/study/contents/contents.hpp"
#include "engine/study/portable_names.hpp"
#include "engine/study/study_file.hpp"

#include <set>

namespace residua::saved {

/// Reads or writes the systems of a study, with each of the inputs, matrices and meshes that they share once.
class SystemTransfer {
public:
    /// `path` is that of the study file. All the arguments must outlive it.
    SystemTransfer(const Node& root, const std::string& path, const ReadOptions& options, TaskControl& control);

    void transferSystem(const Node& node, StudySystem& system);

    /// In sentences, what could not be taken from the file; empty if all was.
    std::string loss() const;

private:
    /// Makes a matrix that the file leaves out. Throws InputError.
    using MatrixMaker = std::function<std::shared_ptr<const Matrix>()>;
    using InputMaker = std::function<std::shared_ptr<const Input>()>;

    void transferProblem(const Node& node, Problem& problem, std::shared_ptr<const Origin>& origin);
    void transferOrigin(const Node& node, Origin& origin, const Problem& problem);
    void transferFile(const Node& node, SourceFile& file);
    void transferInput(const Node& node, Input& input, bool isLeftOut, const InputMaker& makeAgain);
    void transferMatrix(const Node& parent, std::shared_ptr<const Matrix>& matrix, bool isLeftOut,
                        const MatrixMaker& makeAgain);
    void transferMade(const Node& node, Problem& problem, const Origin* origin);
    void transferNotKept(const Node& node, StudySystem& system);
    void complete(Problem& problem);

    const std::string& path_;
    const ReadOptions& options_;
    TaskControl& control_;
    ResultForm form_;
    SharedList<Origin> origins_;
    SharedList<Input> inputs_;
    SharedList<Matrix> matrices_;
    SharedList<Mesh> meshes_;
    PortableNames portable_; ///< of the system that is being written

    std::set<std::shared_ptr<const Matrix>> standIns_; ///< for those that could not be made again
    std::shared_ptr<const Problem> previous_;          ///< whose facts and layout may serve the next one
    StudySystem notKept_;                              ///< what recorded solves without a system share
    bool lacksMatrix_ = false, lacksComponents_ = false;
};

} // namespace residua::saved
