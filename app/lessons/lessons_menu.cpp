#include "app/lessons/lessons_menu.hpp"

#include "app/lessons/central_stack.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/wording.hpp"

#include <QMenu>

namespace residua {

QMenu* makeLessonsMenu(Classroom& classroom) {
    auto* menu = new QMenu("&Lessons", classroom.window());
    QAction* gallery =
        menu->addAction(themeIcon("lessons"), "&Gallery", QKeySequence("Ctrl+G"), &classroom, &Classroom::showGallery);
    gallery->setIconText("Lessons");
    gallery->setToolTip("Choose a lesson (Ctrl+G)");
    gallery->setIconVisibleInMenu(false);
    menu->addSeparator();
    for (const Lesson& lesson : classroom.builtIn())
        menu->addAction(toQt(lesson.title).replace("&", "&&"), &classroom,
                        [&classroom, name = lesson.name] { classroom.open(name); });
    menu->addSeparator();
    menu->addAction("This &study's lesson", &classroom, &Classroom::openOwn);
    QAction* add = menu->addAction("&Add this view as a step", QKeySequence("Ctrl+L"), &classroom, &Classroom::addStep);
    QAction* edit = menu->addAction("&Edit the lesson", &classroom, &Classroom::toggleEditing);
    QAction* handout = menu->addAction("&Handout as PDF", &classroom, &Classroom::writeHandout);
    QAction* close = menu->addAction("&Close the lesson", &classroom, &Classroom::closeLesson);
    const auto follow = [=, &classroom] {
        add->setEnabled(classroom.showsStudy() || (classroom.isOwn() && classroom.showsLesson()));
        edit->setText(classroom.isEditing() ? "Stop &editing"
                      : classroom.isOwn()   ? "&Edit the lesson"
                                            : "&Edit a copy");
        for (QAction* action : {edit, handout, close})
            action->setEnabled(classroom.showsLesson());
    };
    QObject::connect(&classroom, &Classroom::changed, menu, follow);
    follow();
    return menu;
}

} // namespace residua
