name: hgcn-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-22
  - clang-tools=22
  - llvm-openmp
  - ruff=0.16
