# shellcheck shell=bash
# Installs missing packages, for the project's scripts.

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

is_installed() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }

install_debian_packages() {
  local package missing=() as_root=()
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ "$(id -u)" -ne 0 ]; then
    as_root=(sudo)
    if ! command -v sudo >/dev/null; then
      echo "Run this as root, and then try again: apt-get install ${missing[*]}" >&2
      return 3
    fi
  fi
  echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
  # One broken third-party source need not stop the install.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Debian 12's default Boost is too old, and a newer one has its own name.
boost_package() {
  local version
  version=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' 'libboost1.*-dev' 2>/dev/null |
    sed -n 's/^installed libboost1\.\([0-9]*\)-dev$/\1/p' | sort -n | tail -n 1)
  if [ "${version:-0}" -ge 81 ]; then
    echo "libboost1.$version-dev"
  elif grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release; then
    echo libboost1.81-dev
  else
    echo libboost-dev
  fi
}

# Debian 12's libboost-dev is 1.74, and cannot be installed beside 1.81. So that its users, such as
# libvtk9-dev, need not go with it, this installs the arguments with an empty package in its place.
install_with_new_boost() {
  local folder boost
  boost=$(boost_package)
  if [ "$boost" != libboost1.81-dev ] || is_installed clabi-boost-stand-in; then
    install_debian_packages "$@"
    return
  fi
  folder=$(mktemp -d)
  install -d -m 755 "$folder" "$folder/package/DEBIAN"
  printf '%s\n' 'Package: clabi-boost-stand-in' 'Version: 1' 'Architecture: all' \
    'Maintainer: clabi' "Depends: $boost" 'Provides: libboost-dev (= 1.81)' \
    'Description: lets Boost 1.81 stand in for libboost-dev' >"$folder/package/DEBIAN/control"
  dpkg-deb --root-owner-group --build "$folder/package" "$folder/boost-stand-in.deb" >/dev/null &&
    install_debian_packages "$folder/boost-stand-in.deb" "$@" && rm -r "$folder"
}

install_product_packages() {
  if has_apt; then
    if is_installed libboost-dev; then install_with_new_boost "$(boost_package)" || return; fi
    install_debian_packages g++ cmake ninja-build pkgconf "$(boost_package)" ocl-icd-opencl-dev \
      opencl-clhpp-headers pocl-opencl-icd libfmt-dev libcli11-dev nlohmann-json3-dev doctest-dev \
      libcairo2-dev fonts-dejavu-core libudunits2-dev \
      libexpat1-dev zlib1g-dev liblz4-dev liblzma-dev libhdf5-dev libclang-dev libopenmpi-dev openmpi-bin
    return
  fi
  cat >&2 <<'END'
This system has no apt, so nothing is installed for you. clabi needs:
  to build   g++ 12 or clang 14, CMake 3.25, Ninja, Boost 1.81 (headers), fmt 9, CLI11,
             nlohmann-json, doctest, the OpenCL loader and headers, and OpenCL-CLHPP
  to run     an OpenCL driver: your GPU's, or PoCL for any CPU
  optional   expat, zlib, lz4 and liblzma for VTK XML, and zlib for .npz;
             HDF5 1.10 or later for NetCDF 4, VTKHDF and HDF5;
             UDUNITS-2 to convert units;
             Cairo and the DejaVu fonts for .png pictures;
             VTK 9.1 or later for OpenFOAM, CGNS, Exodus and other solvers' files;
             MPI 3, such as Open MPI or MPICH, to run under mpirun;
             Python 3.11 or later, with its headers, for the Python package;
             libclang 14 or later for clabi-layout-check --host
END
}

# Unpacks Debian packages into the folder $1, where they do not affect the system.
unpack_debian_packages() {
  local package folder=$1
  shift
  [ ! -f "$folder/unpacked" ] || return 0
  echo "Unpacking into $folder: $*" >&2
  mkdir -p "$folder"
  (cd "$folder" && apt-get download -qq -o APT::Sandbox::User=root "$@") || return
  for package in "$folder"/*.deb; do dpkg-deb --extract "$package" "$folder" && rm "$package"; done
  touch "$folder/unpacked"
}

# Unpacks packages with all that they need into the folder $1, for the architecture $2 and from the
# Debian release $3. The system's own package lists are left alone.
unpack_debian_system() {
  local package folder=$1 architecture=$2 release=$3 options
  shift 3
  [ ! -f "$folder/unpacked" ] || return 0
  echo "Unpacking into $folder, with their dependencies: $*" >&2
  mkdir -p "$folder"/apt/{lists,archives}/partial
  touch "$folder/apt/status"
  # shellcheck disable=SC2016 # The format has apt's own variable.
  echo "deb $(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1) $release main" \
    >"$folder/apt/sources.list"
  options=(-qq -o APT::Sandbox::User=root -o Debug::NoLocking=1 -o "Dir::Cache=$folder/apt"
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "Dir::State::Lists=$folder/apt/lists" -o "Dir::State::Status=$folder/apt/status"
    -o "Dir::Etc::SourceList=$folder/apt/sources.list" -o Dir::Etc::SourceParts=-)
  apt-get "${options[@]}" update || return
  apt-get "${options[@]}" install --yes --download-only --no-install-recommends "$@" || return
  for package in "$folder"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$folder"; done
  rm -r "${folder:?}/apt"
  touch "$folder/unpacked"
}

# Intel's compiler comes with its driver, which stops any sanitized program that loads it.
install_gpu_compilers() {
  install_debian_packages clang-15 rocm-device-libs libigc1 libigdfcl1
  unpack_debian_packages build/drivers/ocloc intel-opencl-icd
}

# Makes the virtual environment $1 hold the requirements in the file $2.
install_python_packages() {
  local stamp
  stamp=$1/installed-$(cksum <"$2" | cut -d ' ' -f 1)
  [ ! -f "$stamp" ] || return 0
  if has_apt; then install_debian_packages python3 python3-venv || return; fi
  echo "Installing with pip into $1: $(xargs <"$2")" >&2
  python3 -m venv "$1" && "$1/bin/pip" install --quiet --disable-pip-version-check -r "$2" &&
    touch "$stamp"
}

# Makes the environment $1 hold the conda-forge packages that follow.
install_conda_packages() {
  local conda stamp prefix=$1
  shift
  stamp=$prefix/installed-$(cksum <<<"$*" | cut -d ' ' -f 1)
  [ ! -f "$stamp" ] || return 0
  for conda in micromamba mamba conda; do
    command -v "$conda" >/dev/null || continue
    echo "Installing with $conda from conda-forge into $prefix: $*" >&2
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@" >&2 &&
      touch "$stamp"
    return
  done
  echo "These come from conda-forge, which needs micromamba, mamba or conda: $*" >&2
  return 3
}
