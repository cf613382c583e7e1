# shellcheck shell=bash
# What the scripts share: installing packages and building. Source it; it talks on standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(g++ cmake ninja-build pkg-config libsystemc-dev libfmt-dev libcli11-dev
  nlohmann-json3-dev libtomlplusplus-dev libthrust-dev libcereal-dev libdw-dev libminizip-dev
  libcsv-dev libutf8proc-dev libboost-context-dev libeigen3-dev libcmark-gfm-dev
  libcmark-gfm-extensions-dev)
# shellcheck disable=SC2034  # used by the scripts that source this file
test_packages=("${build_packages[@]}" libgtest-dev libgmock-dev librapidcheck-dev clang
  python3-dev pybind11-dev libdlpack-dev python3-numpy python3-pytest)

is_installed() {
  # A package may be there under another name that provides this one, as pkgconf does pkg-config.
  # shellcheck disable=SC2016  # dpkg-query expands these
  dpkg-query -W -f '${db:Status-Status} ${Package}, ${Provides},\n' |
    sed -n 's/^installed//p' | grep -F -e " $1," -e " $1 (" >/dev/null
}

# A machine that has just started is often busy with its own updates. apt-get can wait for only one
# of its three locks by itself.
when_apt_is_free() {
  local errors waited=
  until errors=$("$@" 3>&2 2>&1 >&3 </dev/null); do
    if [[ $errors != *'Could not get lock'* ]]; then
      echo "$errors" >&2
      return 1
    fi
    [[ -n $waited ]] || echo "Waiting for another program to finish with apt: ${errors%%$'\n'*}" >&2
    waited=yes
    sleep 2
  done
}

# Installs those of the named Debian packages that are missing. Where it cannot, it says what to
# install and lets the build try anyway, since the libraries may have come some other way.
install_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    [[ -e $root/build/bin/vusim ]] ||
      echo "This is not Debian or Ubuntu. Install your system's equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if (($(id -u) != 0)); then
    if ! command -v sudo >/dev/null || ! { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }; then
      echo "Some packages are missing. Install them as root:" >&2
      echo "  apt-get install --no-install-recommends ${missing[*]}" >&2
      return
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # One unreachable source should not stop an install from the others.
  when_apt_is_free "${as_root[@]}" env LC_ALL=C apt-get update -qq || true
  when_apt_is_free "${as_root[@]}" env LC_ALL=C DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# Builds in build/. Any arguments are CMake's, such as -DVUSIM_BUILD_TESTS=ON.
configure_release() {
  if [[ ! -e $root/build/CMakeCache.txt ]]; then
    cmake -S "$root" --preset release "$@" >&2 </dev/null || {
      rm -f "$root/build/CMakeCache.txt"
      return 2
    }
  elif (($# > 0)); then
    cmake -S "$root" -B "$root/build" "$@" >&2 </dev/null
  fi
}

# Builds the named targets. With nothing to do it says nothing.
build_release() {
  cmake --build "$root/build" --parallel "$(nproc)" --target "$@" </dev/null |
    sed -u -e '/no work to do/d' -e '/Re-checking globbed/d' >&2
}
