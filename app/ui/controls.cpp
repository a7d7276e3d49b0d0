#include "app/ui/controls.hpp"

#include "app/ui/wording.hpp"

#include <QAbstractItemView>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QSettings>
#include <QSlider>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QToolButton>
#include <QWheelEvent>

namespace residua {
namespace {

class Choice final : public QComboBox {
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
    void showPopup() override {
        view()->setMinimumWidth(view()->sizeHintForColumn(0) + 16);
        QComboBox::showPopup();
    }
    // Qt would cut a long item off in the middle of a letter.
    void initStyleOption(QStyleOptionComboBox* option) const override {
        QComboBox::initStyleOption(option);
        constexpr int iconGap = 4;
        const int field =
            style()->subControlRect(QStyle::CC_ComboBox, option, QStyle::SC_ComboBoxEditField, this).width();
        const int room = field - (option->currentIcon.isNull() ? 0 : option->iconSize.width() + iconGap);
        if (fontMetrics().horizontalAdvance(option->currentText) > room)
            option->currentText = fontMetrics().elidedText(option->currentText, Qt::ElideRight, room);
    }
};

/// Goes straight to a click beside its handle, and can be dragged on from there.
class JumpingSlider final : public QSlider {
public:
    JumpingSlider() : QSlider(Qt::Horizontal) {}

private:
    static constexpr int halfHandle = 7;

    int span() const { return width() - 2 * halfHandle; }
    static int placeOf(const QMouseEvent* event) { return event->position().toPoint().x() - halfHandle; }

    // Qt drags only a handle that was pressed, and the nearest of a few stops may lie far from the mouse.
    void mousePressEvent(QMouseEvent* event) override {
        setSliderDown(true);
        if (std::abs(placeOf(event) - QStyle::sliderPositionFromValue(0, maximum(), value(), span())) > halfHandle)
            mouseMoveEvent(event);
    }
    void mouseMoveEvent(QMouseEvent* event) override {
        if (isSliderDown())
            setSliderPosition(QStyle::sliderValueFromPosition(0, maximum(), placeOf(event), span()));
    }
    void mouseReleaseEvent(QMouseEvent* /*event*/) override { setSliderDown(false); }
};

} // namespace

void describe(QWidget* control, const QString& name, const QString& tip) {
    control->setAccessibleName(name);
    control->setAccessibleDescription(tip);
    control->setToolTip(asTyped(tip));
}

QLabel* makeLabel(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(true);
    label->setMinimumWidth(1); // a long word must not widen its panel
    label->setProperty("role", role);
    return label;
}

QFrame* makeFrame(const char* role) {
    auto* frame = new QFrame;
    frame->setProperty("role", role);
    return frame;
}

QToolButton* makeIconButton(const QString& icon, const QString& name, const QString& tip) {
    auto* button = new QToolButton;
    button->setIcon(themeIcon(icon, &Theme::muted));
    button->setIconSize({16, 16});
    button->setProperty("role", "small");
    describe(button, name, tip);
    return button;
}

QToolButton* makeToggle(const QString& name, const QString& tip) {
    auto* button = new QToolButton;
    button->setText(name);
    button->setCheckable(true);
    describe(button, name, tip);
    return button;
}

QComboBox* makeChoice(const QString& name, const QString& tip, const char* role) {
    auto* choice = new Choice;
    choice->setItemDelegate(new QStyledItemDelegate(choice));
    choice->setFocusPolicy(Qt::TabFocus);
    choice->setMaxVisibleItems(16);
    choice->setProperty("role", role);
    choice->setSizeAdjustPolicy(*role != 0 ? QComboBox::AdjustToContents
                                           : QComboBox::AdjustToMinimumContentsLengthWithIcon);
    describe(choice, name, tip);
    return choice;
}

QSlider* makeSlider() {
    return new JumpingSlider;
}

QWidget* makeNotice(const QString& icon, QColor Theme::* colour, const QString& text, const QString& advice) {
    auto* notice = new QWidget;
    auto* grid = new QGridLayout(notice);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(6);
    grid->setVerticalSpacing(2);
    auto* mark = new QToolButton; // unlike a label's pixmap, its icon follows the theme and the screen
    mark->setIcon(themeIcon(icon, colour));
    mark->setStyleSheet("padding: 0; border: none;");
    mark->setFixedSize(16, 16);
    mark->setFocusPolicy(Qt::NoFocus);
    mark->setAttribute(Qt::WA_TransparentForMouseEvents);
    describe(mark, icon, text);
    grid->addWidget(mark, 0, 0, Qt::AlignTop);
    grid->addWidget(makeLabel(text), 0, 1);
    if (!advice.isEmpty())
        grid->addWidget(makeLabel(advice, "muted"), 1, 1);
    grid->setColumnStretch(1, 1);
    return notice;
}

QFormLayout* makeForm(QWidget* parent) {
    auto* form = new QFormLayout(parent);
    form->setContentsMargins({});
    form->setHorizontalSpacing(10);
    form->setVerticalSpacing(6);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    return form;
}

void addRow(QFormLayout* form, const QString& caption, QWidget* control, const QString& tip) {
    QLabel* label = makeLabel(caption, "muted");
    label->setWordWrap(false);
    label->setMinimumWidth(0);
    describe(control, caption, tip);
    form->addRow(label, control);
}

void clearLayout(QLayout* layout) {
    while (const QLayoutItem* item = layout->takeAt(0)) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
        delete item;
    }
}

QWidget* makeFold(const QString& title, QWidget* content, bool open) {
    auto* fold = new QWidget;
    auto* column = new QVBoxLayout(fold);
    column->setContentsMargins({});
    column->setSpacing(4);
    QToolButton* heading = makeToggle(title, "Show or hide this part");
    heading->setProperty("role", "heading");
    heading->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    heading->setIconSize({13, 13});
    column->addWidget(heading);
    column->addWidget(content);

    const QString key = "folds/" + title;
    const auto show = [heading, content](bool shown) {
        heading->setChecked(shown);
        heading->setIcon(themeIcon(shown ? "down" : "right", &Theme::muted));
        content->setVisible(shown);
    };
    show(QSettings().value(key, open).toBool());
    QObject::connect(heading, &QToolButton::clicked, fold, [show, key](bool shown) {
        show(shown);
        QSettings().setValue(key, shown);
    });
    return fold;
}

} // namespace residua
