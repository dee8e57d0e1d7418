# Stands in for conda-forge's nanoarrow behind a mirror that lacks it. scripts/conda fetches the wheel.
package:
  name: nanoarrow
  version: ${{ env.get("NANOARROW_VERSION") }}

source:
  path: ${{ env.get("NANOARROW_WHEELS") }}
  use_gitignore: false

build:
  script: $PYTHON -m pip install --no-deps ./*.whl

requirements:
  host:
    - python ${{ env.get("NANOARROW_PYTHON") }}.*
    - pip
  run:
    - python

about:
  license: Apache-2.0
