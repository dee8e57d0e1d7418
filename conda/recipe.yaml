# For rattler-build. scripts/conda runs it, with --experimental for load_from_file().
context:
  header: ${{ load_from_file("../utilities/include/weft/version.h") }}
  major: ${{ (header | split("WEFT_VERSION_MAJOR "))[1] | split | first }}
  minor: ${{ (header | split("WEFT_VERSION_MINOR "))[1] | split | first }}
  patch: ${{ (header | split("WEFT_VERSION_PATCH "))[1] | split | first }}
  version: ${{ major }}.${{ minor }}.${{ patch }}
  cuda: ${{ cuda_compiler_version != "None" }}
  number: ${{ 100 if cuda else 0 }} # solvers prefer the higher, and that also runs with no GPU

package:
  name: weft-hep
  version: ${{ version }}

source:
  path: ..

build:
  number: ${{ number }}
  string: ${{ "cuda" if cuda else "cpu" }}_h${{ hash }}_${{ number }}
  script:
    file: build.sh
    env:
      WEFT_CUDA: ${{ "ON" if cuda else "OFF" }}
      WEFT_CUDAARCHS: ${{ env.get("CUDAARCHS", default="") }}
  python:
    version_independent: true # the extension keeps to the stable ABI
    entry_points:
      - weft = weft.__main__:main

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ stdlib("c") }}
    - if: cuda
      then:
        - ${{ compiler("cxx") }}
        - ${{ compiler("cuda") }}
        - cuda-nvtx-dev # only its headers
    - cmake >=3.22
    - ninja
    - pkg-config
  host:
    - dlpack
    - hdf5 ${{ hdf5 }}.* nompi_*
    - isa-l
    - jansson
    - yaml
    - zstd
    - python 3.11.*
    - python-abi3 3.11.*
    - pip
    - scikit-build-core >=0.11
  run: # as in pyproject.toml; the test's `pip check` notices one that is missing
    - python >=3.11
    - awkward >=2.6
    - nanoarrow >=0.7
    - numpy >=2.1
  run_constraints:
    - boost-histogram >=1.6 # hist allows 1.5, which cannot take Weft's histograms
    - hist >=2.9
    - pyarrow >=16
    - uproot >=5.7

tests:
  - python:
      imports: [weft]
      pip_check: true
  - script:
      content: pytest -q -p no:cacheprovider tests/conda
      env:
        WEFT_TEST_VERSION: ${{ version }}
        WEFT_TEST_CUDA: ${{ "ON" if cuda else "OFF" }}
    files:
      source: [tests/conda/, examples/embed/, examples/hot_pixels/, examples/python/make_root_file.py]
    requirements:
      run:
        - ${{ compiler("c") }}
        - ${{ stdlib("c") }}
        - if: cuda
          then:
            - ${{ compiler("cxx") }}
            - ${{ compiler("cuda") }}
        - cmake
        - ninja
        - pkg-config
        - h5py
        - pyarrow
        - pytest
        - uproot

about:
  summary: Chains of modules over detector events
  description: The command, the C libraries and the Python package of Weft.
