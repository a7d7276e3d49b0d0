#pragma once

#include "engine/study/contents/contents.hpp"
#include "engine/study/migration/numbering.hpp"

namespace residua::migration {

/// The results as version 1 has them. A solver is its name, beside one flat set of parameters for all methods; each run
/// has its machine and a list of frames; and the vectors follow the numbering of that release.
class FirstResults final : public saved::ResultForm {
public:
    using Node = saved::Node;

    FirstResults(const Node& root, const Problem& problem) : ResultForm(root), numbering_(root["system"], problem) {}

    bool hasVectors() const override { return numbering_.fits(); }
    void transferVector(const Node& node, std::vector<double>& values, const Problem& problem) override;
    void transferFrames(const Node& node, Run& run, const Problem& problem) override;
    void transferMachine(const Node& parent, std::shared_ptr<const Machine>& madeOn, Device device) override;
    SolverSpec withParameters(SolverSpec solver, const Node& node) const override;
    std::optional<SolverSpec> solverOf(const Node& node, const Run& run, const Problem& problem) const override;

private:
    Numbering numbering_;
};

} // namespace residua::migration
