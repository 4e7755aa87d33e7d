#!/bin/sh
# Downloads a release of skillz, checks it against SHA256SUMS, and puts the binary in a folder.
# Nothing runs before the last line, so a download of this script that was cut short does nothing.
set -eu

# `npm run release` fills this in, from package.json, in the copy that it ships.
default_base_url=''

usage() {
  cat <<'USAGE'
Usage: sh install.sh [--version VERSION] [--base-url URL] [--dir FOLDER]

  --version   SKILLZ_VERSION      Such as 0.1.0. Default: latest
  --base-url  SKILLZ_BASE_URL     The releases address. Files are taken from
                                  URL/download/vVERSION/ or URL/latest/download/
  --dir       SKILLZ_INSTALL_DIR  Default: ~/.local/bin

Prints the path of the installed binary.
USAGE
}

# Takes the English and the Chinese.
say() {
  case ${SKILLZ_LOCALE:-${LC_ALL:-${LANG:-}}} in
    zh*) printf '%s\n' "$2" >&2 ;;
    *) printf '%s\n' "$1" >&2 ;;
  esac
}

fail() {
  say "error: $1" "错误：$2"
  exit "${3:-1}"
}

has() { command -v "$1" >/dev/null 2>&1; }

read_arguments() {
  version=${SKILLZ_VERSION:-latest}
  base_url=${SKILLZ_BASE_URL:-$default_base_url}
  folder=${SKILLZ_INSTALL_DIR:-}
  while [ $# -gt 0 ]; do
    flag=${1%%=*}
    case $1 in
      -h | --help) usage && exit ;;
      --version=* | --base-url=* | --dir=*) value=${1#*=} ;;
      --version | --base-url | --dir) value=${2:-} && { [ $# -eq 1 ] || shift; } ;;
      *) fail "Unknown argument $1. See --help." "未知参数 ${1}。请查看 --help。" 2 ;;
    esac
    shift
    [ -n "$value" ] || fail "$flag needs a value." "$flag 需要一个值。" 2
    case $flag in
      --version) version=$value ;;
      --base-url) base_url=$value ;;
      --dir) folder=$value ;;
    esac
  done
  case $base_url in
    *://*) ;;
    *) fail "Give the releases address with --base-url or SKILLZ_BASE_URL." "请用 --base-url 或 SKILLZ_BASE_URL 指定发布地址。" 2 ;;
  esac
  case $version in
    latest) release=${base_url%/}/latest/download ;;
    *[!0-9A-Za-z.+-]*) fail "$version is not a version, such as 0.1.0." "$version 不是版本号，应形如 0.1.0。" 2 ;;
    *) release=${base_url%/}/download/v${version#v} ;;
  esac
  case $folder in
    '') folder=$HOME/.local/bin ;;
    \~ | \~/*) folder=$HOME${folder#?} ;;
    /* | [A-Za-z]:*) ;;
    *) folder=$PWD/$folder ;;
  esac
}

detect_target() {
  system=$(uname -s) cpu=$(uname -m) binary=skillz
  case $system in
    Linux) if ldd --version 2>&1 | grep -q musl; then system=linux-musl; else system=linux; fi ;;
    Darwin) system=darwin ;;
    MINGW* | MSYS* | CYGWIN*) system=windows binary=skillz.exe ;;
  esac
  case $cpu in
    x86_64 | amd64) cpu=x64 ;;
    aarch64) cpu=arm64 ;;
  esac
  # A shell under Rosetta reports x86_64.
  if [ "$system" = darwin ] && [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then cpu=arm64; fi
  target=$system-$cpu
  case $target in
    linux-x64 | linux-arm64 | darwin-x64 | darwin-arm64 | windows-x64) ;;
    *) fail "There is no skillz binary for $target. There are ones for Linux with glibc and macOS, on x64 and arm64, and for Windows on x64." \
      "没有适用于 $target 的 skillz。支持 x64 和 arm64 上的 Linux（glibc）与 macOS，以及 x64 上的 Windows。" ;;
  esac
}

download() {
  if has curl; then
    curl --fail --silent --show-error --location --retry 2 --output "$work/$1" "$release/$1"
  elif has wget; then
    wget -q -O "$work/$1" "$release/$1"
  else
    fail "This needs curl or wget." "需要 curl 或 wget。"
  fi || fail "Could not download $release/$1" "无法下载 $release/$1"
}

verify() {
  if has sha256sum; then
    actual=$(sha256sum <"$work/$1")
  elif has shasum; then
    actual=$(shasum -a 256 <"$work/$1")
  else
    fail "This needs sha256sum or shasum." "需要 sha256sum 或 shasum。"
  fi
  while read -r sum file; do
    case $file in
      "$1" | "*$1" | "$1"[[:space:]]) [ "$sum" != "${actual%% *}" ] || return 0 ;;
    esac
  done <<SUMS
$(cat "$work/SHA256SUMS")
SUMS
  fail "The checksum of $1 is not the one in SHA256SUMS. Nothing was installed." \
    "$1 的校验和与 SHA256SUMS 不符，未安装任何内容。"
}

place() {
  [ ! -d "$folder/$binary" ] || fail "$folder/$binary is a folder." "$folder/$binary 是一个文件夹。"
  draft=$folder/.$$-$binary
  { mkdir -p "$folder" && cp "$work/skillz-$target/$binary" "$draft" && chmod 755 "$draft"; } ||
    fail "Cannot write to $folder. Choose another folder with --dir." "无法写入 ${folder}。请用 --dir 另选文件夹。"
  installed=$("$draft" --version </dev/null) ||
    fail "The binary does not run on this system. Nothing was installed." "该程序无法在此系统上运行，未安装任何内容。"
  mv -f "$draft" "$folder/$binary"
}

main() {
  read_arguments "$@"
  detect_target
  work=$(mktemp -d) draft=
  trap 'rm -rf "$work" ${draft:+"$draft"}' EXIT
  trap 'exit 1' HUP INT TERM
  archive=skillz-$target.tar.gz
  download SHA256SUMS
  download "$archive"
  verify "$archive"
  (cd "$work" && tar -xzf "$archive")
  place
  say "Installed skillz $installed." "已安装 skillz ${installed}。"
  case :$PATH: in
    *:"$folder":*) ;;
    *) say "Add $folder to your PATH." "请把 $folder 加入 PATH。" ;;
  esac
  printf '%s\n' "$folder/$binary"
}

main "$@"
