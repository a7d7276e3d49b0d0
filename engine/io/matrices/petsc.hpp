#pragma once

#include "engine/io/source.hpp"

/// PETSc saves a matrix of a symmetric type (SBAIJ) as its upper triangle, with no mark to tell it from a triangular
/// matrix, and complex values in single precision take the room of real doubles. Its .info file records neither.
/// readPetsc() asks where it is in doubt, and these are the answers.
namespace residua {

/// The upper triangle implies the lower one. Values in doubt are real.
Input readPetscSymmetric(const Source& source);
/// The matrix has just the entries that the file lists. Values in doubt are real.
Input readPetscGeneral(const Source& source);
/// The values are complex: just those listed, or an upper triangle with its mirror image or with the conjugate of that.
Input readPetscComplex(const Source& source);
Input readPetscComplexSymmetric(const Source& source);
Input readPetscHermitian(const Source& source);

/// For a vector that goes with a complex matrix, and so is likely to come from a complex build.
Input readPetscBesideComplex(const Source& source);

} // namespace residua
