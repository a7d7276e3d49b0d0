#include "app/panels/device_choice.hpp"

#include "app/shell/controls.hpp"
#include "app/shell/wording.hpp"

#include <QComboBox>

namespace residua {
namespace {

void listDevices(QComboBox& choice) {
    const QIcon chip = themeIcon("device", &Theme::muted);
    const QString cpu = toQt(cpuName()) + " · " + countText(hostThreads(), "thread", "threads");
    choice.clear();
    if (!gpus().empty())
        choice.addItem(chip, toQt(gpus().front().name) + " or the CPU, whichever is faster");
    for (int gpu = 0; gpu < std::ssize(gpus()); ++gpu)
        choice.addItem(chip, toQt(gpus()[gpu].name + " · " + formatBytes(gpus()[gpu].memoryBytes)), gpu);
    choice.addItem(chip, gpus().empty() ? cpu + " · no GPU" : cpu, Device::cpu().gpu);
}

} // namespace

QWidget* makeDeviceChoice(Workspace& workspace) {
    QComboBox* choice = makeChoice("Device", "Where the next run computes", "flat");
    choice->addItem("Looking for a GPU…");
    const auto finder = std::make_shared<Worker>();
    finder->start([](Monitor&) { gpus(); });
    QObject::connect(&workspace, &Workspace::ticked, choice, [choice, finder, listed = false]() mutable {
        if (!listed && finder->status().state == Worker::State::idle) {
            listed = true;
            listDevices(*choice);
        }
    });
    QObject::connect(choice, &QComboBox::activated, &workspace, [choice, &workspace] {
        const QVariant gpu = choice->currentData();
        workspace.device = gpu.isValid() ? std::optional(Device{gpu.toInt()}) : std::nullopt;
    });
    return choice;
}

} // namespace residua
