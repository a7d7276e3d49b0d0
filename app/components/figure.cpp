#include "app/components/figure.hpp"

#include "app/components/drawing_scene.hpp"
#include "app/components/matrix_scene.hpp"
#include "app/components/summary.hpp"
#include "app/figures/sheet.hpp"
#include "app/shell/wording.hpp"

namespace residua {
namespace {

std::unique_ptr<Scene> sceneOf(const Input& input, const std::shared_ptr<const Decomposition>& split) {
    const Graph& graph = *split->graph;
    const Components& components = *split->components;
    const Index vertices = graph.adjacency.vertices();
    if (vertices == 0 || (input.graph && isDrawable(graph.adjacency))) {
        auto scene = std::make_unique<DrawingScene>();
        scene->setDrawing(split, std::make_shared<Drawing>(layOut(graph, components, wholeGraph(components))));
        return scene;
    }
    auto scene = std::make_unique<MatrixScene>();
    scene->setDecomposition(split);
    scene->setImage(std::make_shared<DensityImage>(
        densityImage(graph.adjacency, components, {0, 0, vertices}, MatrixScene::cells)));
    return scene;
}

} // namespace

void saveComponentsFigure(const Input& input, const Decomposition& split, const std::string& path) {
    ensureApplication();
    const Components& components = *split.components;
    const std::unique_ptr<Scene> scene = sceneOf(input, std::make_shared<const Decomposition>(split));
    saveSheet({toQt(input.name), summaryOf(components), scene.get(), sizesPlot(components)}, path);
}

} // namespace residua
