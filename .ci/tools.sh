# Installs what the wider tests need. Sourced by .ci/run, on Debian or Ubuntu.
mkdir -p .cache

install_debian_packages() {
  local entry missing=() as_root=()
  # Each entry is a program or a file, then the package that holds it.
  for entry in bwrap:bubblewrap unzip:unzip chromium:chromium git:git curl:curl wget:wget shasum:perl \
    python3:python3 setpriv:util-linux ruby:ruby zsh:zsh fish:fish qemu-aarch64:qemu-user \
    /usr/aarch64-linux-gnu/lib/libstdc++.so.6:libstdc++6-arm64-cross; do
    command -v "${entry%%:*}" >/dev/null || [[ $entry == /* && -f ${entry%%:*} ]] || missing+=("${entry#*:}")
  done
  ((${#missing[@]} > 0)) || return 0
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Debian has no actionlint or uv. With shellcheck at hand, actionlint also checks the workflows' scripts.
PATH=$PATH:$PWD/.cache/conda/bin
install_conda_packages() {
  { command -v actionlint && command -v uv; } >/dev/null ||
    micromamba create -y -q -p "$PWD/.cache/conda" -c conda-forge actionlint shellcheck uv
}

# These npm packages hold Node's official builds.
node_package=node-$(node -p 'process.platform + "-" + process.arch')
node_of() { echo "$PWD/.cache/node-$1/node_modules/$node_package/bin/node"; }
install_node() {
  [ -x "$(node_of "$1")" ] ||
    npm install --prefix ".cache/node-$1" --no-save --no-audit --no-fund --ignore-scripts --loglevel=error "$node_package@$1"
}

# They mostly wait for the network, so all start at once.
installs=()
start() {
  "$@" &
  installs+=($!)
}
start install_debian_packages
start install_conda_packages
# Its first run installs the project's own dependencies.
start node scripts/bun.mjs --version
for version in 18.20.8 20.20.2 22.22.3 24.16.0; do
  start install_node "$version"
  export "SKILLZ_TEST_NODE_${version%%.*}=$(node_of "$version")"
done

complete=1
for install in "${installs[@]}"; do wait "$install" || complete=0; done
((complete)) || { echo "An install above failed, so no test was run." && exit 1; }
