#pragma once

#include "app/export/exports.hpp"
#include "app/workbench/pages.hpp"

class QSplitter;
class QStackedWidget;
class QTabBar;

namespace residua {

/// The window below its bars: the pages in the middle, and around them the panels of the one that shows.
class PageHost : public QWidget {
public:
    explicit PageHost(Workspace& workspace);

    /// The page whose panels show, which for a SolveTab is the solve page. Null if none applies to what is open.
    Page* page() const;
    /// What that page is about.
    std::optional<Subject> subject() const;
    /// Starts the work of the page that shows.
    void start(bool paused);
    /// Whether that page, and not another, started what the engine is doing.
    bool pageOwnsEngine() const { return page() != nullptr && page() == engineOwner_; }

    /// The name, in the table of views, of what shows.
    std::string viewName() const;
    /// How the study is looked at, with whether the panels on the right show.
    ViewState view() const;
    /// Looks at it in that way again.
    void showView(ViewState view);
    /// A presentation does without the table of results, and beside a lesson's text also without the pages' controls.
    /// Where that text leaves no room for the panels of both sides, they take turns.
    void makeRoom(bool presenting, bool besideText);

    QWidget* leftSide() const;
    QWidget* rightSide() const;
    void saveLayout() const;

    void resetLayout();

private:
    struct Entry {
        Page* page;
        std::size_t host;                 ///< the entry whose panels and work it shares, or itself
        std::vector<QWidget*> belongings; ///< shown with the page only
        bool started = false;
    };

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
    FieldView* field_ = nullptr;
    std::vector<QWidget*> controls_; ///< the strips and choices that work the views
    QTabBar* tabs_;
    QStackedWidget* pages_;
    QSplitter *columns_, *rightRows_;
    Page* engineOwner_ = nullptr;
    bool rearranged_ = false; ///< by the user
    QByteArray usualColumns_; ///< to go back to; empty unless a lesson is being presented
    bool besideText_ = false;
    bool rightGaveWay_ = false; ///< to the left side, and comes back when that goes
};

} // namespace residua
