#pragma once

#include "app/lessons/central_stack.hpp"
#include "app/lessons/exhibit_view.hpp"
#include "tests/app/window/driver.hpp"

#include <QApplication>
#include <QDir>

namespace residua::test {

class LessonWindow : public Window {
protected:
    void TearDown() override { window = nullptr; }

    CentralStack& centralStack() { return window->centralStack(); }
    ExhibitView& exhibitView() { return *window->findChild<ExhibitView*>(); }
    void awaitPicture() {
        QApplication::processEvents();
        ASSERT_TRUE(eventually([&] { return exhibitView().isCurrent(); }));
        ASSERT_EQ(exhibitView().failure().toStdString(), "");
    }
    bool reads(const QString& words) {
        return eventually([&] { return control("Step's text").accessibleDescription().contains(words); });
    }

    /// Into the folder that RESIDUA_SCREENSHOTS names, if it is set.
    void photograph(const QString& name) {
        const QString into = qEnvironmentVariable("RESIDUA_SCREENSHOTS");
        if (!into.isEmpty() && QDir().mkpath(into))
            window->grab().save(into + "/" + name + ".png");
    }
};

} // namespace residua::test
