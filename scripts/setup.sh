# shellcheck shell=bash
# What scripts/demo, scripts/test and .ci/run share. They source it.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
cores=$(nproc)
# shellcheck disable=SC2034 # used by the scripts that source this
build_packages=(build-essential cmake ninja-build pkg-config libhdf5-dev libisal-dev libjansson-dev
  libyaml-dev libzstd-dev)
# shellcheck disable=SC2034
python_packages=(libdlpack-dev python3-dev python3-venv)
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
export PATH=$PATH:/usr/local/cuda/bin

step() {
  printf '\n== %s\n' "$*"
}

# Installs those of the Debian or Ubuntu packages that are missing.
need_packages() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so it is up to you to have the likes of: $*" >&2
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  step "Installing ${missing[*]}"
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# Sets `python` to one that has the packages of a requirements file: $WEFT_PYTHON if that is set,
# or else a virtual environment in build/venv.
need_python() {
  python=${WEFT_PYTHON:-$root/build/venv/bin/python}
  [[ -z ${WEFT_PYTHON:-} ]] || return 0
  local installed=$root/build/venv/${1//\//-}
  ! cmp -s "$root/$1" "$installed" || return 0
  step "Installing $1 into build/venv"
  python3 -m venv "$root/build/venv"
  "$python" -m pip install --quiet --disable-pip-version-check -r "$root/$1"
  cp "$root/$1" "$installed"
}

# Sets `micromamba` to that program, or fails.
find_micromamba() {
  # shellcheck disable=SC2034
  micromamba=$(PATH=$PATH:/usr/local/bin:$HOME/.local/bin command -v micromamba)
}

# build FOLDER [CMAKE OPTION...]
build() {
  step "Building in $1"
  cmake -S "$root" -B "$root/$1" "${@:2}"
  cmake --build "$root/$1" --parallel "$cores"
}

# run_tests FOLDER [CTEST OPTION...]
run_tests() {
  step "Testing in $1"
  ctest --test-dir "$root/$1" --parallel "$cores" --output-on-failure --no-tests=error "${@:2}"
}
