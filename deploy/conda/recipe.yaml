# Packages the wheel, so that pip and conda install the same program. `deploy/conda/build` supplies it.

context:
  wheel: ${{ env.get("ONCOPROP_WHEEL") }}
  # As in oncoprop-0.1.0-py3-none-manylinux_2_17_x86_64.whl.
  file: ${{ wheel | split("/") | last }}
  version: ${{ (file | split("-") | list)[1] }}
  tag: ${{ file | split("manylinux_") | last }}
  glibc: ${{ (tag | split("_") | list)[:2] | join(".") }}
  python_min: "3.11"

package:
  name: oncoprop
  version: ${{ version }}

source:
  path: ../../LICENSE

build:
  script: python -m pip install --no-deps --no-index --no-compile "${{ wheel }}"
  # One package serves every Python, since the program does not link to it.
  python:
    version_independent: true
  # Nor does it link to anything else of conda's.
  dynamic_linking:
    binary_relocation: false

requirements:
  host:
    - python ${{ python_min }}.*
    - pip
  # Those of clients/python/pyproject.toml. The test's `pip check` fails if one is missing.
  run:
    - __glibc >=${{ glibc }}
    - python >=${{ python_min }}
    - blake3 >=1.0
    - googleapis-common-protos >=1.70
    - grpcio >=1.76
    - protobuf >=6.31.1
    - pyarrow >=17
    - tqdm >=4.66
  ignore_run_exports:
    from_package:
      - python

tests:
  - python:
      imports: [oncoprop]
      pip_check: true
  - script:
      - oncoprop atlas show
      - python -c "import oncoprop; assert 'drivers' in oncoprop.Client().recipes()"

about:
  summary: Finds cancer driver genes
  license: MIT
  license_file: LICENSE
