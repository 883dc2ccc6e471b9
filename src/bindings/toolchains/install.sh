#!/bin/sh
# install.sh FOLDER: puts a toolchain in the folder whose last name is emscripten, dotnet, typescript or sources.
set -eu
folder=$1

from_conda() {
  command -v micromamba >/dev/null || {
    echo "This takes micromamba, which installs programs from conda-forge and which Debian does not package." >&2
    echo "Put it on your PATH and run this again, or see docs/ports.md to use toolchains of your own." >&2
    exit 1
  }
  prefix=$1
  shift
  echo "Installing $* from conda-forge into $prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# Debian has these libraries built for neither WebAssembly nor Windows. Its sources come from wherever the machine's
# packages do, through a list of their own, so the system's is left as it is.
fetch_sources() {
  echo "Fetching Debian's sources of utf8proc, libcsv, Jansson and GMP into $folder"
  mkdir -p "$folder/apt/lists/partial" "$folder/apt/parts"
  cd "$folder"
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources; do
    [ ! -f "$list" ] || sed 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"apt/parts/${list##*/}"
  done
  set -- -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$PWD/apt/parts" -o Dir::Cache="$PWD/apt" \
    -o Dir::State::Lists="$PWD/apt/lists" -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=3
  # A source that has only binaries fails the update, though the others hold all that is needed.
  apt-get "$@" update || true
  apt-get "$@" source --download-only utf8proc libcsv jansson gmp
  for library in utf8proc libcsv jansson gmp; do
    mkdir $library
    tar -xf "$library"_*.orig.tar.?z --strip-components=1 -C $library
  done
}

rm -rf "$folder"
case ${folder##*/} in
emscripten)
  from_conda "$folder" emscripten=4.0.9
  # The Binaryen that conda-forge pairs with it is too old to optimise what it makes.
  from_conda "$folder/binaryen" binaryen=121
  ;;
# The last SDK that carries .NET Standard 2.1's reference assemblies, so that nothing is fetched from NuGet.
dotnet) from_conda "$folder" dotnet-sdk=8.0.408 ;;
typescript)
  echo "Installing TypeScript and ESLint from npm into $folder"
  npm install --silent --no-save --no-audit --no-fund --ignore-scripts --prefix "$folder" \
    typescript@5.9.3 eslint@9.39.1 @eslint/js@9.39.1 globals@14.0.0 typescript-eslint@8.46.4
  ;;
sources) fetch_sources ;;
*) echo "There is no toolchain named ${folder##*/}." >&2 && exit 2 ;;
esac
touch "$folder/installed"
