#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/conditions/panels.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QFileInfo>
#include <QPushButton>
#include <QToolButton>

namespace residua {
namespace {

class AttachPanel final : public QWidget {
public:
    explicit AttachPanel(Workspace& workspace) : workspace_(workspace) {
        describe(choose_, "Attach a mesh", "Show this matrix's vectors on the mesh that it came from");
        choose_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        order_->addItems({"Rows node by node", "Rows in blocks by component", "Rows by an index file…"});
        auto* row = new QHBoxLayout;
        row->setSpacing(2);
        row->addWidget(choose_, 1);
        row->addWidget(detach_);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(5);
        column->addLayout(row);
        column->addWidget(order_);

        connect(choose_, &QPushButton::clicked, this, [this] {
            chooseFile("Choose the matrix's mesh", [this](const std::string& path) {
                wanted_.mesh = path;
                apply("Attach the mesh");
            });
        });
        connect(detach_, &QToolButton::clicked, this, [this] {
            wanted_ = {};
            workspace_.showError({});
            apply("Detach the mesh");
        });
        connect(order_, &QComboBox::activated, this, [this](int item) { chooseOrder(item); });
        connect(&workspace, &Workspace::problemChanged, this, [this] {
            wanted_ = workspace_.setup();
            showWanted();
        });
    }

private:
    static constexpr int indexItem = 2;

    void chooseOrder(int item) {
        if (item == indexItem) {
            showWanted();
            chooseFile("Choose the file that lists the node of each row", [this](const std::string& path) {
                wanted_.nodeIndex = path;
                apply("Place the rows by an index file");
            });
            return;
        }
        wanted_.nodeIndex.clear();
        wanted_.unknownOrder = static_cast<UnknownOrder>(item);
        apply("Change the order of the rows");
    }

    void chooseFile(const QString& title, const std::function<void(const std::string&)>& take) {
        const QFileInfo matrix(toQt(workspace_.study().problem->input->source));
        auto* dialog = new QFileDialog(this, title, matrix.absolutePath());
        dialog->setFileMode(QFileDialog::ExistingFile);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        connect(dialog, &QFileDialog::fileSelected, this, [take](const QString& path) { take(path.toStdString()); });
        dialog->open();
    }

    void apply(const QString& what) {
        ProblemSetup setup = workspace_.setup();
        setup.mesh = wanted_.mesh;
        setup.nodeIndex = wanted_.nodeIndex;
        setup.unknownOrder = wanted_.unknownOrder;
        workspace_.changeSetup(setup, what);
        showWanted();
    }

    void showWanted() {
        const bool chosen = !wanted_.mesh.empty();
        choose_->setText(chosen ? QFileInfo(toQt(wanted_.mesh)).fileName().replace('&', "&&") : "Attach a mesh…");
        detach_->setVisible(chosen);
        order_->setVisible(chosen);
        order_->setCurrentIndex(wanted_.nodeIndex.empty() ? static_cast<int>(wanted_.unknownOrder) : indexItem);
    }

    Workspace& workspace_;
    /// Outlives a refusal, since a mesh whose size does not match may only need an index file.
    ProblemSetup wanted_;
    QPushButton* choose_ = new QPushButton;
    QToolButton* detach_ = makeIconButton("close", "Detach the mesh", "Show the matrix's own graph again");
    QComboBox* order_ = makeChoice("Order of the rows", "How the matrix's rows follow the mesh's nodes");
};

} // namespace

QWidget* makeAttachPanel(Workspace& workspace) {
    return new AttachPanel(workspace);
}

} // namespace residua
