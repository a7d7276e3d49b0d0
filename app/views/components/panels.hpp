#pragma once

// The widgets of the components page. Each shows a ComponentViewModel and changes it.

#include "app/views/components/view_model.hpp"

#include <QWidget>

class QCheckBox;
class QLabel;

namespace residua {

/// The drawing, the matrix or the mesh, under a caption and over `strip`, which it fills with its controls.
QWidget* makeComponentViews(ComponentViewModel& viewModel, QWidget* strip);
/// A sortable table with a row for each component; activating a row opens it as a drawing.
QWidget* makeComponentTable(ComponentViewModel& viewModel);
/// The cut's edges with what each frees, and the edges that the user has cut or protected.
QWidget* makeCutList(ComponentViewModel& viewModel);
struct Panel;
/// The table, the cut and the traps, with the buttons that turn from one to another.
Panel makeResultLists(ComponentViewModel& viewModel);
/// The edges of the path that is shown, or else of the selected vertex, with their attributes.
QWidget* makeEdgeList(ComponentViewModel& viewModel);
/// Groups the vertices by their names, and colours by an attribute. Each shows only for a graph that allows it.
QWidget* makeGraphOptions(ComponentViewModel& viewModel);
/// Finds a vertex by name, describes the selected one, and asks why two are together.
QWidget* makeVertexSearch(ComponentViewModel& viewModel);

/// Chooses the algorithms, and shows each one's time.
class AlgorithmPanel : public QWidget {
public:
    explicit AlgorithmPanel(ComponentViewModel& viewModel);
    /// Until the user has chosen, a graph that can be played back gets every algorithm and another only `auto`.
    void suggestFor(bool small);
    DecomposeOptions options() const;

private:
    void restore(const Study& study);
    void showRuns(const Decomposition* decomposition);

    std::vector<QCheckBox*> boxes_;
    std::vector<QLabel*> times_; ///< each algorithm's, then the numbering's
    QLabel* notes_;
    bool chosen_ = false;
};

class Page;
Page* makeComponentsPage(Workspace& workspace);

} // namespace residua
