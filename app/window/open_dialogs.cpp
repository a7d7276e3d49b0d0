#include "app/window/open_dialogs.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/dialogs.hpp"
#include "app/ui/wording.hpp"
#include "engine/builtin/builtins.hpp"
#include "engine/io/formats.hpp"
#include "engine/lessons/lesson_file.hpp"
#include "engine/study/study_file.hpp"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace residua {
namespace {

QStringList openFilters() {
    QStringList everything{"*" + toQt(studyExtension), "*" + toQt(lessonExtension)};
    QStringList filters{"Studies and lessons (" + everything.join(' ') + ")"};
    for (const FormatInfo& format : formats()) {
        QStringList patterns;
        for (const std::string_view extension : format.extensions)
            patterns << "*" + toQt(extension);
        everything << patterns;
        if (!patterns.empty())
            filters << toQt(format.title) + " (" + patterns.join(' ') + ")";
    }
    for (const std::string_view extension : archiveExtensions())
        everything << "*" + toQt(extension);
    everything.removeDuplicates();
    filters.prepend("Studies, meshes, matrices and graphs (" + everything.join(' ') + ")");
    return filters << "All files (*)";
}

QListWidget* makeList(const QString& name, const QStringList& items) {
    auto* list = new QListWidget;
    describe(list, name, "Choose one");
    list->addItems(items);
    list->setFixedHeight(static_cast<int>(items.size()) * (list->fontMetrics().height() + 10) + 4);
    for (int row = 0; row < list->count(); ++row)
        list->item(row)->setSizeHint({0, list->fontMetrics().height() + 10});
    return list;
}

} // namespace

QDialog* askToOpen(QWidget* window, const QString& title, std::initializer_list<QWidget*> widgets) {
    auto* dialog = new QDialog(window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setMinimumWidth(560);
    auto* column = new QVBoxLayout(dialog);
    column->setContentsMargins(18, 16, 18, 16);
    column->setSpacing(10);
    for (QWidget* widget : widgets)
        column->addWidget(widget);
    auto* buttons = new QDialogButtonBox;
    QPushButton* open = buttons->addButton("Open", QDialogButtonBox::AcceptRole);
    open->setObjectName("open");
    open->setDefault(true);
    buttons->addButton("Cancel", QDialogButtonBox::RejectRole);
    column->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    dialog->open();
    return dialog;
}

void askForInputFile(QWidget* window, const TakeAnswer& open) {
    QFileDialog* dialog = makeFileDialog(window, "Open", openFilters());
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setOption(QFileDialog::HideNameFilterDetails);
    QObject::connect(dialog, &QFileDialog::fileSelected, window,
                     [open](const QString& path) { open(path.toStdString()); });
    dialog->open();
}

void askForBuiltin(QWidget* window, const TakeAnswer& open) {
    QStringList items;
    for (const BuiltinInfo& builtin : builtins())
        items << toQt(builtin.name) + ":" + toQt(builtin.parameters) + "  –  " + toQt(builtin.summary);
    QListWidget* list = makeList("Built-in problems", items);
    auto* name = new QLineEdit;
    describe(name, "Name", "The problem's name with its sizes, as on the command line");
    QObject::connect(list, &QListWidget::currentRowChanged, name,
                     [name](int row) { name->setText(toQt(builtins()[row].example)); });
    list->setCurrentRow(0);
    const QDialog* dialog = askToOpen(window, "Open a built-in problem",
                                      {list, makeLabel("Change the numbers for another size.", "muted"), name});
    name->setFocus();
    QObject::connect(dialog, &QDialog::accepted, window, [open, name] { open(name->text().trimmed().toStdString()); });
}

void askForChoice(QWidget* window, const std::string& source, const AmbiguousInput& doubt, LoadOptions options,
                  const TakeOptions& open) {
    QStringList titles;
    for (const AmbiguousInput::Choice& choice : doubt.choices())
        titles << (choice.isMember ? toQt(choice.as) + "  –  " : "") + toQt(choice.title);
    QListWidget* list = makeList("Choices", titles);
    list->setCurrentRow(0);
    const QString question = QFileInfo(toQt(source)).fileName() + " " + toQt(doubt.cause()) + ". Which do you want?";
    const QDialog* dialog = askToOpen(window, "Open", {makeLabel(question, "heading"), list});
    QObject::connect(dialog, &QDialog::accepted, window,
                     [open, list, chosen = std::move(options), choices = doubt.choices()]() mutable {
                         const AmbiguousInput::Choice& choice = choices[list->currentRow()];
                         (choice.isMember ? chosen.member : chosen.as) = choice.as;
                         open(chosen);
                     });
}

} // namespace residua
