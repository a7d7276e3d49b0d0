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

namespace residua {

MethodEditor::MethodEditor(const RunRequest& initial)
    : form_(makeForm(this)), solver_(*form_, 0, initial.solver, [this] { emit edited(); }) {
    const SolverTraits& traits = initial.solver.traits();
    const SolveSettings& settings = initial.settings;
    if (traits.streams)
        addGpuMemory(settings.gpuMemory);
    if (!traits.direct) {
        addPrecision(settings.precision);
        addTreatments(settings.treatments);
    }
    if (traits.automatic)
        addSwitch("Never use sparse LU", !initial.allowDirect, "Keep to iterative methods, even if they all fail",
                  [](RunRequest& request) { request.allowDirect = false; });
    else
        addSwitch("Run even if unsuitable", settings.force, "Run the method although it is predicted to fail",
                  [](RunRequest& request) { request.settings.force = true; });
}

QString MethodEditor::title() const {
    try {
        return titleOf(request({}));
    } catch (const InputError&) { // a number is half typed
        return toQt(outline().title());
    }
}

RunRequest MethodEditor::request(RunRequest common) const {
    common.solver = solver_.read();
    for (const Reader& read : readers_)
        read(common);
    return common;
}

void MethodEditor::addGpuMemory(std::optional<std::size_t> initial) {
    constexpr std::size_t mebibyte = 1 << 20;
    auto* field = new QLineEdit(initial > 0U ? QString::number((*initial + mebibyte - 1) / mebibyte) : "");
    field->setPlaceholderText("all that is free");
    addRow(form_, "GPU MiB", field, "The GPU memory past which the matrix is streamed");
    connect(field, &QLineEdit::textChanged, this, &MethodEditor::edited);
    readers_.emplace_back([field](RunRequest& request) {
        if (const auto count = countIn(*field, 1e9))
            request.settings.gpuMemory = static_cast<std::size_t>(*count) * mebibyte;
    });
}

void MethodEditor::addPrecision(Precision initial) {
    QComboBox* choice = makeChoice({}, {});
    choice->addItems({"Double", "Single", "Mixed"});
    choice->setCurrentIndex(static_cast<int>(initial));
    addRow(form_, "Precision", choice, "Mixed iterates in single and refines in double");
    connect(choice, &QComboBox::currentIndexChanged, this, &MethodEditor::edited);
    readers_.emplace_back(
        [choice](RunRequest& request) { request.settings.precision = static_cast<Precision>(choice->currentIndex()); });
}

void MethodEditor::addTreatments(const Treatments& initial) {
    for (const TreatmentInfo& treatment : treatmentTable) {
        if (treatment.chosen == &Treatments::permute && outline().traits().needsSymmetry)
            continue;
        addSwitch(toQt(treatment.title), initial.*treatment.chosen, toQt(treatment.summary),
                  [&treatment](RunRequest& request) { request.settings.treatments.*treatment.chosen = true; });
    }
}

void MethodEditor::addSwitch(const QString& text, bool initial, const QString& tip, const Reader& applyIfOn) {
    auto* box = new QCheckBox(text);
    box->setChecked(initial);
    describe(box, text, tip);
    form_->addRow(box);
    connect(box, &QCheckBox::toggled, this, &MethodEditor::edited);
    readers_.emplace_back([=](RunRequest& request) {
        if (box->isChecked())
            applyIfOn(request);
    });
}

} // namespace residua
