# Installs what the wider tests need. Sourced by .ci/run, on Debian or Ubuntu.
mkdir -p .cache

# These npm packages hold Node's official builds.
for version in 18.20.8 20.20.2 22.22.3 24.16.0; do
  folder=$PWD/.cache/node-$version
  package=node-$(node -p 'process.platform + "-" + process.arch')
  if [ ! -x "$folder/node_modules/$package/bin/node" ]; then
    npm install --prefix "$folder" --no-save --no-audit --no-fund --ignore-scripts --loglevel=error "$package@$version"
  fi
  export "SKILLZ_TEST_NODE_${version%%.*}=$folder/node_modules/$package/bin/node"
done

# Each entry is a program or a file, then the package that holds it.
missing=()
for entry in bwrap:bubblewrap unzip:unzip chromium:chromium git:git curl:curl wget:wget shasum:perl \
  ruby:ruby zsh:zsh fish:fish qemu-aarch64:qemu-user /usr/aarch64-linux-gnu/lib/libstdc++.so.6:libstdc++6-arm64-cross; do
  command -v "${entry%%:*}" >/dev/null || [[ $entry == /* && -f ${entry%%:*} ]] || missing+=("${entry#*:}")
done
if ((${#missing[@]} > 0)); then
  as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

# Debian has no actionlint. With shellcheck at hand, it also checks the workflows' scripts.
PATH=$PATH:$PWD/.cache/conda/bin
command -v actionlint >/dev/null || micromamba create -y -q -p "$PWD/.cache/conda" -c conda-forge actionlint shellcheck
