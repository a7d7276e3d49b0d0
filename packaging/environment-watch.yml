# What the tests of `residua watch`, of `--backend petsc` and of the Python package run on.
name: residua-watch
channels: [conda-forge]
dependencies:
  - petsc=*=real*
  - petsc4py
  - openmpi
  - fenics-dolfinx
  - scipy
  - scikit-fem
  - networkx
