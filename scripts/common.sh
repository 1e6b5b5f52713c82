# shellcheck shell=bash
# Shared by the scripts beside it, which then run from the root of the repository.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
PATH=$PATH:$HOME/.cargo/bin

# Installs those of the named Debian packages that are missing. On other systems it only names them.
install_packages() {
  local missing=() package sudo=()
  if ! command -v apt-get >/dev/null; then
    echo "Assuming that this system has the equivalents of Debian's $*" >&2
    return
  fi
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends "${missing[@]}" >/dev/null
}

# Makes FOLDER hold the named PyPI packages, unless it does already.
install_from_pypi() {
  local folder=$1 packages=("${@:2}")
  [[ $(cat "$folder/installed" 2>/dev/null) != "${packages[*]}" ]] || return 0
  install_packages python3 python3-pip
  echo "Installing ${packages[*]}" >&2
  rm -rf "$folder"
  python3 -m pip install --quiet --disable-pip-version-check --root-user-action=ignore --target "$folder" "${packages[@]}"
  echo "${packages[*]}" >"$folder/installed"
}

# Sets $ompcc to the binary named by OMPCC, or else to a fresh release build.
find_ompcc() {
  if [[ -z ${OMPCC:-} ]]; then
    scripts/install-build-tools
    cargo build --release --locked
  fi
  # shellcheck disable=SC2034 # The caller reads it.
  ompcc=$(realpath "${OMPCC:-${CARGO_TARGET_DIR:-target}/release/ompcc}")
}
