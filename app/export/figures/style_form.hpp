#pragma once

#include "app/export/figures/style_lists.hpp"

class QCheckBox;
class QComboBox;
class QFormLayout;

namespace residua {

struct Figure;

/// What the form must know of the figure in the preview.
struct FigureOutline {
    FigureOutline() = default;
    FigureOutline(std::string name, const Figure& figure);

    struct Part {
        std::string view;
        QString title;
        bool isPlot;
        std::size_t panel;
    };
    std::string view;
    std::vector<Part> parts;
    QStringList series;
};

/// The export dialog's settings of how a figure looks. It edits the study's style, and shows only what applies to the
/// figure.
class StyleForm : public QWidget {
    Q_OBJECT

public:
    static constexpr int captionWidth = 72;

    explicit StyleForm(Workspace& workspace);

    /// Another view was chosen, which has yet to be drawn.
    void showView(const std::string& view, Subject subject);
    void showFigure(FigureOutline outline);
    /// The user has clicked at this share of a pane.
    void pointAt(std::size_t pane, QPointF share);

signals:
    void changed();
    /// A value or a file was refused, and the style is as it was.
    void failed(const QString& reason);
    /// A whole style was taken, which may have a paper size. It comes in place of changed().
    void replaced();

private:
    struct Row {
        const StyleKey* key;
        QFormLayout* form;
        QWidget* control;
    };

    QWidget* makeStyleMenu();
    void loadStyleNamed(const std::string& name);
    QFormLayout* addGroup(const QString& title, std::initializer_list<const char*> keys);
    void addSetting(QFormLayout* form, const StyleKey& key);
    /// False if `change` throws, and nothing changes.
    bool tryToEdit(const std::function<void(FigureStyle&)>& change);
    void edit(const std::function<void(FigureStyle&)>& change);
    void store(const StyleKey& key, const QString& value);
    void refresh();

    std::optional<std::size_t> chosenPanel(const StyleKey* key = nullptr) const;
    /// Those that hold for the chosen panel or the whole figure, the narrowest last.
    std::vector<std::string> scopesOf(const StyleKey* key) const;
    StyleAddress addressOf(const StyleKey& key) const;
    bool applies(const StyleKey& key) const;

    Workspace& workspace_;
    Subject subject_ = Subject::solve;
    FigureOutline outline_;
    std::vector<Row> rows_;
    std::vector<std::pair<QWidget*, QFormLayout*>> groups_;
    QFormLayout *top_, *curves_;
    QCheckBox* titled_;
    QComboBox *panel_, *series_;
    PanelList* panels_;
    NoteList* notes_;
};

} // namespace residua
