# shellcheck shell=bash
# Installs conda-forge environments under the user's cache. Sourced by ./run and the other scripts.

residua_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
residua_cache=${RESIDUA_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/residua}
toolchain=$residua_cache/toolchain

say() { printf 'residua: %s\n' "$*" >&2; }

# Prints the path of a conda tool, downloading micromamba if the machine has none.
conda_tool() {
    local own=$residua_cache/bin/micromamba tool
    for tool in micromamba mamba conda "$own"; do
        command -v "$tool" && return
    done
    local release=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0
    local url=${RESIDUA_MICROMAMBA_URL:-$release/micromamba-linux-64}
    local checksum=${RESIDUA_MICROMAMBA_SHA256:-366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3}
    say "downloading micromamba from $url"
    mkdir -p "$residua_cache/bin"
    if ! curl --fail --location --progress-bar --output "$own.part" "$url"; then
        say "could not download micromamba; put micromamba, mamba or conda on the PATH and try again"
        return 1
    fi
    if [[ $(sha256sum <"$own.part") != "$checksum  -" ]]; then
        rm -f "$own.part"
        say "the download does not have the SHA-256 checksum $checksum, so it was deleted without being run"
        return 1
    fi
    chmod +x "$own.part" && mv "$own.part" "$own" && echo "$own"
}

# ensure_environment NAME FILE: makes $residua_cache/NAME hold the packages that FILE lists.
ensure_environment() {
    local prefix=$residua_cache/$1 file=$residua_root/$2 tool packages verb=create
    cmp --silent "$file" "$prefix/installed.yml" && return
    tool=$(conda_tool) || return
    mapfile -t packages < <(sed -n 's/^  - //p' "$file")
    [[ -d $prefix/conda-meta ]] && verb=install
    say "installing $2 into $prefix"
    MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$residua_cache/mamba} \
        "$tool" "$verb" --yes --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}" >&2 || return
    cp "$file" "$prefix/installed.yml"
}

# install_packages NAME...: Debian packages that some tests need. Only root installs them; others are told how.
install_packages() {
    if [[ $EUID == 0 ]] && command -v apt-get >/dev/null; then
        apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
    else
        say "some tests will be skipped; on Debian or Ubuntu they need: sudo apt-get install $*"
    fi
}

# Prints the compute capabilities of this machine's GPUs as a CMake list; Hopper's if it has none.
gpu_architectures() {
    local found
    found=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
        tr -d . | awk '/^[0-9]+$/ && $1 >= 75' | sort -u | paste -sd ';') || true
    echo "${found:-90}"
}

use_toolchain() {
    ensure_environment toolchain packaging/environment.yml
    export PATH=$toolchain/bin:$PATH
    export CCACHE_DIR=${CCACHE_DIR:-$residua_cache/ccache} CCACHE_BASEDIR=$residua_root
    # ccache needs the first to work with precompiled headers; the second saves running the preprocessor twice.
    export CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1
    export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
}

# configure FOLDER [CMAKE-OPTION]...: the options in $RESIDUA_CMAKE_OPTIONS have the last word.
configure() {
    local folder=$1 compiler=$toolchain/bin/x86_64-conda-linux-gnu chosen
    shift
    read -ra chosen <<<"${RESIDUA_CMAKE_OPTIONS-}"
    cmake -S "$residua_root" -B "$folder" -G Ninja --log-level=WARNING \
        -DCMAKE_PREFIX_PATH="$toolchain" -DCMAKE_LINKER_TYPE=MOLD \
        -DCMAKE_C_COMPILER="$compiler-gcc" -DCMAKE_CXX_COMPILER="$compiler-g++" \
        -DCMAKE_CUDA_COMPILER="$toolchain/bin/nvcc" -DCMAKE_CUDA_HOST_COMPILER="$compiler-g++" \
        -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_CUDA_COMPILER_LAUNCHER=ccache \
        -DRESIDUA_CUDA=ON -DRESIDUA_GPU_ARCHITECTURES="$(gpu_architectures)" "$@" "${chosen[@]}" >&2
}
