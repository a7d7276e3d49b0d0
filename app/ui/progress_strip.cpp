#include "app/ui/progress_strip.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace residua {

ProgressStrip::ProgressStrip(const QString& name, const QString& tip, const std::function<void()>& cancel)
    : stage_(makeLabel()), bar_(new QProgressBar) {
    setProperty("role", "banner");
    bar_->setTextVisible(false);
    describe(bar_, "Progress", "How much of this stage is done");
    auto* button = new QPushButton("Cancel");
    describe(button, name, tip);
    connect(button, &QPushButton::clicked, this, cancel);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(14, 6, 10, 6);
    row->setSpacing(12);
    row->addWidget(stage_, 1);
    row->addWidget(bar_, 1);
    row->addWidget(button);
}

void ProgressStrip::showStatus(const Worker::Status& status, const QString& doing) {
    constexpr int steps = 1000;
    stage_->setText((status.stage.empty() ? doing : toQt(status.stage)) + "…");
    bar_->setMaximum(status.fraction < 0 ? 0 : steps);
    bar_->setValue(qRound(status.fraction * steps));
}

} // namespace residua
