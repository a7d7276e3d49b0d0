#pragma once

#include "app/session/workspace.hpp"

#include <QWidget>

namespace residua {

/// A titled widget for one side of the window.
struct Panel {
    QString title;
    QWidget* widget = nullptr;
    QWidget* corner = nullptr; ///< optional, for a right-hand panel: a small control beside the title
};

/// A tab in the middle of the window. While it shows, Run starts its work and its panels stand around it.
class Page : public QWidget {
public:
    /// The window asks once, and becomes the owner of the widgets. Any may be null.
    struct Surroundings {
        Panel controls; ///< on the left, below the problem; the column scrolls and gives the margins
        Panel chart;    ///< on the right, above
        Panel results;  ///< on the right, below
        QWidget* timeline = nullptr;
    };

    virtual QString title() const = 0;
    virtual Surroundings surroundings() = 0;
    /// The tab is hidden if not.
    virtual bool appliesTo(const Problem& problem) const = 0;
    /// Starts the page's work on Workspace::engine(). The window calls it for Run and Step, and unasked when the page
    /// first shows a problem.
    virtual void start(bool paused) = 0;
};

/// A tab that looks at the solve in another way. The solve page's panels stand around it, and Run starts that page's
/// race. In the table it follows that page.
class SolveTab : public Page {
public:
    bool appliesTo(const Problem& problem) const override { return problem.system.has_value(); }
    Surroundings surroundings() final { return {}; }
    void start(bool /*paused*/) final {}
};

} // namespace residua
