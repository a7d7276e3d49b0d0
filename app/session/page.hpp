#pragma once

#include "app/session/workspace.hpp"
#include "engine/report/export_job.hpp"

#include <QWidget>

namespace residua {

/// A titled widget for one side of the window.
struct Panel {
    QString title;
    QWidget* widget = nullptr;
    QWidget* corner = nullptr; ///< optional, for a right-hand panel: a small control beside the title
};

/// A foldable panel of the left column, between the problem and a page's controls, that only some problems have.
struct ExtraPanel {
    QString title;
    QWidget* widget = nullptr;
    std::function<bool(const Problem&)> appliesTo;
    bool startsOpen = false;
};

/// A tab in the middle of the window. While it is current, its panels surround it and Run starts its work.
class Page : public QWidget {
public:
    /// The widgets that a page declares to the PageHost, which lays them out and owns them. Any may be null.
    struct Panels {
        Panel controls = {}; ///< on the left, below the problem; the column scrolls and gives the margins
        Panel chart = {};    ///< on the right, above
        Panel results = {};  ///< on the right, below
        QWidget* timeline = nullptr;
        /// Controls within the page or its timeline, which are hidden while a lesson is presented.
        std::vector<QWidget*> viewControls = {};
        std::vector<ExtraPanel> extras = {};
    };

    Page(std::string_view key, QString title, Subject subject)
        : key_(key), title_(std::move(title)), subject_(subject) {}

    /// The page_key under which studies and lessons save it.
    std::string_view key() const { return key_; }
    const QString& title() const { return title_; }
    Subject subject() const { return subject_; }
    /// False for a page that shares the panels and the work of the one before it.
    virtual bool isIndependent() const { return true; }
    /// Called once.
    virtual Panels panels() = 0;
    /// Whether its tab shows for this problem.
    virtual bool appliesTo(const Problem& problem) const = 0;
    /// Starts the page's work on Workspace::engine(). The window calls it for Run and Step, and unasked when the page
    /// first shows a problem.
    virtual void start(bool paused) = 0;

private:
    std::string_view key_;
    QString title_;
    Subject subject_;
};

/// A page that shows another view of the solve. It shares the solve page's panels and its race, and must follow that
/// page in the order of tabs.
class SolveTab : public Page {
public:
    SolveTab(std::string_view key, QString title) : Page(key, std::move(title), Subject::solve) {}

    bool appliesTo(const Problem& problem) const override { return problem.system.has_value(); }
    bool isIndependent() const final { return false; }
    void start(bool /*paused*/) final {}
};

} // namespace residua
