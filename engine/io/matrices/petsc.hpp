#pragma once

#include "engine/io/source.hpp"

/// PETSc saves a matrix of a symmetric type (SBAIJ) as its upper triangle, with no mark to tell it from a triangular
/// matrix. readPetsc() asks which it is, and these are the two answers.
namespace residua {

/// The upper triangle implies the lower one.
Input readPetscSymmetric(const Source& source);
/// The matrix has just the entries that the file lists.
Input readPetscGeneral(const Source& source);

} // namespace residua
