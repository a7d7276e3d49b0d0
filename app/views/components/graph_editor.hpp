#pragma once

#include "app/session/background_task.hpp"

namespace residua {

/// Makes the study's decomposition on the engine thread: at first, and again for each edit, which can be undone.
class GraphEditor : public QObject {
    Q_OBJECT

public:
    explicit GraphEditor(Workspace& workspace);

    /// Races the algorithms on the graph as it has been edited.
    void split(DecomposeOptions options, bool paused);

    // These need components.
    void untangle(bool wanted);
    /// Of the file's edges.
    void mark(std::span<const Digraph::Edge> edges, EdgeMark how);
    void weigh(const std::string& attribute);
    void group(int depth);
    void setInitial(std::optional<Index> vertex);

    /// What the user has asked for, which may still be in the making.
    struct Request {
        GraphEdits edits;
        bool cuts = false;
    };
    Request request() const;
    bool isEditing() const { return pending_.has_value(); }

signals:
    /// An edit has begun, or has ended in any way.
    void editingChanged();

private:
    void start(const QString& what, const Request& request);
    void poll();

    Workspace& workspace_;
    BackgroundTask<Decomposition> task_{workspace_};
    std::optional<Request> pending_;
    QString undoText_;
};

} // namespace residua
