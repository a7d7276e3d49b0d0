# Packs the programs that packaging/build has compiled. That script also gives each library below the version that it
# has in the toolchain, from which the libraries' own run exports make the package's requirements.
package:
  name: residua
  version: ${{ env.get("RESIDUA_VERSION") }}

source:
  path: ${{ env.get("RESIDUA_STAGE") }}
  use_gitignore: false

build:
  script:
    - mv lib/residua/python/residua "$SP_DIR"
    - cp -a bin include lib share "$PREFIX"
    - ln -sf ffmpeg "$PREFIX/bin/residua-ffmpeg"
  python:
    version_independent: true # it calls its library through ctypes
  dynamic_linking:
    overlinking_behavior: error
    missing_dso_allowlist: [libc.so.6, libm.so.6, ld-linux-x86-64.so.2]

requirements:
  host:
    - ffmpeg
    - fmt
    - highs
    - icu
    - libarchive
    - libcholmod
    - libgcc
    - libgomp
    - libnetcdf
    - hdf5
    - libstdcxx
    - libsuitesparseconfig
    - libumfpack
    - muparser
    - pugixml
    - python 3.12.*
    - qt6-charts
    - qt6-main
    - vtk-base
    - zlib-ng
  ignore_run_exports:
    from_package: [python]
  run:
    - __glibc >=2.34
    - ffmpeg * gpl*
    - fonts-conda-forge
    - libblas * *openblas
    - libgcc >=14
    - libgomp >=14
    - libstdcxx >=14
    - numpy
    - python >=3.10
    - scipy
    - ${{ pin_compatible('qt6-main', upper_bound='x.x.x') }} # the window calls Qt's private interface

about:
  summary: Shows what iterative solvers and graph algorithms do
  license: GPL-3.0-or-later
  license_file: share/licenses/residua/
