# shellcheck shell=bash
# Sourced by tools/lint. clang-tidy spends nearly all its time on the headers that a file includes,
# so it is given each folder's files joined into one. Only where that finds a fault does it see them
# one by one, to name the true file and line.

# An exercise's open tests are read as the start of its hidden ones, as when they are compiled.
sources_of() {
  if [[ $1 == */hidden.cpp ]]; then echo "$(dirname "${1/solution/exercise}")/tests.cpp"; fi
  echo "$1"
}

batch_of() {
  local folder=${1#grader/}
  case $1 in
    */hidden.cpp) echo exercises ;;
    *_test.cpp) echo "${folder%%/*}-tests" ;;
    *) if grep -q '^int main(' "$1"; then echo "$1"; else echo "${folder%%/*}"; fi ;;
  esac
}

joined() {
  local file number=0 sources
  [[ $1 == */hidden.cpp ]] || {
    cat "$@"
    return
  }
  # Exercises use the same names, so each gets a namespace, with the headers left outside.
  for file in "$@"; do sources_of "$file"; done | xargs grep -h '^#include' | sort -ru
  for file in "$@"; do
    mapfile -t sources < <(sources_of "$file")
    echo "namespace exercise_$((++number)) {"
    grep -hv '^#include' "${sources[@]}"
    echo "}"
  done
}

tidy() {
  local file=$1 flags
  shift
  read -ra flags <<<"$TIDY_FLAGS"
  clang-tidy --quiet --config-file=.clang-tidy "$file" -- "${flags[@]}" "$@" 2>&1
}

# tidy_batch "FILE FILE..."
tidy_batch() {
  local files file batch folders=() inputs stamp log open_tests status=0
  read -ra files <<<"$1"
  batch=$TIDY_SCRATCH/$BASHPID.cpp
  joined "${files[@]}" >"$batch"
  for file in "${files[@]}"; do folders+=(-iquote "$(dirname "$(sources_of "$file" | head -n 1)")"); done
  mapfile -t inputs < <(c++ -MM -MG -nostdinc -Igrader "${folders[@]}" "$batch" 2>/dev/null |
    grep -oE '(grader|exercises|exams)/[^ ]+')
  stamp=$TIDY_PASSED/$(cat .clang-tidy "$batch" "${inputs[@]}" 2>/dev/null | sha256sum | cut -c 1-32)
  [[ -e $stamp ]] && return
  if ! log=$(tidy "$batch" "${folders[@]}"); then
    for file in "${files[@]}"; do
      mapfile -t open_tests < <(sources_of "$file" | head -n -1 | sed 's/^/-include\n/')
      tidy "$file" "${open_tests[@]}" || status=1
    done
    ((status != 0)) || printf '%s\n' "These pass alone but not together; do their names clash? $1" "$log"
    return 1
  fi
  touch "$stamp"
}

tidy_all() {
  local -A batches
  local file status=0
  for file in "$@"; do batches[$(batch_of "$file")]+="$file "; done
  TIDY_FLAGS="-std=c++20 -Igrader -isystem $(dirname "$(find_nvcc)")/../include"
  TIDY_FLAGS+=" -isystem $(dirname "$(find_nvcc)")/../targets/$(uname -m)-linux/include"
  TIDY_FLAGS+=" $(pkg-config --cflags cpp-httplib tomlplusplus)"
  TIDY_FLAGS+=' -DGRADER_VERSION="1" -DSOURCE_ROOT="." -DGRADER_BINARY="grader"'
  # A new clang-tidy has new opinions.
  TIDY_PASSED=${XDG_CACHE_HOME:-$HOME/.cache}/cuda-course-lint/$(clang-tidy --version | grep -oE -m 1 '[0-9.]{3,}')
  TIDY_SCRATCH=$(mktemp -d)
  mkdir -p "$TIDY_PASSED"
  export TIDY_FLAGS TIDY_PASSED TIDY_SCRATCH
  export -f sources_of joined tidy tidy_batch
  # shellcheck disable=SC2016 # The inner shell expands $1.
  printf '%s\0' "${batches[@]}" |
    xargs -0 -n 1 -P "${JOBS:-$(nproc)}" bash -c 'tidy_batch "$1"' tidy || status=1
  rm -r "$TIDY_SCRATCH"
  return "$status"
}
