name: hgcn
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Building
  - ccache=4
  - cmake=4
  - gxx=15
  - ninja=1
  - pkg-config
  # The library and the command
  - cli11=2
  - fmt=12
  - indicators=2.3
  - libhwy=1
  - libiconv=1
  - libzip=1
  - nlohmann_json=3
  - pugixml=1
  - pytorch 2.14.1.* cpu*
  - xxhash=0.8
  - yaml-cpp=0.8
  - zlib=1
  # The Python package
  - numpy=2
  - pandas=3
  - pip
  - pooch=1
  - pybind11=3
  - python=3.13
  - scikit-build-core=1
  - scipy=1
  - tqdm=4
  # Tests and notebooks
  - distributed
  - gtest=1
  - ipykernel
  - matplotlib-base=3
  - nbclient
  - openpyxl=3
  - pytest=9
  - safetensors
  - scikit-learn=1
