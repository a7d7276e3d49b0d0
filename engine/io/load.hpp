#pragma once

#include "engine/model/input.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

struct LoadOptions {
    /// Settles a file that could be two things; the command implies it.
    std::optional<InputKind> preferred;
    /// A kind, the name of a format or a file within an archive, from --as. It overrides everything else.
    std::string as;
    std::string member = {}; ///< a file within an archive, so that `as` is free to name its format
    /// Of a table, by heading or by number from 1: an edge's ends, or an entry's row, column and value.
    std::vector<std::string> columns = {};
    /// Whether a table starts with a header, and whether its lines such as "#a,b" are comments. Unset: by the rules.
    std::optional<bool> header = {}, comments = {};
    std::string encoding = {}; ///< of text that is not Unicode
    /// Whether the input may include files from outside its own folder.
    bool allowsOutsideFiles = false;
    /// Asks how a table is to be read, by throwing UnclearText, even if the rules settle it.
    bool asksFirst = false;
    /// Leaves cells that each have their own points unjoined, as the matrix of a discontinuous method needs them.
    bool keepsCellsApart = false;

    bool operator==(const LoadOptions&) const = default;
};

/// Whether a value of --as names a file within an archive.
bool namesMember(std::string_view as);

/// Reads a file or builds a built-in problem. Throws InputError, OutOfMemory or Cancelled.
std::shared_ptr<const Input> loadInput(const std::string& source, const LoadOptions& options = {},
                                       TaskControl& control = TaskControl::none());

/// Reads a file of rows of numbers, such as coordinates, as a matrix.
Input loadArray(const std::string& path, TaskControl& control);

/// Reads a file that holds one column or one row of real numbers.
std::vector<double> loadVector(const std::string& path, TaskControl& control = TaskControl::none());

/// The columns of a file, or its only row.
struct Vectors {
    std::vector<std::vector<double>> columns; ///< at least one, and all of one length
    bool isComplex = false;                   ///< each value is then its two parts in turn
    std::vector<std::string> notes = {};      ///< what the reader assumed or left out
};

/// What is known of the matrix that vectors go with.
struct VectorUse {
    std::vector<std::string> labels = {}; ///< values that have these come in their order
    bool isComplex = false;
};

Vectors loadVectors(const std::string& path, const VectorUse& use, TaskControl& control);

} // namespace residua
