#include "engine/study/view.hpp"

#include "engine/model/nodes.hpp"

namespace residua {

void confine(Selection& selection, const Study& study) {
    const Problem& problem = *study.problem;
    const Index nodes = problem.system ? nodeCount(problem) : problem.input->graph->adjacency.vertices();
    if (selection.run >= study.runs.size())
        selection.run = 0;
    if (selection.node < 0 || selection.node >= nodes)
        selection.node.reset();
}

} // namespace residua
