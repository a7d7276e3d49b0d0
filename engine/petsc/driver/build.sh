#!/bin/sh
# build.sh PROGRAM: builds the driver against the PETSc of PETSC_DIR and PETSC_ARCH, or else the one that pkg-config
# knows. PROGRAM.launcher gets the mpiexec of that PETSc's MPI, and PROGRAM.about what the driver says of it.
set -eu
root=$(dirname "$0")/../../..
if [ -n "${PETSC_DIR-}" ]; then
    prefix=$PETSC_DIR/${PETSC_ARCH-}
    export PATH="$prefix/bin:$PATH" PKG_CONFIG_PATH="$prefix/lib/pkgconfig:${PKG_CONFIG_PATH-}"
fi
pkg-config --print-errors --exists 'PETSc >= 3.18'
variable() { pkg-config --variable="$1" PETSc; }

# pkg-config quotes its flags for a shell.
program=$1
eval "set -- $(pkg-config --cflags --libs PETSc)"
$(variable ccompiler) -O2 -D_GNU_SOURCE -I"$root" "$root"/engine/petsc/driver/*.c -o "$program" "$@" \
    -Wl,-rpath,"$(variable libdir)" -lm
variable mpiexec >"$program.launcher"
"$program" >"$program.about"
