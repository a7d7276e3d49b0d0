#pragma once

#include "app/session/page.hpp"

namespace residua {

class FieldView;

/// The table of pages, in the order of their tabs.
std::vector<Page*> makePages(Workspace& workspace);

/// A panel of the left column, between the problem and the methods, that shows with the field.
struct ExtraPanel {
    QString title;
    QWidget* widget = nullptr;
    std::function<bool(const Problem&)> appliesTo;
    bool startsOpen = false;
};

std::vector<ExtraPanel> makeExtraPanels(Workspace& workspace, FieldView& field);

} // namespace residua
