# shellcheck shell=bash
# Sourced by the scripts in tools/: installs what is missing, and builds. Speaks on standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build
build_options=()

note() { echo "$*" >&2; }
have() { command -v "$1" >/dev/null; }

die() {
  note "$*"
  exit 2
}

# The packages at the top of packages.txt, and those of the sections named.
packages() {
  awk -v wanted=" $* " '
    /^\[/ { skip = !index(wanted, " " substr($1, 2, length($1) - 2) " "); next }
    !skip && NF && !/^#/ { print $1 }' "$root/tools/packages.txt"
}

apt_install() {
  local as_root=()
  if ((EUID != 0)); then
    have sudo || return 1
    as_root=(sudo)
  fi
  note "Installing $*"
  "${as_root[@]}" apt-get update -qq >&2 || note "Trying with the package lists as they are."
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

install_packages() {
  local wanted missing
  mapfile -t wanted < <(packages "$@")
  if ! have dpkg-query; then
    [[ -f $build/build.ninja ]] ||
      note "This is not Debian or Ubuntu. If the build fails, install your system's: ${wanted[*]}"
    return
  fi
  mapfile -t missing < <(printf '%s\n' "${wanted[@]}" | grep -vxFf <(
    dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null |
      awk '$1 == "installed" { print $2 }'
  ))
  ((${#missing[@]} == 0)) || apt_install "${missing[@]}" ||
    die "Could not install packages. As root, run: apt-get install ${missing[*]}"
}

# The same places, and the same oldest version, as grader/toolchain/toolkit.cpp.
find_nvcc() {
  local nvcc
  for nvcc in "${CUDA_HOME:-/nowhere}/bin/nvcc" "${CUDA_PATH:-/nowhere}/bin/nvcc" \
    "$(command -v nvcc)" {"$root/.cuda",/usr/local/cuda,/opt/cuda,/usr/local/cuda-*}/bin/nvcc; do
    [[ -x $nvcc && $("$nvcc" --list-gpu-arch 2>/dev/null) == *compute_90* ]] && echo "$nvcc" && return
  done
  return 1
}

have_toolkit() { find_nvcc >/dev/null; }

install_toolkit() {
  have_toolkit && return
  local conda
  for conda in micromamba mamba conda; do
    have "$conda" || continue
    note "Installing the CUDA Toolkit from conda-forge into $root/.cuda"
    "$conda" create -y -p "$root/.cuda" --override-channels -c conda-forge \
      "cuda-version=${CUDA_RELEASE:-13.0}" cuda-nvcc-impl cuda-nvrtc libcublas-dev libcurand-dev >&2 &&
      have_toolkit && return
  done
  have apt-get && apt_install nvidia-cuda-toolkit && have_toolkit && return
  die "The CUDA Toolkit (11.8 or later; 12.0 for host code) is needed, though no GPU or driver is.
Install micromamba and run this again, or install NVIDIA's toolkit and set CUDA_HOME to the folder that holds bin/nvcc."
}

configure() {
  [[ -f $build/build.ninja ]] && return
  # Meson uses ccache by itself where there is one.
  if have ld.lld; then export CXX_LD=${CXX_LD:-lld}; fi
  local log
  log=$(meson setup "$build" "$root" "${build_options[@]}" 2>&1) || die "$log"
}

# Silent when there is nothing to do.
build_targets() {
  configure
  [[ $(ninja -C "$build" -n "$@" 2>&1) == *"no work to do"* ]] && return
  note "Building; the first time takes a few minutes."
  local options=(-j "$(nproc)")
  [[ -t 2 ]] || options+=(--quiet)
  ninja -C "$build" "${options[@]}" "$@" >&2 || die "The build failed."
}

# use_sanitized_build FOLDER [FLAG]: from here on, builds there with Clang and the sanitizers.
use_sanitized_build() {
  set_up sanitize
  export CXX=clang++
  build=$root/build/$1
  build_options=(-Dwerror=true "-Db_sanitize=address,undefined" -Db_lundef=false -Doptimization=0
    "-Dcpp_args=${2:-} -fno-sanitize-recover=all -gline-tables-only -D_GLIBCXX_ASSERTIONS")
}

# set_up [SECTION...]
set_up() {
  [[ $(uname) == Linux ]] || die "The grader runs on Linux. See README.md for Windows and macOS."
  install_packages "$@"
  install_toolkit
}
