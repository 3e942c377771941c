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

# shellcheck source=tools/lib/packages.sh
source "$root/tools/lib/packages.sh"

require_linux() {
  [[ $(uname) == Linux ]] || die "The grader runs on Linux. See README.md for Windows and macOS."
}

# Until this shell ends. Some network file systems have no locks.
lock_build() {
  exec 9>"$build/lock"
  flock 9 2>/dev/null || true
}

# use_conda_build SECTION...: from here on, builds with conda-forge's compiler and libraries.
use_conda_build() {
  local specs
  mapfile -t specs < <(package_lines "$@" | column_of 2)
  conda_install "${specs[@]}" || die "Could not install the compiler and libraries from conda-forge."
  if ! grep -qsxF "$conda_prefix" "$build/uses-conda"; then
    rm -rf "$build/build.ninja" "$build/meson-private"
    mkdir -p "$build"
    echo "$conda_prefix" >"$build/uses-conda"
  fi
  export PATH=$conda_prefix/bin:$PATH CXX=$conda_prefix/bin/g++ CXX_LD=bfd
  export PKG_CONFIG_LIBDIR=$conda_prefix/lib/pkgconfig:$conda_prefix/share/pkgconfig
  unset PKG_CONFIG_PATH CPPFLAGS CXXFLAGS LDFLAGS CPATH CPLUS_INCLUDE_PATH LIBRARY_PATH
  build_options+=("-Dkatex=$conda_prefix/lib/node_modules/katex/dist"
    "-Dcodemirror=$conda_prefix/lib/python3.13/site-packages/nbclassic/static/components/codemirror")
}

install_build_packages() {
  local names
  if [[ ! -f $build/uses-conda ]]; then
    install_system_build_packages && return
    # Someone has installed another system's own packages.
    ! have dpkg-query && [[ -f $build/build.ninja ]] && return
  fi
  if [[ -f $build/uses-conda ]] || have_conda; then
    use_conda_build build
    return
  fi
  names=$(package_lines build | column_of 1 | xargs)
  have dpkg-query || have meson || die "Install micromamba or conda and run this again, or install your system's: $names"
  ! have dpkg-query || die "The packages that the build needs are too old here, or need root.
Install micromamba or conda, which need no root, and run this again.
Or, on Debian 12, Ubuntu 24.04 or later, have root run: apt-get install $names"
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

# The grader itself chooses the toolkit, and installs one if none works.
build_with_toolkit() {
  build_targets all
  local install=("$build/grader/grader" install-toolkit --if-possible)
  if ! have_conda && ! "${install[@]}" &>/dev/null && update_apt; then
    apt_install nvidia-cuda-toolkit || true
  fi
  "${install[@]}" >/dev/null
}

# install_into FOLDER: the grader finds its files relative to itself, so any prefix can be moved.
install_into() {
  local binary log
  log=$(meson install -C "$build" --no-rebuild --destdir "$1.staged" 2>&1) || die "$log"
  binary=$(find "$1.staged" -path '*/bin/grader')
  mv "${binary%/bin/grader}" "$1"
  rm -rf "$1.staged"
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
  require_linux
  install_build_packages
  (($# == 0)) || install_tools "$@"
}
