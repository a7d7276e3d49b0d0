# The formatter and the linters that .ci/run calls.
name: residua-checks
channels: [conda-forge]
dependencies:
  - clang-tools=22
  - clang-22
  - llvm-openmp
  - shellcheck
  - ruff
  - mypy
