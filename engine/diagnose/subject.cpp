#include "engine/diagnose/subject.hpp"

#include "engine/diagnose/findings.hpp"
#include "engine/diagnose/matrix_facts.hpp"
#include "kernels/sparse/real_equivalent.hpp"

#include <algorithm>

namespace residua {

Subject::Subject(const Problem& of) : problem(of), isComplex(of.system->matrix->isComplex) {
    if (isComplex) {
        moduli_ = moduliOf(*of.system->matrix);
        factsOfModuli_ = examineMatrix(moduli_);
    }
}

std::vector<Index> Subject::ownRows(std::vector<Index> ofSystem) const {
    for (Index& row : ofSystem)
        row /= isComplex ? 2 : 1;
    ofSystem.erase(std::ranges::unique(ofSystem).begin(), ofSystem.end());
    return ofSystem;
}

std::string Subject::first(const std::vector<Index>& rows) const {
    return (rows.size() > 1 ? "first at " : "at ") + placeOf(problem, rows.front());
}

Finding Subject::at(const std::vector<Index>& rows, const char* code, Severity severity, std::string message,
                    std::string remedy) const {
    Finding finding{code, severity, std::move(message), std::move(remedy), {}};
    if (!isComplex) {
        finding.rows = rows;
        return finding;
    }
    for (const Index row : rows) {
        finding.where.push_back(row + 1);
        finding.rows.insert(finding.rows.end(), {2 * row, 2 * row + 1});
    }
    return finding;
}

} // namespace residua
