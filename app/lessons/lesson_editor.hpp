#pragma once

#include "engine/study/lesson.hpp"

#include <QScrollArea>

#include <functional>

class QLabel;
class QLineEdit;

namespace residua {

class CentralStack;

/// The form in which the study's own lesson is written. Every change goes to the CentralStack at once.
class LessonEditor : public QScrollArea {
public:
    explicit LessonEditor(CentralStack& centralStack);

private:
    /// Selects one text field of a lesson or of its step.
    using Part = std::function<std::string&(Lesson& lesson, std::size_t step)>;

    QLineEdit* makeLine(const QString& name, const Part& part);
    QWidget* makeText(const QString& name, const QString& hint, int lines, const Part& part);
    QWidget* makeStepList();
    QLayout* makeStepButtons(QWidget* list);
    void write(const QString& name, const Part& part, const QString& text);
    /// Calls `show` with the part's text whenever the lesson or its step changes.
    void follow(const Part& part, const std::function<void(const QString&)>& show);
    void showPreview();
    bool eventFilter(QObject* watched, QEvent* event) override;
    void changeEvent(QEvent* event) override;

    CentralStack& centralStack_;
    Part previewed_;
    QLabel *preview_, *faults_;
};

} // namespace residua
