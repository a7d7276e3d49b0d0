#pragma once

// The widgets of the components page. Each shows an Exploration and changes it.

#include "app/views/components/exploration.hpp"

#include <QWidget>

class QCheckBox;
class QLabel;

namespace residua {

/// The drawing, the matrix or the mesh, under a caption and over a strip of controls.
QWidget* makeComponentViews(Exploration& exploration);
/// A sortable table with a row for each component; activating a row opens it as a drawing.
QWidget* makeComponentTable(Exploration& exploration);
/// Finds a vertex by name, describes the selected one, and asks why two are together.
QWidget* makeVertexSearch(Exploration& exploration);

/// Chooses the algorithms, and shows each one's time.
class AlgorithmPanel : public QWidget {
public:
    explicit AlgorithmPanel(Exploration& exploration);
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
