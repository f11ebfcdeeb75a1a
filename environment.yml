# Compiled parts come from conda-forge; pyproject.toml lists the rest.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - tesseract>=5.3
  - pytorch-cpu>=2.6
  - numba>=0.64
  - numpy>=2.4.5
  - pip
  - pip:
      - --editable .[actr,dev]
