name: hgcn-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-22
  - clang-tools=22
  - llvm-openmp
  - mypy=2
  - python=3.13
  - ruff=0.16
