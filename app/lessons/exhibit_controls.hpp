#pragma once

#include "app/lessons/exhibit_view.hpp"

namespace residua {

/// The controls of the exhibit in an ExhibitView, wrapped into as many rows as they need.
class ExhibitControls : public QWidget {
public:
    explicit ExhibitControls(ExhibitView& exhibitView);

    /// Shows the controls with these names, or all if the list is empty.
    void offer(const std::vector<std::string>& names);

private:
    void wrap();
    void resizeEvent(QResizeEvent* /*event*/) override { wrap(); }

    ExhibitView& exhibitView_;
    std::vector<QWidget*> cells_;
};

} // namespace residua
