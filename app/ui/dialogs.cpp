#include "app/ui/dialogs.hpp"

#include "app/ui/controls.hpp"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>
#include <QSettings>

namespace residua {

QFileDialog* makeFileDialog(QWidget* window, const QString& title, const QStringList& filters) {
    auto* dialog = new QFileDialog(window, title, QSettings().value("folder").toString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters(filters);
    QObject::connect(dialog, &QFileDialog::fileSelected,
                     [](const QString& path) { QSettings().setValue("folder", QFileInfo(path).path()); });
    return dialog;
}

void askQuestion(QWidget* window, const QString& question, const QString& detail, const std::vector<Answer>& answers,
                 bool isFirstSafe) {
    auto* dialog = new QDialog(window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Residua");
    dialog->setMinimumWidth(460);
    auto* column = new QVBoxLayout(dialog);
    column->setContentsMargins(20, 18, 20, 16);
    column->addWidget(makeLabel(question, "title"));
    column->addWidget(makeLabel(detail, "muted"));
    column->addSpacing(10);
    auto* row = new QHBoxLayout;
    column->addLayout(row);
    row->addStretch();
    const int last = static_cast<int>(answers.size()) - 1;
    for (int k = 0; k <= last; ++k) {
        auto* button = new QPushButton(answers[k].label);
        describe(button, answers[k].label, answers[k].label);
        row->insertWidget(1, button);
        button->setDefault(k == (isFirstSafe ? 0 : last));
        if (button->isDefault())
            button->setFocus();
        QObject::connect(button, &QPushButton::clicked, dialog, [=] { dialog->done(last - k); });
    }
    // Closing the dialog gives it the result 0.
    QObject::connect(
        dialog, &QDialog::finished, window, [=](int result) { answers[last - result].act(); }, Qt::QueuedConnection);
    dialog->open();
}

void chooseFileToSave(QWidget* window, const SaveDialog& wanted, const std::function<void(const QString& path)>& save) {
    QFileDialog* dialog = makeFileDialog(window, wanted.title, {wanted.filter});
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setOption(QFileDialog::DontConfirmOverwrite); // it would ask about the name without its ending
    dialog->selectFile(wanted.name);
    QObject::connect(dialog, &QFileDialog::fileSelected, window, [=](const QString& typed) {
        const QString path =
            wanted.hasKnownEnding(typed) ? typed : typed + wanted.ending.mid(typed.endsWith('.') ? 1 : 0);
        if (QFileInfo::exists(path))
            askQuestion(window, "Replace " + QFileInfo(path).fileName() + "?", "A file of that name is in the folder.",
                        {{"Replace", [=] { save(path); }}, {"Cancel"}});
        else
            save(path);
    });
    dialog->open();
}

} // namespace residua
