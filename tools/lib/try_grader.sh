# shellcheck shell=bash
# Sourced by the checks of each way to install.

# What tools/start put in the checkout is not installed with the grader.
checkout=$(readlink -m "$(dirname "${BASH_SOURCE[0]}")/../..")
if [[ -d $checkout/.cuda ]]; then export CUDA_HOME=${CUDA_HOME:-$checkout/.cuda}; fi
PATH+=:$checkout/.cuda-host-compiler/bin:$checkout/.conda/bin

# try_grader GRADER SAMPLE_CLASS: from the current folder, grades the class and serves the course.
try_grader() {
  local grader=$1 class=$2 address='' server status=0
  "$grader" --all "$class" --only transpose,vector-add --throwaway-container
  grep -x 'bruno,100,75,175' results/grades.csv

  mkfifo announced
  "$grader" serve --work work >announced &
  server=$!
  while [[ -z $address ]] && read -r -t 60 line; do
    address=$(grep -oE 'http://127\.0\.0\.1:[0-9]+/[^ ]*' <<<"$line" || true)
  done <announced
  pages_are_served "$address" || status=1
  kill "$server"
  wait "$server" || true
  return "$status"
}

# A lecture, an exercise, and every script and style sheet that they name.
pages_are_served() {
  local site=${1%/*} page asset
  local fetch=(curl --fail --silent --show-error --location --noproxy '*' -b cookies -c cookies)
  "${fetch[@]}" -o home.html "$1" || return
  for page in lectures/07-bank-conflicts.html exercises/transpose.html; do
    "${fetch[@]}" -o page.html "$site/$page" && grep -qi 'bank' page.html || return
    while read -r asset; do
      "${fetch[@]}" -o asset "$site/$(dirname "$page")/$asset" || return
    done < <(grep -oE '"[^" ]+\.(js|css)"' page.html | tr -d '"')
  done
  [[ -s asset ]] && echo "served $site"
}

# try_notebooks FOLDER LECTURE...: returns 77 where there is no Jupyter.
try_notebooks() {
  local python
  for python in /usr/bin/python3 "$checkout/.conda/bin/python3"; do
    "$python" -c 'import ipykernel, nbclient' 2>/dev/null || continue
    "$python" "$checkout/tools/notebook_test.py" "$@"
    return
  done
  return 77
}
