#include "app/lessons/panels.hpp"

#include "app/lessons/central_stack.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/wording.hpp"
#include "engine/lessons/question.hpp"

#include <QMenu>

namespace residua {

QMenu* makeLessonsMenu(CentralStack& centralStack) {
    auto* menu = new QMenu("&Lessons", centralStack.window());
    QAction* gallery = menu->addAction(themeIcon("lessons"), "&Gallery", QKeySequence("Ctrl+G"), &centralStack,
                                       &CentralStack::showGallery);
    gallery->setIconText("Lessons");
    gallery->setToolTip("Choose a lesson (Ctrl+G)");
    gallery->setIconVisibleInMenu(false);
    QMenu* all = menu->addMenu("&Open");
    for (const Lesson& lesson : centralStack.builtIn())
        all->addAction(toQt(lesson.title).replace("&", "&&"), &centralStack,
                       [&centralStack, name = lesson.name] { centralStack.open(name); });
    menu->addSeparator();
    menu->addAction("This &study's lesson", &centralStack, &CentralStack::openOwn);
    QAction* add =
        menu->addAction("&Add this view as a step", QKeySequence("Ctrl+L"), &centralStack, &CentralStack::addStep);
    QAction* edit = menu->addAction("&Edit the lesson", &centralStack, &CentralStack::toggleEditing);
    QAction* race = menu->addAction("&Race a method of your own…", &centralStack, &CentralStack::offerOwnMethod);
    QAction* handout = menu->addAction("&Handout as PDF", &centralStack,
                                       [&centralStack] { centralStack.writeHandout(Answers::shown); });
    QAction* blank = menu->addAction("Handout &without answers", &centralStack,
                                     [&centralStack] { centralStack.writeHandout(Answers::hidden); });
    QAction* close = menu->addAction("&Close the lesson", &centralStack, &CentralStack::closeLesson);
    const auto follow = [=, &centralStack] {
        add->setEnabled(centralStack.showsStudy() || (centralStack.isOwn() && centralStack.showsLesson()));
        edit->setText(centralStack.isEditing() ? "Stop &editing"
                      : centralStack.isOwn()   ? "&Edit the lesson"
                                               : "&Edit a copy");
        for (QAction* action : {edit, handout, close})
            action->setEnabled(centralStack.showsLesson());
        blank->setVisible(centralStack.showsLesson() && std::ranges::any_of(centralStack.lesson()->steps, asks));
        race->setVisible(centralStack.showsLesson());
        race->setEnabled(centralStack.racedSystem() != nullptr);
    };
    for (const auto signal : {&CentralStack::changed, &CentralStack::measured})
        QObject::connect(&centralStack, signal, menu, follow);
    follow();
    return menu;
}

} // namespace residua
