#include "app/workbench/panels.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "engine/study/systems.hpp"

#include <QComboBox>
#include <QFormLayout>

namespace residua {

QWidget* makeSystemChooser(Workspace& workspace) {
    auto* chooser = new QWidget;
    QComboBox* box = makeChoice({}, {});
    QFormLayout* form = makeForm(chooser);
    form->setContentsMargins(0, 4, 0, 2);
    addRow(form, "System", box, "Which of the study's systems is shown and solved. Each keeps its results.");
    chooser->hide();

    const auto follow = [chooser, box, &workspace, listed = std::make_shared<QStringList>()] {
        const Study& study = workspace.study();
        QStringList titles;
        std::vector<const StudySystem*> systems = systemsOf(study);
        if (std::ranges::any_of(systems, [](const StudySystem* system) { return system->recorded != nullptr; }))
            systems.clear(); // they have the strip of solves
        for (const StudySystem* system : systems)
            titles << toQt(systemTitle(*system, titles.size()));
        if (std::exchange(*listed, titles) != titles) {
            box->clear();
            box->addItems(titles);
        }
        box->setCurrentIndex(static_cast<int>(selectedSystem(study)));
        chooser->setVisible(titles.size() > 1);
    };
    QObject::connect(&workspace, &Workspace::problemChanged, chooser, follow);
    QObject::connect(&workspace, &Workspace::resultsChanged, chooser, [follow, box, &workspace] {
        if (const Study& study = workspace.study();
            !study.recorded && std::cmp_not_equal(box->count(), systemCount(study)))
            follow(); // problems were added
    });
    QObject::connect(box, &QComboBox::activated, chooser, [follow, &workspace](int index) {
        workspace.showSystem(index);
        follow(); // it may have declined
    });
    return chooser;
}

} // namespace residua
