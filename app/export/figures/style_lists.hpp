#pragma once

// The export dialog's lists, which have a row for each panel or note.

#include "app/export/figures/style_editing.hpp"
#include "engine/report/export_job.hpp"

class QVBoxLayout;

namespace residua {

class PanelList : public QWidget {
public:
    PanelList(const Workspace& workspace, StyleEditor editor);
    void follow(const FigureStyle& style, Subject subject);
    /// For each letter of the figure, the row that makes it.
    void setLetters(std::vector<std::size_t> makers) { makers_ = std::move(makers); }

private:
    void addRow(std::size_t index);
    void removePanel(std::size_t index);
    void change(const std::function<void(std::vector<PanelChoice>&)>& edit);

    const Workspace& workspace_;
    StyleEditor editor_;
    QVBoxLayout* rows_;
    std::vector<PanelChoice> panels_;
    std::vector<std::size_t> makers_;
    QStringList views_, systems_; ///< that the rows offer
    Subject subject_ = Subject::solve;
};

class NoteList : public QWidget {
public:
    explicit NoteList(StyleEditor editor);
    /// Lists the notes of these scopes and those that have none. A new one gets the last scope.
    void follow(const FigureStyle& style, const std::vector<std::string>& scopes);
    /// Moves the note that was edited last to a share of its pane. Does nothing if there is none.
    void moveNote(QPointF share);

private:
    struct Row {
        std::string key;
        SettingField *words, *place;
    };
    void addNote();
    void addRow(const std::string& key);
    void store(const Row& row);

    StyleEditor editor_;
    QVBoxLayout* layout_;
    std::vector<Row> rows_;
    std::string scope_, current_;
};

} // namespace residua
