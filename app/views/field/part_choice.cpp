#include "app/views/field/part_choice.hpp"

#include "app/session/workspace.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/field/field_options.hpp"

#include <QComboBox>

#include <algorithm>

namespace residua {
namespace {

/// Each item's data are the name of its field and that of its part.
void listParts(QComboBox& choice, const Study& study) {
    const FieldOptions look(study);
    std::vector<FieldPart> parts =
        study.problem ? partsOf(*study.problem, look.request.field) : std::vector<FieldPart>();
    std::erase_if(parts, [&](const FieldPart& part) { return !isPartOf(part, look.request.field); });
    QStringList titles, listed;
    for (const FieldPart& part : parts) {
        const QString title = toQt(titleOf(*study.problem, part));
        const bool startsWithAxis = title.endsWith(" component") || title.indexOf(' ') == 1;
        titles << (startsWithAxis ? title : title.left(1).toUpper() + title.mid(1));
    }
    for (int item = 0; item < choice.count(); ++item)
        listed << choice.itemText(item);
    if (titles != listed) {
        choice.clear();
        for (int item = 0; const FieldPart& part : parts)
            choice.addItem(titles[item++],
                           QStringList{toQt(study.problem->dofs.fields[part.field].name), toQt(part.name)});
    }
    choice.setCurrentIndex(static_cast<int>(std::ranges::find(parts, look.part) - parts.begin()));
    choice.setVisible(parts.size() > 1);
}

} // namespace

QWidget* makePartChoice(Workspace& workspace, QWidget* parent) {
    QComboBox* choice = makeChoice("Field and component", "Which of the unknowns are shown");
    choice->setParent(parent);
    choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    QObject::connect(choice, &QComboBox::activated, choice, [choice, &workspace] {
        const QStringList names = choice->currentData().toStringList();
        workspace.setView(field_setting::name, names.value(0).toStdString());
        workspace.setView(field_setting::part, names.value(1).toStdString());
    });
    const auto follow = [choice, &workspace] { listParts(*choice, workspace.study()); };
    for (const auto signal : {&Workspace::problemChanged, &Workspace::studyRestored})
        QObject::connect(&workspace, signal, choice, follow);
    // An automatic field, on which the usual part depends, changes with these.
    for (const auto signal : {&Workspace::resultsChanged, &Workspace::selectionChanged})
        QObject::connect(&workspace, signal, choice, follow);
    QObject::connect(&workspace, &Workspace::viewChanged, choice, follow);
    follow();
    return choice;
}

} // namespace residua
