#include "app/window/window_parts.hpp"

#include "app/render/scene/scene_view.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "engine/model/machine.hpp"
#include "kernels/exec/gpu_choice.hpp"
#include "kernels/exec/gpu_faults.hpp"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

#include <vtkVersionMacros.h>

namespace residua {
namespace {

using Rows = std::vector<std::pair<QString, QString>>;

Rows devices(const Machine& machine) {
    Rows rows{{"CPU", toQt(machine.cpu) + ", " + countText(machine.threads, "thread", "threads")}};
    for (int index = 0; const GpuInfo& gpu : gpus())
        rows.emplace_back(QString("GPU %1").arg(index++), QString("%1, %2, compute capability %3")
                                                              .arg(toQt(gpu.name), toQt(formatBytes(gpu.memoryBytes)))
                                                              .arg(gpu.computeCapability / 10.0, 0, 'f', 1));
    if (gpus().empty())
        rows.emplace_back("GPU", toQt(gpuSurvey().whyNone));
    if (const auto why = gpuLoss())
        rows.emplace_back("", toQt(*why));
    rows.emplace_back("Memory", toQt(formatBytes(freeHostBytes())) + " free");
    rows.emplace_back("3D views",
                      SceneView::drawsInSoftware() ? "No graphics card draws them" : "Drawn by a graphics card");
    rows.emplace_back("System", toQt(machine.system));
    return rows;
}

Rows licences(const Machine& machine) {
    Rows rows{{"GPL 3.0", "Qt Charts"},
              {"GPL 2.0 or later", "FFmpeg, which runs as a program of its own"},
              {"GPL 2.0 or later", "CHOLMOD and UMFPACK of SuiteSparse"},
              {"LGPL 3.0", QString("Qt ") + qVersion()},
              {"MPL 2.0", "Eigen"},
              {"BSD 3-clause", "VTK " VTK_VERSION ", netCDF, HDF5, CLI11, OpenBLAS, AMD"},
              {"BSD 2-clause", "libarchive, muparser"},
              {"MIT", "{fmt}, JSON for Modern C++, fast_float, pugixml"},
              {"Unicode 3.0", "ICU"},
              {"Boost 1.0", "Boost, UTF8-CPP"},
              {"zlib", "zlib-ng"},
              {"GPL 3.0, GCC exception", "GCC's C++ and OpenMP runtimes"}};
    if (!machine.cuda.empty()) {
        rows.emplace_back("Apache 2.0, BSD 3-clause", "CUB and libcu++");
        rows.emplace_back("NVIDIA's EULA", "The CUDA runtime " + toQt(machine.cuda));
    }
    return rows;
}

/// Returns the same as plain text.
QString addSection(QFormLayout& form, const QString& heading, const Rows& rows) {
    QLabel* title = makeLabel(heading, "heading");
    title->setContentsMargins(0, 10, 0, 2);
    form.addRow(title);
    QString text = "\n" + heading + "\n";
    for (const auto& [caption, value] : rows) {
        QLabel* left = makeLabel(caption, "muted");
        left->setWordWrap(false);
        form.addRow(left, makeLabel(value));
        text += caption + ": " + value + "\n";
    }
    return text;
}

} // namespace

void showAbout(QWidget* window) {
    const Machine machine = machineOf({}, Device::cpu());
    const QString name = "Residua " + toQt(machine.version);
    auto* dialog = new QDialog(window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("About Residua");

    auto* form = new QFormLayout;
    form->setHorizontalSpacing(18);
    form->setVerticalSpacing(3);
    form->addRow(makeLabel(name, "title"));
    form->addRow(makeLabel("See what iterative solvers and graph algorithms do."));
    form->addRow(makeLabel("Free software under the GNU General Public License, version 3 or later, with no warranty.",
                           "muted"));
    QString text = name + ", built by " + toQt(machine.compiler) + "\n";
    text += addSection(*form, "Devices", devices(machine));
    text += addSection(*form, "Licences of what it is built with", licences(machine));

    auto* icon = new QLabel;
    icon->setPixmap(QApplication::windowIcon().pixmap(56));
    auto *copy = new QPushButton("Copy"), *close = new QPushButton("Close");
    describe(copy, "Copy the details", "Put all of this on the clipboard, as for a report of a fault");
    describe(close, "Close About", "Close this box");
    QObject::connect(copy, &QPushButton::clicked, dialog, [text] { QApplication::clipboard()->setText(text); });
    QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::accept);
    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(8);
    buttons->addStretch();
    buttons->addWidget(copy);
    buttons->addWidget(close);

    auto* grid = new QGridLayout(dialog);
    grid->setContentsMargins(20, 18, 20, 16);
    grid->setSpacing(16);
    grid->addWidget(icon, 0, 0, Qt::AlignTop);
    grid->addLayout(form, 0, 1);
    grid->addLayout(buttons, 1, 0, 1, 2);
    grid->setColumnMinimumWidth(1, 590);
    grid->setSizeConstraint(QLayout::SetFixedSize);
    close->setDefault(true);
    close->setFocus();
    dialog->open();
}

} // namespace residua
