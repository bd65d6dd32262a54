#!/bin/sh
# Installs or upgrades tma1 on Linux or macOS, starts it as a service, and wires the agents that you name.
#
#   TMA1_RELEASE_URL   Where the release is: the address of a releases page or of a folder with the archives, or an
#                      archive's own address or path. Without it, tma1 is built from the checkout this script is in.
#   TMA1_VERSION       The release to take from a releases page (latest)
#   TMA1_INSTALL_DIR   Where the program goes (~/.tma1/bin)
#   TMA1_ADAPTER       The agents to wire: a name, several with commas, or all (none)
#   TMA1_FORCE=1       Start with an empty store. The old one is set aside, not deleted
#
# TMA1_DATA_DIR, TMA1_PORT and every other setting are passed on to the service.
set -eu

# The release workflow writes its repository's releases page here.
PUBLISHED_AT=''
# What a build consists of. One from a checkout has the folder as well.
PARTS='tma1 tma1-package'

say() { printf '%s\n' "$*"; }
fail() {
  printf 'install.sh: %s\n' "$*" >&2
  exit 1
}
has() { command -v "$1" >/dev/null 2>&1; }
exists() { [ -e "$1" ] || [ -L "$1" ]; }

absolute() {
  case $1 in
    \~ | \~/*) say "$HOME${1#\~}" ;;
    /*) say "$1" ;;
    *) say "$PWD/$1" ;;
  esac
}

archive_name() {
  case $(uname -s) in
    Linux) os=linux ;;
    Darwin) os=darwin ;;
    *) fail "there is no build for $(uname -s). On Windows, run install.ps1." ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) arch=amd64 ;;
    aarch64 | arm64) arch=arm64 ;;
    *) fail "there is no build for $(uname -m)." ;;
  esac
  say "tma1-server-$os-$arch.tar.gz"
}

archive_address() {
  version=${TMA1_VERSION:-latest}
  case $1 in
    *.tar.gz) say "$1" ;;
    */releases)
      if [ "$version" = latest ]; then say "$1/latest/download/$2"; else say "$1/download/v${version#v}/$2"; fi
      ;;
    *) say "$1/$2" ;;
  esac
}

download() {
  case $1 in
    http://* | https://*)
      if has curl; then
        curl --fail --silent --show-error --location --retry 2 --connect-timeout 20 --output "$2" "$1"
      else
        wget -q -O "$2" "$1"
      fi
      ;;
    *) cp -- "${1#file://}" "$2" ;;
  esac || fail "cannot get $1. Nothing was changed."
}

unpack_release() {
  name=$(archive_name)
  address=$(archive_address "${1%/}" "$name")
  say "Getting $address"
  download "$address" "$work/archive"
  download "$address.sha256sum" "$work/checksum"
  expected=$(head -n 1 "$work/checksum" | cut -c 1-64 | tr A-F a-f)
  actual=$(if has sha256sum; then sha256sum; else shasum -a 256; fi <"$work/archive" | cut -c 1-64)
  if [ -z "$expected" ] || [ "$actual" != "$expected" ]; then
    fail "the checksum of $address does not match its .sha256sum file. Nothing was changed."
  fi
  tar -xzof "$work/archive" -C "$work/new" || fail "cannot unpack $address. Nothing was changed."
}

build_checkout() {
  checkout=$(dirname -- "$0")
  if [ ! -f "$0" ] || [ ! -f "$checkout/scripts/portable.ts" ]; then
    fail "set TMA1_RELEASE_URL to a release or an archive, or run this script from a checkout."
  fi
  has deno || fail "building from a checkout needs Deno. With only Node, run: npm install -g git+file://<checkout>"
  say "Building from $(cd "$checkout" && pwd)"
  (cd "$checkout" && deno task --quiet portable "$work/new") || fail "the build failed. Nothing was changed."
}

move_parts() {
  for part in $PARTS; do
    if exists "$1/$part"; then mv "$1/$part" "$2/$part"; fi
  done
}

# Runs however the script ends. Between the swap and a server that answers, it puts the old version back.
finish() {
  set +e
  if [ -n "$swapped" ]; then
    if [ -n "$had_service" ]; then undo=stop; else undo=uninstall; fi
    "$tma1" service "$undo" >/dev/null 2>&1
    move_parts "$install_dir" "$work/new"
    move_parts "$work/old" "$install_dir"
    if [ -n "$aside" ]; then rm -rf "$data_dir/data" && mv "$aside" "$data_dir/data"; fi
    restore_service
  fi
  rm -rf "$work"
}

restore_service() {
  [ -n "$had_service" ] || return 0
  tar -xpf "$work/state.tar" -C "$data_dir"
  [ -f "$work/had-settings" ] || rm -f "$data_dir/settings.json"
  # The settings that this run was given may be why it failed.
  for variable in $(env | sed -n 's/^\(TMA1_[A-Z0-9_]*\)=.*/\1/p'); do unset "$variable"; done
  "$data_dir/bin/tma1-launcher" service install >/dev/null && say "The previous version is running again." >&2
}

# Keeps what `tma1 service install` is about to rewrite.
save_service() {
  [ -f "$data_dir/service.json" ] && [ -f "$data_dir/bin/tma1-launcher" ] || return 0
  had_service=1
  set -- service.json bin/tma1-launcher
  if [ -f "$data_dir/settings.json" ]; then set -- "$@" settings.json && : >"$work/had-settings"; fi
  tar -cf "$work/state.tar" -C "$data_dir" "$@"
}

# The executable unpacks itself beside itself, into a folder for each build, whenever that is missing.
remove_unpacked() {
  for folder in "$install_dir"/.tma1/*/; do
    if [ -f "${folder}dist/app/main.js" ]; then rm -rf "$folder"; fi
  done
}

set_data_aside() {
  [ -d "$data_dir/data" ] || return 0
  aside=$(mktemp -d "$data_dir/data.$(date +%Y%m%d-%H%M%S).XXXX")
  rmdir "$aside" && mv "$data_dir/data" "$aside"
}

main() {
  install_dir=$(absolute "${TMA1_INSTALL_DIR:-$HOME/.tma1/bin}")
  data_dir=$(absolute "${TMA1_DATA_DIR:-$HOME/.tma1}")
  tma1=$install_dir/tma1
  swapped='' had_service='' aside=''

  mkdir -p "$install_dir" || fail "cannot make $install_dir. Set TMA1_INSTALL_DIR to a folder of your own."
  # Beside its destination, so that each move is a rename.
  work=$(mktemp -d "$install_dir/.tma1-install.XXXXXX") || fail "cannot write to $install_dir."
  trap finish EXIT
  trap 'exit 1' HUP INT TERM
  mkdir "$work/new" "$work/old"

  source=${TMA1_RELEASE_URL:-$PUBLISHED_AT}
  if [ -n "$source" ]; then unpack_release "$source"; else build_checkout; fi
  version=$("$work/new/tma1" version) || fail "the new tma1 does not run on this machine. Nothing was changed."
  if [ -n "${TMA1_ADAPTER:-}" ]; then
    "$work/new/tma1" install --adapter "$TMA1_ADAPTER" --dry-run >/dev/null || fail "nothing was changed."
  fi
  save_service
  # It fails if a server that was started by hand has the data folder.
  "$work/new/tma1" service stop >/dev/null || fail "nothing was changed."

  remove_unpacked
  move_parts "$install_dir" "$work/old"
  swapped=1
  move_parts "$work/new" "$install_dir"
  if [ "${TMA1_FORCE:-}" = 1 ]; then set_data_aside; fi
  "$tma1" service install || fail "$version did not start, and is taken out again."
  swapped=''
  ln -sf tma1 "$install_dir/tma1-server"

  say "Installed $version in $install_dir"
  if [ -n "$aside" ]; then say "The earlier store is set aside in $aside"; fi
  if [ -n "${TMA1_ADAPTER:-}" ]; then
    "$tma1" install --adapter "$TMA1_ADAPTER" --skip-project-files
  elif [ -z "$had_service" ]; then
    say "To wire your agents, run: tma1 install --adapter all"
  fi
  case :$PATH: in
    *:"$install_dir":*) ;;
    *) say "Add this to your shell's profile: export PATH=\"$install_dir:\$PATH\"" ;;
  esac
}

# Nothing runs until the whole script has arrived, and no program reads the rest of it from a pipe.
main </dev/null
