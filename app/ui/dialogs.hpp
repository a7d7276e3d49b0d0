#pragma once

#include <QString>

#include <functional>

class QFileDialog;
class QWidget;

namespace residua {

/// It starts in the folder that was used last, and deletes itself.
QFileDialog* makeFileDialog(QWidget* window, const QString& title, const QStringList& filters);

struct Answer {
    QString label;
    std::function<void()> act = [] {};
};

/// Asks in plain text and returns at once. The last answer is what Esc gives. The first is the default, unless it is
/// not safe to give unread.
void askQuestion(QWidget* window, const QString& question, const QString& detail, const std::vector<Answer>& answers,
                 bool isFirstSafe = true);

} // namespace residua
