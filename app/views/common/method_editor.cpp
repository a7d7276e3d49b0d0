#include "app/views/common/method_editor.hpp"

#include "app/render/charts/convergence.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "engine/base/input_error.hpp"
#include "engine/run/treatments.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

InputError wrongField(const QLineEdit& field, const QString& wanted) {
    return InputError((field.accessibleName() + " must be " + wanted + ", not “" + field.text() + "”.").toStdString());
}

} // namespace

std::optional<double> numberIn(const QLineEdit& field) {
    const QString text = field.text().trimmed().replace(',', '.');
    if (text.isEmpty())
        return std::nullopt;
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    if (!isNumber || !std::isfinite(number))
        throw wrongField(field, "a number");
    return number;
}

std::optional<std::int64_t> countIn(const QLineEdit& field, double most) {
    if (field.text().trimmed().isEmpty())
        return std::nullopt;
    bool isNumber = false;
    const double number = QLocale(QLocale::English).toDouble(field.text(), &isNumber);
    if (!isNumber || number < 0 || number > most || number != std::floor(number))
        throw wrongField(field, "a whole number up to " + numberText(most));
    return static_cast<std::int64_t>(number);
}

MethodEditor::MethodEditor(const RunRequest& initial) : method_(Method::parse(initial.method)), form_(makeForm(this)) {
    const MethodInfo& info = *method_.info;
    const SolveSettings& settings = initial.settings;
    if (info.traits.krylov)
        addPreconditioner();
    addOmega(settings.omega);
    addNumbers(settings);
    if (info.traits.order)
        addChoice("Order", static_cast<int>(settings.order), {"By colour", "Natural"},
                  "Natural is the serial textbook sweep, on the CPU",
                  [](RunRequest& request, int index) { request.settings.order = static_cast<SweepOrder>(index); });
    if (info.name != "sparse-lu")
        addChoice("Precision", static_cast<int>(settings.precision), {"Double", "Single", "Mixed"},
                  "Mixed iterates in single and refines in double",
                  [](RunRequest& request, int index) { request.settings.precision = static_cast<Precision>(index); });
    addKernels(settings.kernels);
    if (info.name != "sparse-lu")
        addTreatments(settings.treatments);
    if (info.name == "auto")
        addSwitch("Never use sparse LU", !initial.allowDirect, "Keep to iterative methods, even if they all fail",
                  [](RunRequest& request) { request.allowDirect = false; });
    else
        addSwitch("Run even if unsuitable", settings.force, "Run the method although it is predicted to fail",
                  [](RunRequest& request) { request.settings.force = true; });

    for (const QLineEdit* field : findChildren<QLineEdit*>())
        connect(field, &QLineEdit::textChanged, this, &MethodEditor::edited);
    for (const QComboBox* choice : findChildren<QComboBox*>())
        connect(choice, &QComboBox::currentIndexChanged, this, &MethodEditor::edited);
    for (const QCheckBox* box : findChildren<QCheckBox*>())
        connect(box, &QCheckBox::toggled, this, &MethodEditor::edited);
}

QString MethodEditor::title() const {
    try {
        return titleOf(request({}));
    } catch (const InputError&) { // a number is half typed
        return toQt(method_.title());
    }
}

RunRequest MethodEditor::request(RunRequest common) const {
    common.method = method_.name();
    for (const Reader& read : readers_)
        read(common);
    return common;
}

void MethodEditor::addPreconditioner() {
    QComboBox* choice = makeChoice({}, {});
    choice->addItem("None");
    for (const PreconditionerInfo& row : preconditioners()) {
        choice->addItem(toQt(row.title));
        choice->setItemData(choice->count() - 1, asTyped(toQt(row.summary)), Qt::ToolTipRole);
        if (&row == method_.preconditioner)
            choice->setCurrentIndex(choice->count() - 1);
    }
    addRow(form_, "Preconditioner", choice, "An approximate inverse that is applied in every iteration");
    connect(choice, &QComboBox::currentIndexChanged, this, [this](int index) {
        method_.preconditioner = index > 0 ? &preconditioners()[index - 1] : nullptr;
        form_->setRowVisible(omega_, takesOmega());
    });
}

bool MethodEditor::takesOmega() const {
    return method_.traits().omega;
}

void MethodEditor::addOmega(std::optional<double> omega) {
    omega_ = addNumber("Relaxation ω", omega.value_or(0), "automatic", "The weight of each update, between 0 and 2");
    form_->setRowVisible(omega_, takesOmega());
    readers_.emplace_back(
        [this](RunRequest& request) { request.settings.omega = takesOmega() ? numberIn(*omega_) : std::nullopt; });
}

void MethodEditor::addNumbers(const SolveSettings& initial) {
    const MethodTraits& traits = method_.info->traits;
    const SolveSettings usual;
    if (traits.damping) {
        const QLineEdit* damping =
            addNumber("Damping", initial.damping, "0", "The share of its old value that a message keeps, below 1");
        readers_.emplace_back([=](RunRequest& request) { request.settings.damping = numberIn(*damping).value_or(0); });
    }
    if (traits.restart) {
        const QLineEdit* restart = addNumber("Restart", initial.restart != usual.restart ? initial.restart : 0,
                                             countText(usual.restart), "The iterations in each cycle");
        readers_.emplace_back([restart, cycle = usual.restart](RunRequest& request) {
            request.settings.restart = static_cast<int>(countIn(*restart, 1e6).value_or(cycle));
        });
    }
    if (traits.streams) {
        const QLineEdit* budget =
            addNumber("GPU MiB", std::ceil(static_cast<double>(initial.gpuMemory.value_or(0)) / (1 << 20)),
                      "all that is free", "The GPU memory past which the matrix is streamed");
        readers_.emplace_back([budget](RunRequest& request) {
            if (const auto mebibytes = countIn(*budget, 1e9))
                request.settings.gpuMemory = static_cast<std::size_t>(*mebibytes) << 20;
        });
    }
}

void MethodEditor::addKernels(const std::vector<std::string>& initial) {
    const auto isChosen = [&](const KernelInfo& kernel) { return std::ranges::count(initial, kernel.name) > 0; };
    const std::span<const KernelInfo> kernels = method_.info->kernels;
    if (method_.info->traits.kernelsCombine) {
        for (const KernelInfo& kernel : kernels)
            addSwitch("Kernel: " + toQt(kernel.name), isChosen(kernel), toQt(kernel.summary),
                      [&kernel](RunRequest& request) { request.settings.kernels.emplace_back(kernel.name); });
    } else if (!kernels.empty()) {
        QStringList names{"Automatic"}, summaries;
        for (const KernelInfo& kernel : kernels) {
            names << toQt(kernel.name);
            summaries << toQt(kernel.name) + ": " + toQt(kernel.summary);
        }
        const auto chosen = std::ranges::find_if(kernels, isChosen);
        addChoice("Kernel", chosen != kernels.end() ? static_cast<int>(chosen - kernels.begin()) + 1 : 0, names,
                  summaries.join('\n'), [kernels](RunRequest& request, int index) {
                      if (index > 0)
                          request.settings.kernels.emplace_back(kernels[index - 1].name);
                  });
    }
}

void MethodEditor::addTreatments(const Treatments& initial) {
    for (const TreatmentInfo& treatment : treatmentTable) {
        if (treatment.chosen == &Treatments::permute && method_.info->traits.needsSymmetry)
            continue;
        addSwitch(toQt(treatment.title), initial.*treatment.chosen, toQt(treatment.summary),
                  [&treatment](RunRequest& request) { request.settings.treatments.*treatment.chosen = true; });
    }
}

QLineEdit* MethodEditor::addNumber(const QString& caption, double initial, const QString& blank, const QString& tip) {
    auto* field = new QLineEdit(initial != 0 ? QString::number(initial, 'g', 15) : "");
    field->setPlaceholderText(blank);
    addRow(form_, caption, field, tip);
    return field;
}

void MethodEditor::addChoice(const QString& caption, int initial, const QStringList& items, const QString& tip,
                             const std::function<void(RunRequest&, int)>& apply) {
    QComboBox* choice = makeChoice({}, {});
    choice->addItems(items);
    choice->setCurrentIndex(initial);
    addRow(form_, caption, choice, tip);
    readers_.emplace_back([=](RunRequest& request) { apply(request, choice->currentIndex()); });
}

QCheckBox* MethodEditor::addSwitch(const QString& text, bool initial, const QString& tip, const Reader& applyIfOn) {
    auto* box = new QCheckBox(text);
    box->setChecked(initial);
    describe(box, text, tip);
    form_->addRow(box);
    readers_.emplace_back([=](RunRequest& request) {
        if (box->isChecked())
            applyIfOn(request);
    });
    return box;
}

} // namespace residua
