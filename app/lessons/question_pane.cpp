#include "app/lessons/panels.hpp"

#include "app/lessons/central_stack.hpp"
#include "app/render/typeset/prose.hpp"
#include "app/ui/card_button.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "engine/lessons/question.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>

namespace residua {
namespace {

constexpr int sheetWidth = 500;

class QuestionWords final : public QWidget {
public:
    explicit QuestionWords(const QString& text) : prose_(text, 21, sheetWidth) {
        describe(this, "Question to predict", text);
        setToolTip({});
        setFixedHeight(qRound(prose_.height()) + 8);
    }

private:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setPen(theme().text);
        prose_.paint(painter, {});
    }

    Prose prose_;
};

class ChoiceCard final : public CardButton {
public:
    ChoiceCard(const QString& letter, const QString& text)
        : letter_(letter), prose_(text, size, sheetWidth - indent - padding) {
        describe(this, "Choice " + letter, text);
        setToolTip("Predict this (" + letter + ")");
        setShortcut(QKeySequence(letter));
        setFixedHeight(qRound(prose_.height()) + 2 * padding);
    }

private:
    static constexpr int size = 17, indent = 46, padding = 11;

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        paintCard(painter);
        painter.setPen(theme().dark ? theme().series(0) : theme().accent);
        Box::of(letter_, Face::bold, size)
            .paint(painter, {18, padding + (prose_.lines().empty() ? size : prose_.lines()[0].ascent)});
        painter.setPen(theme().text);
        prose_.paint(painter, {indent, padding});
    }

    QString letter_;
    Prose prose_;
};

class QuestionPane final : public QScrollArea {
public:
    explicit QuestionPane(CentralStack& centralStack) : centralStack_(centralStack) {
        setWidgetResizable(true);
        setFocusPolicy(Qt::NoFocus);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        for (const auto signal : {&CentralStack::changed, &CentralStack::measured})
            connect(&centralStack, signal, this, &QuestionPane::follow);
    }

private:
    void follow() {
        QStringList texts;
        if (centralStack_.isAsking()) {
            const Question& question = centralStack_.lesson()->steps[centralStack_.stepIndex()].question;
            texts << centralStack_.filled(question.text);
            for (const std::string& choice : choicesOf(question))
                texts << centralStack_.filled(choice);
        }
        if (std::exchange(texts_, texts) == texts || texts.empty())
            return;
        auto* sheet = new QWidget;
        sheet->setFixedWidth(sheetWidth);
        auto* column = new QVBoxLayout(sheet);
        column->setContentsMargins({});
        column->setSpacing(6);
        column->addStretch(2);
        column->addWidget(makeLabel("Predict first", "muted"));
        column->addWidget(new QuestionWords(texts.front()));
        for (qsizetype index = 1; index < texts.size(); ++index) {
            const std::string letter = letterOfChoice(index - 1);
            auto* card = new ChoiceCard(toQt(letter), texts[index]);
            connect(card, &ChoiceCard::clicked, this, [this, letter] { centralStack_.reply(letter); });
            column->addWidget(card);
        }
        auto* row = new QHBoxLayout;
        QWidget* field = texts.size() == 1 ? addNumberField(*row) : nullptr;
        auto* skip = new QPushButton("Show the answer");
        describe(skip, "Show the answer", "Without a prediction. While presenting, Page Down does the same");
        skip->setFocusPolicy(Qt::TabFocus);
        connect(skip, &QPushButton::clicked, this, [this] { centralStack_.reply({}); });
        row->addStretch();
        row->addWidget(skip);
        column->addSpacing(8);
        column->addLayout(row);
        column->addStretch(3);

        auto* ground = new QWidget;
        (new QHBoxLayout(ground))->addWidget(sheet);
        if (QWidget* old = takeWidget()) // one of its buttons may be calling
            old->deleteLater();
        setWidget(ground);
        if (field != nullptr)
            field->setFocus();
    }

    QWidget* addNumberField(QHBoxLayout& row) {
        auto* field = new QLineEdit;
        describe(field, "Prediction", "A number, such as 12, 0.5 or 1e-3");
        field->setPlaceholderText("A number");
        field->setFont(themeFont(17));
        field->setFixedWidth(150);
        field->setMaxLength(16);
        auto* check = new QPushButton("Check");
        describe(check, "Check the prediction", "Show the answer beside it (Enter)");
        check->setDefault(true);
        check->setEnabled(false);
        connect(field, &QLineEdit::textChanged, check,
                [check](const QString& text) { check->setEnabled(typedNumber(text.toStdString()).has_value()); });
        connect(field, &QLineEdit::returnPressed, check, &QPushButton::click);
        connect(check, &QPushButton::clicked, this,
                [this, field] { centralStack_.reply(field->text().trimmed().toStdString()); });
        row.addWidget(field);
        row.addWidget(check);
        return field;
    }

    CentralStack& centralStack_;
    QStringList texts_; ///< of the question and its choices, as they show
};

} // namespace

QWidget* makeQuestionPane(CentralStack& centralStack) {
    return new QuestionPane(centralStack);
}

} // namespace residua
