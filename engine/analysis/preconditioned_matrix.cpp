#include "engine/analysis/preconditioned_matrix.hpp"

#include "kernels/base/vectors.hpp"
#include "kernels/solvers/setup.hpp"

#include <cmath>

namespace residua {
namespace {

/// A matrix and its preconditioner on an executor.
class Placed {
public:
    Placed(Executor& exec, const Matrix& host, const LinearSystem& system, bool symmetric,
           const Preconditioning& preconditioning, TaskControl& control)
        : matrix_(exec, host, Packing::best), progress_(Buffer<Progress>::zeros(exec, 1)) {
        product = matrix_.product<double>();
        if (const std::optional<SolverSpec> spec = preconditioning.spec()) {
            SolveRecord record;
            preconditioner = makeOperator<double>(
                {*spec, matrix_, system, symmetric, exec, SolveSettings(), progress_.data(), record, control});
        }
        matrix_.endSetup();
    }

private:
    DeviceMatrix matrix_;
    Buffer<Progress> progress_;

public:
    std::shared_ptr<const Operator<double>> product;
    std::unique_ptr<LinearOperator<double>> preconditioner; ///< null for none
};

double unitOf(const Matrix& matrix, std::span<const double> diagonal) {
    constexpr int ordinaryExponent = 60;
    double largest = 0;
    for (const double value : matrix.values)
        largest = std::max(largest, std::abs(value));
    const int exponent = largest > 0 ? std::ilogb(largest) : 0;
    return std::ldexp(std::ranges::max(diagonal) < 0 ? -1.0 : 1.0,
                      std::abs(exponent) > ordinaryExponent ? exponent : 0);
}

Matrix transposeOf(const Matrix& matrix) {
    std::vector<Matrix::Entry> entries;
    entries.reserve(matrix.values.size());
    for (Index row = 0; row < matrix.rows; ++row)
        matrix.forEachInRow(row, [&](Index column, double value) { entries.push_back({column, row, value}); });
    return Matrix::fromEntries(matrix.cols, matrix.rows, entries);
}

std::vector<double> seededVector(Index size, std::uint64_t seed) {
    std::vector<double> values(size);
    for (Index i = 0; i < size; ++i)
        values[i] = hashToUnit(seed << 32 | i) - 0.5;
    return values;
}

/// Whether u·(first v) = (second u)·v for two seeded vectors.
bool areTransposes(const LinearMap& first, const LinearMap& second, Index size) {
    const std::vector<double> u = seededVector(size, 1), v = seededVector(size, 2);
    std::vector<double> ofU(size), ofV(size);
    first(v.data(), ofV.data());
    second(u.data(), ofU.data());
    const double one = dotOf(u, ofV);
    const double other = dotOf(v, ofU);
    return std::abs(one - other) <= 1e-6 * std::abs(one);
}

} // namespace

struct PreconditionedMatrix::Parts {
    const LinearSystem& system;
    bool symmetric;
    Preconditioning preconditioning;
    TaskControl& control;

    std::vector<double> diagonal = {};
    double unit = 1;
    std::optional<Matrix> scaled = {}, transposed = {};
    Executor exec{Device::cpu()};
    std::optional<Placed> placed = {}, placedTransposed = {};
};

PreconditionedMatrix::PreconditionedMatrix(const LinearSystem& system, bool symmetric,
                                           const Preconditioning& preconditioning, TaskControl& control)
    : parts_(new Parts{system, symmetric, preconditioning, control}) {
    Parts& parts = *parts_;
    for (Index row = 0; row < system.matrix->rows; ++row)
        parts.diagonal.push_back(system.matrix->at(row, row));
    if (!preconditioning.name.empty() && std::ranges::count(parts.diagonal, 0.0) > 0)
        throw Unsuitable(Reason::zeroOnDiagonal);
    parts.unit = unitOf(*system.matrix, parts.diagonal);
    if (parts.unit != 1)
        for (std::vector<double>* values : {&parts.scaled.emplace(*system.matrix).values, &parts.diagonal})
            for (double& value : *values)
                value /= parts.unit;
    parts.placed.emplace(parts.exec, matrix(), system, symmetric, preconditioning, control);
}

PreconditionedMatrix::~PreconditionedMatrix() = default;

double PreconditionedMatrix::unit() const {
    return parts_->placed->preconditioner ? 1 : parts_->unit;
}

const Matrix& PreconditionedMatrix::matrix() const {
    return parts_->scaled ? *parts_->scaled : *parts_->system.matrix;
}

Executor& PreconditionedMatrix::executor() const {
    return parts_->exec;
}

LinearMap PreconditionedMatrix::a() const {
    return [this, product = productWith(*parts_->placed->product)](const double* x, double* y) {
        parts_->control.awaitTurn(1);
        product(x, y);
    };
}

LinearMap PreconditionedMatrix::aTransposed() const {
    if (parts_->symmetric)
        return a();
    return [this, &host = matrix()](const double* x, double* y) {
        parts_->control.awaitTurn(1);
        std::fill_n(y, host.cols, 0.0);
        for (Index row = 0; row < host.rows; ++row)
            host.forEachInRow(row, [=](Index column, double value) { y[column] += value * x[row]; });
    };
}

LinearMap PreconditionedMatrix::inverseM() const {
    if (LinearOperator<double>* preconditioner = parts_->placed->preconditioner.get())
        return std::bind_front(&LinearOperator<double>::apply, preconditioner);
    return [size = matrix().rows](const double* x, double* y) { std::copy_n(x, size, y); };
}

LinearMap PreconditionedMatrix::inverseMTransposed() {
    Parts& parts = *parts_;
    if (parts.symmetric || m())
        return inverseM();
    if (!parts.placedTransposed)
        parts.placedTransposed.emplace(parts.exec, parts.transposed.emplace(transposeOf(matrix())), parts.system, false,
                                       parts.preconditioning, parts.control);
    const LinearMap candidate =
        std::bind_front(&LinearOperator<double>::apply, parts.placedTransposed->preconditioner.get());
    return areTransposes(inverseM(), candidate, matrix().rows) ? candidate : nullptr;
}

LinearMap PreconditionedMatrix::m() const {
    const LinearOperator<double>* preconditioner = parts_->placed->preconditioner.get();
    if (preconditioner == nullptr)
        return inverseM();
    if (preconditioner->inverseDiagonal() == nullptr)
        return nullptr;
    return [&diagonal = parts_->diagonal](const double* x, double* y) {
        std::transform(diagonal.begin(), diagonal.end(), x, y, std::multiplies());
    };
}

std::vector<double> PreconditionedMatrix::start() const {
    std::vector<double> values = seededVector(matrix().rows, 0);
    if (parts_->placed->preconditioner && parts_->symmetric)
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] *= std::sqrt(std::abs(parts_->diagonal[i]));
    return values;
}

} // namespace residua
