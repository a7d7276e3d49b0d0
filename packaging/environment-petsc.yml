# What the benchmark of hard systems needs: PETSc with hypre, MUMPS and SuiteSparse, and the generators' libraries.
name: residua-petsc
channels: [conda-forge]
dependencies:
  - petsc=*=real*
  - petsc4py
  - scipy
  - scikit-fem
