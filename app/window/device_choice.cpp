#include "app/window/window_parts.hpp"

#include "app/session/workspace.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "kernels/exec/gpu_choice.hpp"
#include "kernels/exec/gpu_faults.hpp"

#include <QComboBox>

#include <utility>

namespace residua {
namespace {

/// In place of a GPU's number.
constexpr int petscItem = -2;

void listOwnDevices(QComboBox& choice) {
    const QIcon chip = themeIcon("device", &Theme::muted);
    // A processor's own name is often longer than the toolbar has room for. About gives it.
    const QString cpu = "CPU · " + countText(hostThreads(), "thread", "threads");
    choice.clear();
    if (gpuLoss()) {
        choice.addItem(chip, cpu + " · the GPU has failed", Device::cpu().gpu);
        return;
    }
    if (const auto best = bestGpu())
        choice.addItem(chip, toQt(gpus()[best->gpu].name) + " or CPU");
    else
        choice.setToolTip(toQt(gpuSurvey().whyNone));
    for (int gpu = 0; gpu < std::ssize(gpus()); ++gpu)
        if (gpuSurvey().ratings[gpu].usable)
            choice.addItem(chip, toQt(gpus()[gpu].name + " · " + formatBytes(gpus()[gpu].memoryBytes)), gpu);
    const char* lack = gpuSurvey().blamesDriver ? " · the GPU needs a new driver" : " · no GPU";
    choice.addItem(chip, gpus().empty() ? cpu + lack : cpu, Device::cpu().gpu);
}

void listDevices(QComboBox& choice) {
    listOwnDevices(choice);
    choice.addItem(themeIcon("device", &Theme::muted), "PETSc", petscItem);
    choice.setItemData(choice.count() - 1, "Runs in PETSc over MPI, beside our methods on the CPU", Qt::ToolTipRole);
}

} // namespace

QWidget* makeDeviceChoice(Workspace& workspace) {
    QComboBox* choice =
        makeChoice("Device", "Where the next run computes. Given a choice, it takes the faster", "flat");
    choice->addItem("Looking for a GPU…");
    const auto finder = std::make_shared<Worker>();
    finder->start([](TaskControl&) { gpus(); });
    QObject::connect(&workspace, &Workspace::ticked, choice, [choice, finder, listed = false]() mutable {
        if (!listed && finder->status().state == Worker::State::idle) {
            listed = true;
            listDevices(*choice);
        }
    });
    QObject::connect(&workspace, &Workspace::ticked, choice, [choice, &workspace, told = false]() mutable {
        if (const auto why = gpuLoss(); why && !std::exchange(told, true)) {
            listDevices(*choice);
            workspace.device = Device::cpu();
            workspace.setUsesPetsc(false);
            workspace.showError(toQt(*why) + " The results so far are kept, and from now on the CPU does the work.");
        }
    });
    QObject::connect(choice, &QComboBox::activated, &workspace, [choice, &workspace] {
        const QVariant gpu = choice->currentData();
        workspace.device =
            gpu.isValid() ? std::optional(Device{std::max(gpu.toInt(), Device::cpu().gpu)}) : std::nullopt;
        workspace.setUsesPetsc(gpu == petscItem);
    });
    return choice;
}

} // namespace residua
