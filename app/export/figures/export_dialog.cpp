#include "app/export/figures/export_dialog.hpp"

#include "app/export/exports.hpp"
#include "app/export/figures/figure_files.hpp"
#include "app/export/figures/paper_form.hpp"
#include "app/export/figures/preview.hpp"
#include "app/export/figures/style_form.hpp"
#include "app/render/figure_renderer.hpp"
#include "app/session/background_task.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/dialogs.hpp"
#include "app/ui/wording.hpp"
#include "app/views/analysis/tabs.hpp"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QElapsedTimer>
#include <QFileInfo>
#include <QFormLayout>
#include <QImageReader>
#include <QLabel>
#include <QMimeData>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>
#include <QStyle>

#include <fmt/format.h>

namespace residua {
namespace {

/// Starts `work`. If that throws, `fail` gets the reason, so that it is shown in the dialog and not behind it.
void attempt(BackgroundTask<Continuation>& task, const std::function<Continuation(TaskControl&)>& work,
             const std::function<void(const QString&)>& fail) {
    task.start([work, fail](TaskControl& control) -> Continuation {
        try {
            return work(control);
        } catch (const std::bad_alloc&) {
            return std::bind_front(fail, QString("There is not enough memory. Lower the resolution or the size."));
        } catch (const NothingToExport& lack) {
            return std::bind_front(fail, QString("Nothing to export: " + toQt(lack.what())));
        } catch (const std::runtime_error& failure) {
            return std::bind_front(fail, toQt(failure.what()));
        }
    });
}

/// Of an animation, a frame from early on.
Figure figureOf(const std::string& view, const Study& study, Subject subject, bool moves, FigureRenderer& renderer,
                TaskControl& control) {
    if (!moves)
        return renderer.drawable(drawFigure(study, subject, view, control));
    const Animation animation = animateFigure(viewNamed(view, subject), study, control);
    return renderer.drawable(animation.frame(animation.steps[animation.steps.size() / 3], control));
}

QString titleOf(const ExportInfo& row) {
    const QString title = toQt(row.title);
    return (title.contains(',') ? title : title.left(1).toUpper() + title.mid(1)) + " (" + toQt(row.extension) + ")";
}

class ExportDialog final : public QDialog {
public:
    ExportDialog(Workspace& workspace, QWidget* window) : QDialog(window), workspace_(workspace) {
        runContinuations(drawing_, workspace, this);
        runContinuations(writing_, workspace, this);
        setWindowTitle("Export");
        QFormLayout* form = form_;
        addRow(form, "File", kind_, "What is written");
        addRow(form, "View", view_, "What the figure shows, with the choices made in the window");
        paper_ = new PaperForm(*form);
        for (QWidget* field : {kind_, view_}) // as wide as those of the style
            form->labelForField(field)->setFixedWidth(StyleForm::captionWidth);
        arrange(form);

        connect(kind_, &QComboBox::activated, this, &ExportDialog::takeKind);
        connect(view_, &QComboBox::activated, this, [this] {
            wantedView_ = view_->currentData().toString();
            redraw();
        });
        connect(paper_, &PaperForm::changed, this, &ExportDialog::takeChange);
        connect(style_, &StyleForm::changed, this, [this] {
            if (!writing_.isPending())
                say({});
            takeChange();
        });
        connect(style_, &StyleForm::failed, this, [this](const QString& reason) { say(reason, true); });
        connect(style_, &StyleForm::replaced, this, &ExportDialog::takeKind);
        preview_->clicked = [this](QPointF share) { pointAt(share); };
        connect(grey_, &QCheckBox::toggled, preview_, &Preview::setGrey);
        connect(copy_, &QPushButton::clicked, this, &ExportDialog::copy);
        connect(save_, &QPushButton::clicked, this, &ExportDialog::chooseFile);
        connect(close_, &QPushButton::clicked, this, &ExportDialog::reject);
        connect(this, &QDialog::finished, paper_, &PaperForm::remember);
        preview_->resized = [this] { stale_ = true; };
        for (const auto signal : {&Workspace::resultsChanged, &Workspace::selectionChanged})
            connect(&workspace, signal, this, [this] { stale_ = true; });
        connect(&workspace, &Workspace::viewChanged, this, [this] { stale_ = true; });
        connect(&workspace, &Workspace::inputChanged, this, &QDialog::hide);
        connect(&workspace, &Workspace::ticked, this, &ExportDialog::poll);
    }

    /// A file that is being written is finished, so that closing the window loses nothing.
    ~ExportDialog() override {
        drawing_.cancel();
        writing_.wait();
    }

    void showFor(Subject subject) {
        subject_ = subject;
        const QString before = kind_->currentText();
        kind_->clear();
        for (const ExportInfo& row : exports())
            if (row.serves(subject) && row.kind != ExportKind::study &&
                (row.appliesTo == nullptr || row.appliesTo(workspace_.study())))
                kind_->addItem(titleOf(row), static_cast<int>(&row - exports().data()));
        kind_->setMaxVisibleItems(kind_->count());
        kind_->setCurrentIndex(std::max(0, kind_->findText(before)));
        // A page that has a view of its name shows that view. The others show a picture beside a chart: the overview.
        const std::string page = viewSetting(workspace_.study(), pageSetting);
        wantedView_ = toQt(figureStyleOf(workspace_.study().view).value(panelsView) ? std::string(panelsView)
                           : page == page_key::problems ? problemsViewName(workspace_.study())
                           : page == page_key::field    ? ""
                                                        : page);
        preview_->present({}, "Drawing…");
        if (!writing_.isPending())
            say({});
        takeKind();
        show();
        raise();
        activateWindow();
    }

    /// The first Esc stops an export, and the next closes.
    void reject() override {
        if (!writing_.isPending()) {
            drawing_.cancel();
            QDialog::reject();
            return;
        }
        writing_.cancel();
        say("Cancelled.");
    }

private:
    void closeEvent(QCloseEvent* /*event*/) override { QDialog::reject(); }

    void arrange(QFormLayout* form) {
        auto* settings = new QWidget;
        auto* column = new QVBoxLayout(settings);
        column->setContentsMargins(0, 0, 6, 0);
        column->addLayout(form);
        column->addWidget(style_);
        column->addStretch();
        settings->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        auto* side = new QScrollArea;
        side->setFixedWidth(370);
        side->setWidgetResizable(true);
        side->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        side->setWidget(settings);
        describe(grey_, "Greyscale", "See the figure as a printer without colours would show it");
        describe(copy_, "Copy the figure", "Put the figure on the clipboard");
        describe(save_, "Save…", "Choose a file and write it");
        describe(close_, "Close export", "Close this dialog, or stop what is being written");
        describe(progress_, "Export done", "How far the export has come");
        save_->setDefault(true);
        progress_->setTextVisible(false);
        progress_->setFixedWidth(120);
        progress_->hide();
        auto* below = new QHBoxLayout;
        below->addWidget(facts_, 1);
        below->addWidget(grey_);
        auto* buttons = new QHBoxLayout;
        buttons->setSpacing(8);
        buttons->addWidget(progress_);
        buttons->addWidget(status_, 1);
        for (QPushButton* button : {copy_, close_, save_})
            buttons->addWidget(button);
        auto* grid = new QGridLayout(this);
        grid->setContentsMargins(18, 18, 18, 16);
        grid->setHorizontalSpacing(12);
        grid->addWidget(side, 0, 0, 2, 1);
        grid->addWidget(preview_, 0, 1);
        grid->addLayout(below, 1, 1);
        grid->addLayout(buttons, 2, 0, 1, 2);
        grid->setRowStretch(0, 1);
        grid->setColumnStretch(1, 1);
        resize(1140, 620);
    }

    const ExportInfo& kind() const { return exports()[kind_->currentData().toInt()]; }
    bool moves() const { return kind().kind == ExportKind::animation; }
    bool isPicture() const { return kind().kind == ExportKind::figure || moves(); }

    FigureOptions options() const {
        FigureOptions chosen = paper_->options();
        if (isPicture())
            chosen.view = view_->currentData().toString().toStdString();
        return chosen;
    }

    void takeKind() {
        const QSignalBlocker quiet(paper_);
        paper_->setUse(moves()       ? PaperForm::Use::animation
                       : isPicture() ? PaperForm::Use::figure
                                     : PaperForm::Use::none);
        if (kind().kind == ExportKind::figure)
            paper_->take(styledOptions({}, figureStyleOf(workspace_.study().view)));
        form_->setRowVisible(view_, isPicture());
        style_->setVisible(isPicture());
        grey_->setVisible(isPicture());
        copy_->setVisible(kind().kind == ExportKind::figure);
        listViews();
        redraw();
    }

    void listViews() {
        QStringList names;
        for (const ViewInfo& view : views())
            if (view.subject == subject_ && view.appliesTo(workspace_.study()) && (!moves() || view.animate != nullptr))
                names << toQt(view.name);
        if (!moves() && !names.empty())
            names << toQt(panelsView);
        if (std::exchange(listed_, names) != names) {
            view_->clear();
            for (const QString& name : names)
                view_->addItem(name == toQt(panelsView) ? "Several, in lettered panels"
                                                        : toQt(viewNamed(name.toStdString(), subject_).title),
                               name);
        }
        view_->setCurrentIndex(std::max(0, view_->findData(wantedView_)));
    }

    /// The study keeps the paper with the style, so that it is drawn the same from the command line.
    void takeChange() {
        if (const FigureOptions chosen = paper_->options(); kind().kind == ExportKind::figure)
            for (const auto& [key, value] : {std::pair{"size", chosen.size},
                                             {"dpi", fmt::to_string(*chosen.dpi)},
                                             {"font-size", fmt::to_string(*chosen.fontSize)}})
                workspace_.setView(std::string(stylePrefix) + key, value);
        redraw();
    }

    void pointAt(QPointF share) {
        for (std::size_t pane = 0; pane < paneShares_.size(); ++pane)
            if (const QRectF room = paneShares_[pane]; room.contains(share))
                style_->pointAt(
                    pane, {(share.x() - room.left()) / room.width(), (room.bottom() - share.y()) / room.height()});
    }

    /// At the next tick, even if an earlier preview is still being drawn.
    void redraw() {
        drawing_.cancel();
        stale_ = true;
        sinceDrawn_.invalidate();
    }

    void startPreview() {
        stale_ = false;
        listViews();
        if (!isPicture()) {
            facts_->clear();
            preview_->present({}, titleOf(kind()) + "\nThis kind of file has no preview and no settings.");
            return;
        }
        style_->showView(options().view, subject_);
        const auto draw = [this, study = workspace_.study(), chosen = options(), subject = subject_, film = moves(),
                           room = preview_->room() * devicePixelRatio()](TaskControl& control) -> Continuation {
            FigureRenderer renderer(control);
            const Figure figure = figureOf(chosen.view, study, subject, film, renderer, control);
            const Paper paper = paperFor(chosen, figure);
            Paper small = paper;
            small.dpi = std::min(room.width() / paper.inches.width(), room.height() / paper.inches.height());
            const QImage picture = renderer.image(figure, small);
            std::vector<QRectF> shares = renderer.paneRooms();
            for (QRectF& share : shares)
                share = QTransform::fromScale(1 / paper.units().width(), 1 / paper.units().height()).mapRect(share);
            return [=, this, needs = paperNeedsOf(figure), outline = FigureOutline(chosen.view, figure)] {
                preview_->present(picture);
                paneShares_ = shares;
                paper_->setNeeds(needs);
                style_->showFigure(outline);
                facts_->setText(countText(paper.pixels().width()) + " × " + countText(paper.pixels().height()) +
                                " pixels");
            };
        };
        attempt(drawing_, draw, [this](const QString& reason) {
            preview_->present({}, reason);
            facts_->clear();
        });
    }

    void copy() {
        QImageReader::setAllocationLimit(512); // megabytes; the largest figure takes 400
        say("Drawing…");
        write([this, study = workspace_.study(), chosen = options(),
               subject = subject_](TaskControl& control) -> Continuation {
            const std::string png = figureBytes(study, subject, FigureFormat::png, chosen, control);
            const std::string svg = figureBytes(study, subject, FigureFormat::svg, chosen, control);
            return [=, this, picture = QImage::fromData(QByteArrayView(png))] {
                auto* copied = new QMimeData;
                copied->setImageData(picture);
                copied->setData("image/png", QByteArray::fromStdString(png));
                copied->setData("image/svg+xml", QByteArray::fromStdString(svg));
                QApplication::clipboard()->setMimeData(copied);
                say("The figure is on the clipboard.");
            };
        });
    }

    void chooseFile() {
        const QString ending = toQt(kind().extension);
        const QString stem = QFileInfo(toQt(workspace_.study().problem->input->name)).baseName().replace(':', '-');
        chooseFileToSave(this,
                         {"Export", titleOf(kind()).replace("(.", "(*."),
                          stem + (isPicture() ? "-" + view_->currentData().toString() : "") + ending, ending,
                          [this](const QString& path) { return findExport(subject_, path.toStdString()) != nullptr; }},
                         [this](const QString& path) { save(path); });
    }

    void save(const QString& path) {
        paper_->remember();
        say("Writing…");
        // A name with another ending means that kind of file, as on the command line.
        const bool asChosen =
            QFileInfo(path).suffix().compare(toQt(kind().extension).section('.', -1), Qt::CaseInsensitive) == 0;
        write([=, this, study = workspace_.study(), row = kind(), chosen = options(),
               subject = subject_](TaskControl& control) -> Continuation {
            const std::string file = path.toStdString();
            if (asChosen)
                exportStudy(study, row, subject, file, chosen, control);
            else
                exportStudy(study, subject, file, chosen, control);
            return [=, this] { say("Wrote " + QFileInfo(path).fileName() + "."); };
        });
    }

    void write(const std::function<Continuation(TaskControl&)>& work) {
        attempt(writing_, work,
                [this](const QString& reason) { isVisible() ? say(reason, true) : workspace_.showError(reason); });
    }

    void say(const QString& words, bool failed = false) {
        status_->setText(words);
        status_->setProperty("role", failed ? "error" : "muted");
        status_->style()->polish(status_);
    }

    void poll() {
        const bool busy = writing_.isPending();
        if (const Worker::Status status = writing_.status(); busy && status.fraction >= 0)
            progress_->setValue(qRound(100 * status.fraction));
        else if (!busy)
            progress_->setValue(0);
        progress_->setVisible(busy);
        close_->setText(busy ? "Cancel" : "Close");
        copy_->setEnabled(!busy);
        save_->setEnabled(!busy);

        if (drawing_.isPending())
            sinceDrawn_.start();
        constexpr int restMilliseconds = 500; // a running solve changes the study at every tick
        if (stale_ && isVisible() && !drawing_.isPending() &&
            (!sinceDrawn_.isValid() || sinceDrawn_.hasExpired(restMilliseconds)))
            startPreview();
    }

    Workspace& workspace_;
    Subject subject_ = Subject::solve;
    QString wantedView_;
    QStringList listed_;
    bool stale_ = true;
    QElapsedTimer sinceDrawn_;
    QComboBox *kind_ = makeChoice({}, {}), *view_ = makeChoice({}, {});
    QFormLayout* form_ = makeForm();
    PaperForm* paper_;
    StyleForm* style_ = new StyleForm(workspace_);
    std::vector<QRectF> paneShares_; ///< where the panes lie in the preview's picture
    Preview* preview_ = new Preview;
    QCheckBox* grey_ = new QCheckBox("Preview in greyscale");
    QLabel *facts_ = makeLabel({}, "muted"), *status_ = makeLabel({}, "muted");
    QProgressBar* progress_ = new QProgressBar;
    QPushButton *copy_ = new QPushButton("Copy"), *close_ = new QPushButton("Close"), *save_ = new QPushButton("Save…");
    BackgroundTask<Continuation> drawing_, writing_;
};

} // namespace

void openExportDialog(Workspace& workspace, Subject subject, QWidget* window) {
    constexpr const char* name = "exportDialog";
    auto* dialog = static_cast<ExportDialog*>(window->findChild<QDialog*>(name));
    if (dialog == nullptr) {
        dialog = new ExportDialog(workspace, window);
        dialog->setObjectName(name);
    }
    dialog->showFor(subject);
}

} // namespace residua
