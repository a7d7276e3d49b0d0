#pragma once

#include "app/views/common/solver_fields.hpp"
#include "engine/run/run.hpp"

#include <QWidget>

namespace residua {

/// Edits one request: its solver's tree, and the settings of the run that suit that solver.
class MethodEditor : public QWidget {
    Q_OBJECT

public:
    /// Starts from the solver and the settings of a request.
    explicit MethodEditor(const RunRequest& initial);

    /// The chosen types, whatever the fields hold.
    SolverSpec outline() const { return solver_.outline(); }
    /// Such as "CG+AMG (scaled)" or "SOR ω 1.8".
    QString title() const;
    /// `common` with this solver and its settings. Throws InputError for a field that holds no number.
    RunRequest request(RunRequest common) const;

signals:
    void edited();

private:
    using Reader = std::function<void(RunRequest&)>;

    void addGpuMemory(std::optional<std::size_t> initial);
    void addPrecision(Precision initial);
    void addTreatments(const Treatments& initial);
    void addSwitch(const QString& text, bool initial, const QString& tip, const Reader& applyIfOn);

    QFormLayout* form_;
    SolverFields solver_;
    std::vector<Reader> readers_;
};

} // namespace residua
