#pragma once

#include "app/export/exports.hpp"
#include "app/session/page.hpp"

class QSplitter;
class QStackedWidget;
class QTabBar;

namespace residua {

/// The widget that holds the pages as tabs in the middle, and the current page's panels around them.
class PageHost : public QWidget {
public:
    explicit PageHost(Workspace& workspace);

    /// The page whose panels show, which for a SolveTab is the solve page. Null if none applies to what is open.
    Page* page() const;
    /// Whether that page shows a solve or components.
    std::optional<Subject> subject() const;
    /// Goes so many tabs on, and round at either end.
    void turnPage(int tabs);
    /// Starts the work of the page that shows.
    void start(bool paused);
    /// Whether that page, and not another, started what the engine is doing.
    bool pageOwnsEngine() const { return page() != nullptr && page() == engineOwner_; }

    /// The name, in the table of views, of the figure that matches what is on screen.
    std::string viewName() const;
    /// The study's view state, together with whether the right-hand panels are visible.
    ViewState view() const;
    /// Restores such a state.
    void showView(ViewState view);
    /// Adapts the layout to a presentation or to a lesson's text. A presentation hides the table of results, and beside
    /// that text also the pages' controls. If there is no room for both side panels, showing one hides the other.
    void makeRoom(bool presenting, bool besideText);

    QWidget* leftSide() const;
    QWidget* rightSide() const;
    void saveLayout() const;

    void resetLayout();

private:
    struct Entry {
        Page* page;
        std::size_t host;             ///< the entry whose panels and work it shares, or itself
        std::vector<QWidget*> panels; ///< shown with the page only
        bool started = false;
    };

    const Page& currentTab() const;
    std::size_t shownHost() const;
    void followWorkspace();
    void takeProblem();
    void takeSavedStudy();
    void followPageSetting();
    void recordPage();
    void showField();
    void showPage();
    bool hasRightSide() const;
    bool isCrowded() const;
    void fitSides();
    void sizeColumns();
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

    Workspace& workspace_;
    std::vector<Entry> entries_;
    std::vector<ExtraPanel> extras_;
    std::vector<QWidget*> controls_; ///< the pages' view controls, and those in the charts' corners
    QTabBar* tabs_;
    QStackedWidget* pages_;
    QSplitter *columns_, *rightRows_;
    Page* engineOwner_ = nullptr;
    bool rearranged_ = false; ///< by the user
    QByteArray usualColumns_; ///< to go back to; empty unless a lesson is being presented
    bool besideText_ = false;
    bool rightGaveWay_ = false; ///< the right side is hidden only to make room for the left
};

} // namespace residua
