#include "app/ui/save_dialog.hpp"

#include "app/ui/dialogs.hpp"

#include <QFileDialog>

namespace residua {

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
