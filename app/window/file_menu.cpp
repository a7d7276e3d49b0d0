#include "app/window/file_menu.hpp"

#include "app/export/figures/export_dialog.hpp"
#include "app/lessons/central_stack.hpp"
#include "app/session/first_example.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/dialogs.hpp"
#include "app/ui/wording.hpp"
#include "app/window/open_dialogs.hpp"
#include "engine/builtin/builtins.hpp"
#include "engine/io/outside_files.hpp"
#include "engine/lessons/lesson_file.hpp"
#include "engine/study/study_file.hpp"

#include <QFileDialog>
#include <QSettings>

namespace residua {
namespace {

constexpr int mostRecent = 10;

/// The options of a request say how its input is read, and nothing of a right-hand side or an attached mesh.
bool isAboutInput(const InputError& error, const LoadRequest& request) {
    return request.source && std::string_view(error.what()).starts_with(*request.source);
}

} // namespace

FileMenu::FileMenu(Workspace& workspace, Document& document, CentralStack& centralStack,
                   std::function<std::optional<Subject>()> subject)
    : QMenu("&File", centralStack.window()), workspace_(workspace), document_(document), centralStack_(centralStack),
      subject_(std::move(subject)), open_(addAction(themeIcon("open"), "&Open…", QKeySequence("Ctrl+O"), this, [this] {
          askForInputFile(parentWidget(), std::bind_front(&FileMenu::open, this));
      })) {
    open_->setIconText("Open");
    open_->setToolTip("Open a study, a mesh, a matrix or a graph (Ctrl+O)");
    addAction("Open a &table…", QKeySequence("Ctrl+Shift+O"), this, [this] {
        askForInputFile(parentWidget(), [this](const std::string& path) {
            document_.beforeLeaving([this, path] { workspace_.open(path, {.asksFirst = true}); });
        });
    });
    addAction("Open a &built-in problem…", QKeySequence("Ctrl+B"), this,
              [this] { askForBuiltin(parentWidget(), std::bind_front(&FileMenu::open, this)); });
    addExamples();
    recent_ = addMenu("&Recent");
    showRecent();
    addSeparator();
    addOutputs();
    addSeparator();
    addAction("&Quit", QKeySequence("Ctrl+Q"), parentWidget(), &QWidget::close);
    for (QAction* action : actions())
        action->setIconVisibleInMenu(false);

    connect(&workspace, &Workspace::loadFailed, this, &FileMenu::askWhatWasMeant);
    connect(&workspace, &Workspace::inputChanged, this, [this] { located_.clear(); });
    connect(&document, &Document::used, this, &FileMenu::remember);
}

void FileMenu::open(const std::string& source) {
    if (isLessonFile(source))
        centralStack_.open(source);
    else
        centralStack_.raceOrElse(
            source, [this, source] { document_.beforeLeaving([this, source] { workspace_.open(source); }); });
}

void FileMenu::addOutputs() {
    const auto add = [this](const char* icon, const char* name, const char* keys, const char* word, const char* tip,
                            auto act) {
        QAction* action = addAction(themeIcon(icon), name, QKeySequence(keys), this, act);
        action->setIconText(word);
        action->setToolTip(tip);
        connect(&workspace_, &Workspace::ticked, action, [this, action] {
            action->setEnabled(action == export_ && !centralStack_.showsStudy() ? centralStack_.showsExhibit()
                                                                                : subject_().has_value());
        });
        action->setEnabled(false);
        return action;
    };
    save_ = add("save", "&Save", "Ctrl+S", "Save", "Save the study: input, results, view and notes (Ctrl+S)",
                [this] { document_.save(); });
    add("save", "Save &as…", "Ctrl+Shift+S", "", "", [this] { document_.saveAs(); });
    addSeparator();
    export_ = add("export", "&Export…", "Ctrl+E", "Export", "Write a figure, an animation or data to a file (Ctrl+E)",
                  [this] {
                      if (centralStack_.showsExhibit())
                          centralStack_.exportExhibit();
                      else if (const std::optional<Subject> subject = subject_())
                          openExportDialog(workspace_, *subject, parentWidget());
                  });
    report_ = add("report", "Re&port", "Ctrl+P", "Report", "Write a report as one HTML file, and open it (Ctrl+P)",
                  [this] { document_.writeReport(".html"); });
    add("report", "Report as P&DF", "Ctrl+Shift+P", "", "", [this] { document_.writeReport(".pdf"); });
}

void FileMenu::addExamples() {
    QMenu* menu = addMenu(themeIcon("gallery"), "E&xamples");
    examples_ = menu->menuAction();
    examples_->setToolTip("Open a sample or a built-in problem");
    const auto add = [&](const QString& title, const QString& name, const std::string& source) {
        menu->addAction(title + "\t" + name, this, [this, source] { open(source); });
    };
    constexpr std::pair<const char*, const char*> samples[] = {
        {"A bracket, in tetrahedra", "bracket.msh"},
        {"A plate with holes, in triangles", "plate.msh"},
        {"Heat in a vortex, a nonsymmetric matrix", "vortex.mtx"},
        {"A program's imports, a graph with cycles", "imports.txt"},
        {"The states of an order, with a trap", "orders.txt"}};
    for (const auto& [title, file] : samples)
        add(title, file, samplesFolder() + "/" + file);
    menu->addSeparator();
    for (const BuiltinInfo& builtin : builtins())
        add(toQt(builtin.summary), toQt(builtin.example), std::string(builtin.example));
}

void FileMenu::askWhatWasMeant(const LoadRequest& request, const std::exception_ptr& failure) {
    const std::string source = request.source.value_or("");
    const auto retryWith = [this, request](const LoadOptions& options) {
        workspace_.retry({request.source, request.setup, request.undoText, options});
    };
    try {
        std::rethrow_exception(failure);
    } catch (const AmbiguousInput& doubt) {
        if (isAboutInput(doubt, request))
            askForChoice(parentWidget(), source, doubt, request.options, retryWith);
        else
            workspace_.showFailure(failure);
    } catch (const UnclearText& unclear) {
        if (isAboutInput(unclear, request))
            askForReading(parentWidget(), source, unclear, request.options, retryWith);
        else
            workspace_.showFailure(failure);
    } catch (const OutsideFile& outside) {
        askToReadOutside(request, outside.path());
    } catch (const LostInput& lost) {
        workspace_.showFailure(failure);
        const QString cause = toQt(lost.cause());
        askQuestion(parentWidget(), QFileInfo(toQt(source)).fileName() + " links to a file that is not found",
                    cause.left(1).toUpper() + cause.mid(1) + ".",
                    {{"Locate…", [this, source] { chooseLinkedFile(source); }}, {"Cancel"}});
    } catch (...) {
        workspace_.showFailure(failure);
    }
}

void FileMenu::askToReadOutside(LoadRequest request, const std::string& path) {
    const QString input =
        QFileInfo(toQt(request.setup.mesh.empty() ? request.source.value_or("") : request.setup.mesh)).fileName();
    request.options.allowsOutsideFiles = true;
    askQuestion(parentWidget(), input + " includes a file from outside its folder",
                toQt(path) + "\n\nA study that you save will hold that file, and any other that " + input +
                    " includes. Allow this only if you trust where it came from.",
                {{"Allow outside files", [this, request] { workspace_.retry(request); }}, {"Cancel"}}, false);
}

void FileMenu::chooseLinkedFile(const std::string& study) {
    QFileDialog* dialog = makeFileDialog(parentWidget(), "Locate the linked file", {"All files (*)"});
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this, study](const QString& path) {
        // The study's other files have probably moved with it.
        located_.insert(located_.end(), {path.toStdString(), QFileInfo(path).path().toStdString()});
        workspace_.openStudy(study, located_);
    });
    dialog->open();
}

void FileMenu::remember(const QString& source) {
    const QString whole = QFileInfo::exists(source) ? QFileInfo(source).absoluteFilePath() : source;
    QStringList recent = QSettings().value("recent").toStringList();
    recent.removeAll(whole);
    recent.prepend(whole);
    QSettings().setValue("recent", recent.mid(0, mostRecent));
    showRecent();
}

void FileMenu::showRecent() {
    recent_->clear();
    for (const QString& source : QSettings().value("recent").toStringList())
        recent_->addAction(QString(source).replace("&", "&&"), this, [this, source] { open(source.toStdString()); });
    recent_->setEnabled(!recent_->isEmpty());
}

} // namespace residua
