#pragma once

#include "engine/run/run.hpp"
#include "kernels/solvers/methods.hpp"

#include <QWidget>

#include <functional>

class QCheckBox;
class QFormLayout;
class QLineEdit;

namespace residua {

/// The number in a field, with a point or a comma; unset if it is blank. Throws InputError, naming the field.
std::optional<double> numberIn(const QLineEdit& field);
/// The same for a whole number from 0 to `most`.
std::optional<std::int64_t> countIn(const QLineEdit& field, double most);

/// The settings of one method: those that its row in the table of methods lists.
class MethodEditor : public QWidget {
    Q_OBJECT

public:
    /// Starts from the method and the settings of a request.
    explicit MethodEditor(const RunRequest& initial);

    const Method& method() const { return method_; }
    /// Such as "CG+AMG (scaled)" or "SOR ω 1.8".
    QString title() const;
    /// `common` with this method and its settings. Throws InputError for a field that holds no number.
    RunRequest request(RunRequest common) const;

signals:
    void edited();

private:
    using Reader = std::function<void(RunRequest&)>;

    void addPreconditioner();
    void addOmega(std::optional<double> omega);
    bool takesOmega() const;
    void addNumbers(const SolveSettings& initial);
    void addKernels(const std::vector<std::string>& initial);
    void addTreatments(const Treatments& initial);
    /// The field stays blank if the initial value is zero.
    QLineEdit* addNumber(const QString& caption, double initial, const QString& blank, const QString& tip);
    void addChoice(const QString& caption, int initial, const QStringList& items, const QString& tip,
                   const std::function<void(RunRequest&, int)>& apply);
    QCheckBox* addSwitch(const QString& text, bool initial, const QString& tip, const Reader& applyIfOn);

    Method method_;
    QFormLayout* form_;
    QLineEdit* omega_ = nullptr;
    std::vector<Reader> readers_;
};

} // namespace residua
