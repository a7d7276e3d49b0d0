#include "app/views/conditions/value_row.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/field/marks.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QKeyEvent>
#include <QPainter>
#include <QToolButton>

namespace residua {
namespace {

/// A dot in a mark's colour and a title that is cut short if it must be.
class Legend final : public QWidget {
public:
    Legend(std::size_t position, const QString& title) : position_(position), title_(title) {
        setToolTip(asTyped(title));
        setMinimumWidth(60);
    }

private:
    static constexpr int indent = 15;

    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(theme().text);
        painter.drawText(rect().adjusted(indent, 0, 0, 0), Qt::AlignVCenter,
                         fontMetrics().elidedText(title_, Qt::ElideRight, width() - indent));
        painter.setPen(Qt::NoPen);
        painter.setBrush(markColour(position_));
        painter.drawEllipse(QPointF(5, height() / 2.0), 4.5, 4.5);
    }

    std::size_t position_;
    QString title_;
};

} // namespace

FormulaEdit::FormulaEdit(const QString& name, const QString& tip, std::function<void(const std::string&)> take) {
    describe(this, name, tip);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setMinimumWidth(48);
    connect(this, &QLineEdit::editingFinished, this, [this, take = std::move(take)] {
        if (!isModified())
            return;
        setModified(false);
        offered_ = text().trimmed();
        take(offered_.toStdString());
    });
}

void FormulaEdit::setFormula(const std::string& formula) {
    formula_ = toQt(formula);
    if (isModified())
        return;
    setStyleSheet({});
    if (text() != formula_) {
        setText(formula_);
        setCursorPosition(0);
    }
}

void FormulaEdit::showRefused() {
    if (!isModified())
        setText(offered_);
    setStyleSheet(QString("QLineEdit { border-color: %1; color: %1; }").arg(theme().bad.name()));
}

bool FormulaEdit::event(QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
        return QLineEdit::event(event);
    const auto* key = static_cast<QKeyEvent*>(event);
    // With nothing typed, Undo and Redo belong to the study.
    if (!isModified() && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)))
        return false;
    if (key->key() != Qt::Key_Escape || (text() == formula_ && styleSheet().isEmpty()))
        return QLineEdit::event(event);
    if (event->type() == QEvent::KeyPress) {
        setModified(false);
        setFormula(formula_.toStdString());
    }
    event->accept();
    return true;
}

ValueRow::ValueRow(std::size_t position, const QString& title, const std::vector<Assignment::Component>& components,
                   FormulaEdit* edit, const Actions& actions)
    : edit_(edit) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(2);
    row->addWidget(new Legend(position, title), 3);
    if (!components.empty()) {
        component_ = makeChoice(title + ": direction", "All directions, one of them, or the outward normal n", "flat");
        component_->setFixedWidth(46);
        component_->setStyleSheet("QComboBox { padding: 3px 0 3px 4px; }");
        for (const Assignment::Component component : components)
            component_->addItem(component == Assignment::all ? QString("all") : QString("xyzn"[component]), component);
        connect(component_, &QComboBox::activated, this, [this, set = actions.setComponent] {
            set(static_cast<Assignment::Component>(component_->currentData().toInt()));
        });
        row->addWidget(component_);
    }
    row->addWidget(edit, 2);
    QToolButton* cross = makeIconButton("close", "Remove " + title, "Remove this");
    connect(cross, &QToolButton::clicked, this, actions.remove);
    row->addWidget(cross);
}

void ValueRow::setAssignment(const Assignment& assignment) {
    if (component_ != nullptr)
        component_->setCurrentIndex(component_->findData(assignment.component));
    edit_->setFormula(assignment.value);
}

} // namespace residua
