#pragma once

// The files of a kept solve, one from each rank, joined into whole arrays.

#include "engine/model/input.hpp"
#include "engine/study/recording/record_file.hpp"
#include "kernels/base/task_control.hpp"

#include <deque>

namespace residua::recording {

/// A system with all that was said of its unknowns. A complex one is its real equivalent.
struct KeptArrays {
    Matrix matrix;
    bool isOnlyPreconditioner = false; ///< the operator itself had no entries
    std::vector<double> rhs;
    std::vector<std::vector<double>> nullVectors, modes;
    std::vector<std::string> fieldNames;
    std::vector<double> fields, places; ///< one number, and three, for each unknown; either may be empty
    int blockSize = 0;
    std::shared_ptr<const Mesh> mesh;
};

struct KeptIterate {
    std::int64_t iteration = 0;
    std::vector<double> x, product; ///< the second is A x, if A has no entries
};

/// One rank's records, up to its right-hand side.
struct Part {
    RecordFile file;
    std::vector<Record> records = {};
    std::deque<KeptIterate> iterates = {};
    KeptIterate coming = {};
    std::int64_t ranks = 0, firstRow = 0, rows = 0, unknowns = 0, width = 1;
    bool hasSystem = false;

    /// Null if it has none of that name.
    const Record* find(std::string_view name) const;
};

/// Follows those files while they grow. All its functions throw InputError for damage.
class Parts {
public:
    /// `stem` is their path up to the rank.
    explicit Parts(std::string stem) : stem_(std::move(stem)) {}

    /// Reads what has been added. Returns whether every rank's share of the system is there.
    bool read(TaskControl& control);
    bool hasIterate() const;
    /// Once, after read() has said so.
    KeptArrays takeSystem();
    /// If there is one.
    KeptIterate takeIterate();

private:
    std::vector<double> joined(std::string_view name, std::int64_t each, std::size_t which = 0) const;

    std::string stem_;
    std::deque<Part> parts_;
};

/// From the ranks' lattices, or their points and cells; null if they have none. `places` are those of all unknowns.
std::shared_ptr<const Mesh> joinMesh(const std::deque<Part>& parts, const std::vector<double>& places);

} // namespace residua::recording
