#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/conditions/panels.hpp"
#include "engine/problem/node_maps.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QFileInfo>
#include <QPushButton>
#include <QToolButton>

#include <array>

namespace residua {
namespace {

/// A file that says something of a matrix's unknowns.
struct Attachment {
    std::string ProblemSetup::* file;
    const char* any;   ///< as in "Attach a mesh"
    const char* known; ///< as in "Detach the mesh"
    const char* tip;
};

constexpr std::array<Attachment, 4> attachments{{
    {&ProblemSetup::mesh, "a mesh", "the mesh", "Show this matrix's vectors on the mesh that it came from"},
    {&ProblemSetup::coordinates, "coordinates", "the coordinates",
     "A file with the place of each unknown. It matches the rows to a mesh in any order, or has them drawn as points"},
    {&ProblemSetup::fields, "fields", "the fields", "A file with the number of each unknown's field"},
    {&ProblemSetup::modes, "modes", "the modes",
     "A file with the near-null space for multigrid: a row for each unknown, and a column for each mode"},
}};

class AttachPanel final : public QWidget {
public:
    explicit AttachPanel(Workspace& workspace) : workspace_(workspace) {
        order_->addItems({"Rows node by node", "Rows in blocks by component", "Rows by an index file…"});
        blockSize_->addItem("Automatic block size");
        for (int size = 1; size <= mostComponents; ++size)
            blockSize_->addItem(countText(size, "unknown", "unknowns") + " at a node");
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(5);
        for (const Attachment& attachment : attachments)
            column->addLayout(makeRow(attachment));
        column->insertWidget(1, order_);
        column->addWidget(blockSize_);

        connect(order_, &QComboBox::activated, this, [this](int item) { chooseOrder(item); });
        connect(blockSize_, &QComboBox::activated, this, [this](int size) {
            wanted_.blockSize = size;
            apply("Change the block size");
        });
        connect(&workspace, &Workspace::problemChanged, this, [this] {
            wanted_ = workspace_.setup();
            showWanted();
        });
    }

private:
    static constexpr int indexItem = 2;

    struct Row {
        const Attachment* attachment;
        QPushButton* choose;
        QToolButton* detach;
    };

    QLayout* makeRow(const Attachment& attachment) {
        const QString known = attachment.known;
        const Row& row = rows_.emplace_back(&attachment, new QPushButton,
                                            makeIconButton("close", "Detach " + known, "Do without " + known));
        describe(row.choose, QString("Attach ") + attachment.any, attachment.tip);
        row.choose->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(row.choose, &QPushButton::clicked, this, [this, known, file = attachment.file] {
            chooseFile("Choose " + known + " of the matrix", [this, known, file](const std::string& path) {
                wanted_.*file = path;
                apply("Attach " + known);
            });
        });
        connect(row.detach, &QToolButton::clicked, this, [this, known, file = attachment.file] {
            (wanted_.*file).clear();
            workspace_.showError({});
            apply("Detach " + known);
        });
        auto* layout = new QHBoxLayout;
        layout->setSpacing(2);
        layout->addWidget(row.choose, 1);
        layout->addWidget(row.detach);
        return layout;
    }

    bool takesOrder() const { return !wanted_.mesh.empty() && wanted_.coordinates.empty(); }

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
        if (!takesOrder()) {
            wanted_.nodeIndex.clear();
            wanted_.unknownOrder = UnknownOrder::interleaved;
        }
        ProblemSetup setup = workspace_.setup();
        for (const Attachment& attachment : attachments)
            setup.*attachment.file = wanted_.*attachment.file;
        setup.nodeIndex = wanted_.nodeIndex;
        setup.unknownOrder = wanted_.unknownOrder;
        setup.blockSize = wanted_.blockSize;
        workspace_.changeSetup(setup, what);
        showWanted();
    }

    void showWanted() {
        for (const auto& [attachment, choose, detach] : rows_) {
            const std::string& path = wanted_.*attachment->file;
            choose->setText(path.empty() ? QString("Attach %1…").arg(attachment->any)
                                         : QFileInfo(toQt(path)).fileName().replace('&', "&&"));
            detach->setVisible(!path.empty());
        }
        order_->setVisible(takesOrder());
        order_->setCurrentIndex(wanted_.nodeIndex.empty() ? static_cast<int>(wanted_.unknownOrder) : indexItem);
        blockSize_->setCurrentIndex(wanted_.blockSize);
    }

    Workspace& workspace_;
    /// Outlives a refusal, since a mesh whose size does not match may only need coordinates or an index file.
    ProblemSetup wanted_;
    std::vector<Row> rows_;
    QComboBox* order_ = makeChoice("Order of the rows", "How the matrix's rows follow the mesh's nodes");
    QComboBox* blockSize_ = makeChoice(
        "Block size", "How many unknowns in a row belong to a node. Automatic: what the places or the pattern show");
};

} // namespace

QWidget* makeAttachPanel(Workspace& workspace) {
    return new AttachPanel(workspace);
}

} // namespace residua
