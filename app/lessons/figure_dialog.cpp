#include "app/lessons/figure_dialog.hpp"

#include "app/export/figures/figure_files.hpp"
#include "app/export/figures/paper_form.hpp"
#include "app/export/figures/preview.hpp"
#include "app/render/figure_renderer.hpp"
#include "app/session/background_task.hpp"
#include "app/ui/dialogs.hpp"
#include "app/ui/wording.hpp"
#include "engine/report/output_file.hpp"

#include <QComboBox>
#include <QDialog>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

#include <ostream>

namespace residua {
namespace {

const QStringList figureEndings{"pdf", "png", "svg"};

FigureFormat formatOfEnding(const QString& ending) {
    return ending == "pdf" ? FigureFormat::pdf : ending == "png" ? FigureFormat::png : FigureFormat::svg;
}

/// An exhibit is made for a wide picture, even where it has a single pane.
PaperNeeds needsOfExhibit(const Figure& figure) {
    PaperNeeds needs = paperNeedsOf(figure);
    needs.panes = std::max<std::size_t>(needs.panes, 2);
    return needs;
}

class FigureDialog final : public QDialog {
public:
    FigureDialog(Workspace& workspace, QWidget* window) : QDialog(window) {
        runContinuations(drawing_, workspace, this);
        runContinuations(writing_, workspace, this);
        setWindowTitle("Export the step's figure");
        auto* side = new QWidget;
        side->setFixedWidth(330);
        QFormLayout* form = makeForm(side);
        addRow(form, "File", kind_, "What is written");
        for (const QString& ending : figureEndings)
            kind_->addItem(ending.toUpper(), ending);
        paper_ = new PaperForm(*form);
        paper_->setUse(PaperForm::Use::figure);
        auto *close = new QPushButton("Close"), *save = new QPushButton("Save…");
        describe(close, "Close export", "Close this dialog");
        describe(save, "Save…", "Choose a file and write it");
        save->setDefault(true);
        auto* buttons = new QHBoxLayout;
        buttons->setSpacing(8);
        buttons->addWidget(status_, 1);
        buttons->addWidget(close);
        buttons->addWidget(save);
        auto* grid = new QGridLayout(this);
        grid->setContentsMargins(18, 18, 18, 16);
        grid->setSpacing(14);
        grid->addWidget(side, 0, 0, Qt::AlignTop);
        grid->addWidget(preview_, 0, 1);
        grid->addLayout(buttons, 1, 0, 1, 2);
        grid->setRowStretch(0, 1);
        resize(1100, 560);

        preview_->resized = [this] { redraw(); };
        connect(paper_, &PaperForm::changed, this, &FigureDialog::redraw);
        connect(this, &QDialog::finished, paper_, &PaperForm::remember);
        connect(close, &QPushButton::clicked, this, &QDialog::reject);
        connect(save, &QPushButton::clicked, this, &FigureDialog::chooseFile);
    }
    /// A file that is being written is finished.
    ~FigureDialog() override { writing_.wait(); }

    void showFor(const Figure& figure, const QString& stem) {
        figure_ = figure;
        stem_ = stem;
        status_->clear();
        preview_->present({}, "Drawing…");
        paper_->setNeeds(needsOfExhibit(figure));
        show();
        raise();
        activateWindow();
        redraw();
    }

private:
    /// `work` gets the paper. Its failure shows in the dialog, and not behind it.
    void start(BackgroundTask<Continuation>& task, const std::function<Continuation(Paper, TaskControl&)>& work) {
        task.start([this, work, options = paper_->options(), figure = figure_](TaskControl& control) -> Continuation {
            try {
                return work(paperFor(options, needsOfExhibit(figure)), control);
            } catch (const std::runtime_error& failure) {
                return [this, reason = toQt(failure.what())] { status_->setText(reason); };
            }
        });
    }

    void redraw() {
        if (!isVisible())
            return;
        start(drawing_, [this, figure = figure_, room = preview_->room() * devicePixelRatio()](Paper paper,
                                                                                               TaskControl& control) {
            paper.dpi = std::min(room.width() / paper.inches.width(), room.height() / paper.inches.height());
            return Continuation(
                [this, picture = FigureRenderer(control).image(figure, paper)] { preview_->present(picture); });
        });
    }

    void chooseFile() {
        const auto endingOf = [](const QString& path) { return QFileInfo(path).suffix().toLower(); };
        const QString ending = "." + kind_->currentData().toString();
        chooseFileToSave(
            this,
            {"Export", kind_->currentText() + " (*" + ending + ")", stem_ + ending, ending,
             [=](const QString& path) { return figureEndings.contains(endingOf(path)); }},
            [=, this](const QString& path) {
                paper_->remember();
                status_->setText("Writing…");
                start(writing_, [=, this, figure = figure_](const Paper& paper, TaskControl& control) {
                    const std::string bytes = figureBytes(figure, formatOfEnding(endingOf(path)), paper, control);
                    replaceByStream(path.toStdString(), [&](std::ostream& out) { out << bytes; });
                    return Continuation([=, this] { status_->setText("Wrote " + QFileInfo(path).fileName() + "."); });
                });
            });
    }

    Figure figure_;
    QString stem_;
    QComboBox* kind_ = makeChoice({}, {});
    PaperForm* paper_;
    Preview* preview_ = new Preview;
    QLabel* status_ = makeLabel({}, "muted");
    BackgroundTask<Continuation> drawing_, writing_;
};

} // namespace

void openFigureDialog(Workspace& workspace, const Figure& figure, const QString& stem, QWidget* window) {
    constexpr const char* name = "figureDialog";
    auto* dialog = static_cast<FigureDialog*>(window->findChild<QDialog*>(name));
    if (dialog == nullptr) {
        dialog = new FigureDialog(workspace, window);
        dialog->setObjectName(name);
    }
    dialog->showFor(figure, stem);
}

} // namespace residua
