#pragma once

#include "engine/model/problem.hpp"

namespace residua {

/// A problem's square matrix in the user's own rows, which is what findings speak of. Of a complex matrix those are the
/// moduli, since its real equivalent has twice the rows, and zeros on the diagonal wherever that is imaginary.
class Subject {
public:
    explicit Subject(const Problem& of);

    const Problem& problem;
    const bool isComplex;

    const Matrix& matrix() const { return isComplex ? moduli_ : *problem.system->matrix; }
    const MatrixFacts& facts() const { return isComplex ? factsOfModuli_ : problem.facts; }

    /// The user's rows that ascending rows of the system belong to.
    std::vector<Index> ownRows(std::vector<Index> ofSystem) const;
    /// Such as "at row 7" or "first at node 12".
    std::string first(const std::vector<Index>& rows) const;
    /// A finding at some of the user's rows.
    Finding at(const std::vector<Index>& rows, const char* code, Severity severity, std::string message,
               std::string remedy) const;

private:
    Matrix moduli_;
    MatrixFacts factsOfModuli_;
};

} // namespace residua
