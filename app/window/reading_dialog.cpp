#include "app/window/open_dialogs.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "engine/io/tables/preview.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QFileInfo>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTableWidget>

#include <algorithm>
#include <array>

namespace residua {
namespace {

constexpr std::size_t mostRoles = 3;

struct Kind {
    const char *as, *title;
    std::vector<const char*> roles; ///< of the columns to pick; none if all are read
};

const std::vector<Kind>& kinds() {
    static const std::vector<Kind> all{
        {"edges", "A graph: each row is an edge", {"From", "To"}},
        {"adjacency-list", "A graph: each row is a vertex and its successors", {}},
        {"adjacency-matrix", "A graph: the table is its adjacency matrix", {}},
        {"triplets", "A sparse matrix: each row is an entry", {"Row", "Column", "Value"}},
        {"dense", "A dense matrix: each row is one of its rows", {}},
    };
    return all;
}

constexpr std::pair<const char*, const char*> encodings[] = {
    {"Unicode (UTF-8)", ""},
    {"Western (windows-1252)", "windows-1252"},
    {"Western (macintosh)", "macintosh"},
    {"Central European (windows-1250)", "windows-1250"},
    {"Central European (latin2)", "latin2"},
    {"Cyrillic (windows-1251)", "windows-1251"},
    {"Greek (windows-1253)", "windows-1253"},
    {"Turkish (windows-1254)", "windows-1254"},
    {"Hebrew (windows-1255)", "windows-1255"},
    {"Arabic (windows-1256)", "windows-1256"},
    {"Baltic (windows-1257)", "windows-1257"},
    {"Chinese (gb18030)", "gb18030"},
    {"Chinese (big5)", "big5"},
    {"Japanese (shift_jis)", "shift_jis"},
    {"Korean (euc-kr)", "euc-kr"},
};

QString asSentence(const std::string& cause) {
    const QString text = toQt(cause);
    return text.left(1).toUpper() + text.mid(1) + ".";
}

/// The choices, above a preview that follows them.
class ReadingForm final : public QWidget {
public:
    ReadingForm(const UnclearText& unclear, LoadOptions options)
        : start_(unclear.start), isTable_(unclear.isTable), options_(std::move(options)) {
        options_.asksFirst = false;
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(10);
        column->addLayout(form_);
        column->addWidget(grid_, 1);
        column->addWidget(remark_);
        const std::string as = unclear.question.as.empty() ? options_.as : unclear.question.as;
        addChoices(as);
        setUpGrid();
        split();
        if (const int likely = kind_->findData(toQt(preview_.as)); kind_->findData(toQt(as)) < 0 && likely >= 0)
            kind_->setCurrentIndex(likely);
    }

    /// What is shown, which leaves nothing to the rules.
    LoadOptions options() const {
        LoadOptions options = options_;
        if (!isTable_)
            return options;
        options.header = header_->isChecked();
        if (form_->isRowVisible(comments_))
            options.comments = comments_->isChecked();
        options.columns.clear();
        for (const int column : picked())
            options.columns.push_back(std::to_string(preview_.firstNumber + column));
        return options;
    }

    /// It is enabled while the choices could be read by.
    void setOpenButton(QPushButton* button) {
        open_ = button;
        markColumns();
    }

private:
    const Kind& kind() const { return kinds()[kind_->currentIndex()]; }

    void addChoices(const std::string& as) {
        for (const Kind& each : kinds())
            kind_->addItem(each.title, each.as);
        kind_->setCurrentIndex(std::max(0, kind_->findData(toQt(as))));
        for (const auto& [title, name] : encodings)
            encoding_->addItem(title, name);
        if (const QString given = toQt(options_.encoding); encoding_->findData(given) < 0)
            encoding_->addItem(given, given);
        encoding_->setCurrentIndex(encoding_->findData(toQt(options_.encoding)));

        auto* row = new QHBoxLayout(columns_);
        row->setContentsMargins({});
        for (std::size_t role = 0; role < mostRoles; ++role) {
            row->addWidget(roleNames_[role] = makeLabel({}, "muted"));
            roleNames_[role]->setWordWrap(false);
            roleNames_[role]->setMinimumWidth(0);
            row->addWidget(pickers_[role] = makeChoice({}, {}), 1);
            connect(pickers_[role], &QComboBox::currentIndexChanged, this, [this] { markColumns(); });
        }
        addRow(form_, "Read as", kind_, "What the rows of the table are");
        addRow(form_, "Columns", columns_, "The columns that are read; a click on a column picks it too");
        addRow(form_, "Encoding", encoding_, "How the file spells letters with accents, and those of other scripts");
        describe(header_, "Header", "Whether the first line holds headings, and no data");
        describe(comments_, "Comments", "Whether a line such as #a,b is a comment, and no row");
        form_->addRow(QString(), header_);
        form_->addRow(QString(), comments_);
        form_->setRowVisible(kind_, isTable_);
        form_->setRowVisible(header_, isTable_);
        form_->setRowVisible(comments_, options_.comments.has_value());
        comments_->setChecked(options_.comments != false);

        for (const QComboBox* choice : {kind_, encoding_})
            connect(choice, &QComboBox::currentIndexChanged, this, [this] { split(); });
        connect(header_, &QCheckBox::clicked, this, [this](bool isOn) {
            options_.header = isOn;
            split();
        });
        connect(comments_, &QCheckBox::clicked, this, [this](bool isOn) {
            options_.comments = isOn;
            split();
        });
    }

    void setUpGrid() {
        describe(grid_, "Preview", "The first rows of the file");
        grid_->setMinimumSize(620, 270);
        grid_->setEditTriggers(QAbstractItemView::NoEditTriggers);
        grid_->setSelectionMode(QAbstractItemView::NoSelection);
        grid_->setTabKeyNavigation(false);
        grid_->setWordWrap(false);
        grid_->setShowGrid(false);
        grid_->setStyleSheet(QString("QTableWidget { border: 1px solid %1; }").arg(theme().border.name()));
        grid_->verticalHeader()->hide();
        grid_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
        QHeaderView* headings = grid_->horizontalHeader();
        headings->setVisible(isTable_);
        headings->setStretchLastSection(!isTable_);
        headings->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
        headings->setMinimumSectionSize(72);
        connect(headings, &QHeaderView::sectionClicked, this, &ReadingForm::pick);
        connect(grid_, &QTableWidget::cellClicked, this, [this](int, int column) { pick(column); });
    }

    /// Splits the text anew.
    void split() {
        options_.encoding = encoding_->currentData().toString().toStdString();
        if (isTable_)
            options_.as = kind().as;
        fault_.clear();
        preview_ = {};
        try {
            preview_ = isTable_ ? previewTable(start_, options_) : previewLines(start_, options_.encoding);
        } catch (const UnclearText& unclear) {
            fault_ = asSentence(unclear.question.cause);
        } catch (const InputError& error) {
            fault_ = QString::fromUtf8(error.what());
        }
        header_->setChecked(options_.header.value_or(!preview_.headings.empty()));
        if (preview_.hasDoubtfulComments)
            form_->setRowVisible(comments_, true);
        showRows();
        offerColumns();
        markColumns();
    }

    void showRows() {
        grid_->clear();
        grid_->setColumnCount(static_cast<int>(preview_.columns));
        grid_->setRowCount(static_cast<int>(preview_.rows.size()));
        for (int row = 0; row < grid_->rowCount(); ++row) {
            const std::vector<std::string>& fields = preview_.rows[row];
            for (int column = 0; column < grid_->columnCount(); ++column)
                grid_->setItem(row, column,
                               new QTableWidgetItem(column < std::ssize(fields) ? toQt(fields[column]) : ""));
        }
    }

    QString nameOf(int column) const {
        const bool hasHeading = column < std::ssize(preview_.headings) && !preview_.headings[column].empty();
        return hasHeading ? toQt(preview_.headings[column])
                          : "Column " + QString::number(preview_.firstNumber + column);
    }

    /// What has been picked stays while the roles do.
    void offerColumns() {
        const std::size_t roles = isTable_ ? kind().roles.size() : 0;
        const bool keepsPicks = roles == std::exchange(roles_, roles);
        form_->setRowVisible(columns_, roles > 0);
        for (std::size_t role = 0; role < mostRoles; ++role) {
            QComboBox* picker = pickers_[role];
            picker->setVisible(role < roles);
            roleNames_[role]->setVisible(role < roles);
            if (role >= roles)
                continue;
            const QSignalBlocker quiet(picker);
            const int before = keepsPicks ? picker->currentIndex() : -1;
            const auto likely = static_cast<int>(role < preview_.likely.size() ? preview_.likely[role] : role);
            roleNames_[role]->setText(kind().roles[role]);
            describe(picker, kind().roles[role], "Which column it is");
            picker->clear();
            for (int column = 0; column < grid_->columnCount(); ++column)
                picker->addItem(nameOf(column));
            picker->setCurrentIndex(before >= 0 ? before : likely);
        }
        nextRole_ = 0;
    }

    std::vector<int> picked() const {
        std::vector<int> columns(roles_);
        for (std::size_t role = 0; role < roles_; ++role)
            columns[role] = pickers_[role]->currentIndex();
        return columns;
    }

    /// Clicks give the roles in turn.
    void pick(int column) {
        if (roles_ > 0)
            pickers_[std::exchange(nextRole_, (nextRole_ + 1) % roles_)]->setCurrentIndex(column);
    }

    void markColumns() {
        const std::vector<int> columns = picked();
        for (int column = 0; column < grid_->columnCount(); ++column) {
            const auto role = static_cast<std::size_t>(std::ranges::find(columns, column) - columns.begin());
            const bool isRead = columns.empty() || role < columns.size();
            const QString use = columns.empty() ? "" : QString(isRead ? kind().roles[role] : "Not used") + "\n";
            grid_->setHorizontalHeaderItem(column, new QTableWidgetItem(use + nameOf(column)));
            grid_->horizontalHeaderItem(column)->setFont(themeFont(13, isRead ? QFont::DemiBold : QFont::Normal));
            for (int row = 0; row < grid_->rowCount(); ++row)
                grid_->item(row, column)->setForeground(isRead ? theme().text : theme().faint);
        }
        grid_->resizeColumnsToContents();

        const auto isOwn = [&](int column) { return column >= 0 && std::ranges::count(columns, column) == 1; };
        const QString fault =
            fault_.isEmpty() && !std::ranges::all_of(columns, isOwn) ? "Pick a different column for each." : fault_;
        const QString titles = preview_.titles.empty() ? "" : "Skipped as a title: " + toQt(preview_.titles.front());
        remark_->setText(fault.isEmpty() ? titles : fault);
        if (open_ != nullptr)
            open_->setEnabled(fault.isEmpty());
    }

    std::string start_;
    bool isTable_;
    LoadOptions options_;
    TablePreview preview_;
    QString fault_; ///< why there is no preview
    std::size_t roles_ = 0, nextRole_ = 0;

    QFormLayout* form_ = makeForm();
    QComboBox *kind_ = makeChoice({}, {}), *encoding_ = makeChoice({}, {});
    QWidget* columns_ = new QWidget;
    std::array<QLabel*, mostRoles> roleNames_{};
    std::array<QComboBox*, mostRoles> pickers_{};
    QCheckBox* header_ = new QCheckBox("The first line is a header");
    QCheckBox* comments_ = new QCheckBox("Lines that start with # or % are comments");
    QTableWidget* grid_ = new QTableWidget;
    QLabel* remark_ = makeLabel({}, "muted");
    QPushButton* open_ = nullptr;
};

} // namespace

void askForReading(QWidget* window, const std::string& source, const UnclearText& unclear, const LoadOptions& options,
                   const TakeOptions& open) {
    auto* form = new ReadingForm(unclear, options);
    const std::string& cause = unclear.question.cause;
    const QString reason = cause.empty()      ? "Check the preview, and change what is not as you meant it."
                           : unclear.line > 0 ? QString("Line %1: %2.").arg(unclear.line).arg(toQt(cause))
                                              : asSentence(cause);
    const QString question = "How is " + QFileInfo(toQt(source)).fileName() + " to be read?";
    const QDialog* dialog = askToOpen(window, "Open", {makeLabel(question, "title"), makeLabel(reason, "muted"), form});
    form->setOpenButton(dialog->findChild<QPushButton*>("open"));
    QObject::connect(dialog, &QDialog::accepted, window, [open, form] { open(form->options()); });
}

} // namespace residua
