name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    # Only a Mac can re-sign the macOS binaries, and the checksums must be taken after that.
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          package-manager-cache: false
      - name: Check package.json against the tag and the repository
        run: |
          set -x
          test "v$(node -p 'require("./package.json").version')" = "$GITHUB_REF_NAME"
          test "$(node -p 'require("./package.json").repository')" = "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - run: npm run release -- --sign
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: dist/release
          compression-level: 0

  smoke:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, os: ubuntu-24.04 }
          - { target: linux-arm64, os: ubuntu-24.04-arm }
          - { target: darwin-x64, os: macos-15-intel }
          - { target: darwin-arm64, os: macos-15 }
          - { target: windows-x64, os: windows-2025 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 18
          package-manager-cache: false
      - uses: actions/download-artifact@v8
        with:
          name: release
          path: release
      - run: tar -xzf "release/skillz-$TARGET.tar.gz"
      - run: bash .ci/smoke "skillz-$TARGET/skillz"

  publish:
    needs: smoke
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - uses: actions/download-artifact@v8
        with:
          name: release
      - run: sha256sum --check SHA256SUMS
      - name: Create the GitHub release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          flags=(--verify-tag --generate-notes)
          [[ $GITHUB_REF_NAME != *-* ]] || flags+=(--prerelease)
          gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1 || gh release create "$GITHUB_REF_NAME" "${flags[@]}" ./*
      # The platform packages go first, so that the main one never lacks them. A rerun goes on where this stopped.
      - name: Publish to npm, as a trusted publisher
        run: |
          version=${GITHUB_REF_NAME#v} tag=latest
          [[ $version != *-* ]] || tag=next
          for file in agent-skillz-{linux,darwin,win32,library}-*.tgz "agent-skillz-$version.tgz"; do
            published=$(npm view "${file%"-$version.tgz"}@$version" version 2>/dev/null || true)
            [ -n "$published" ] || npm publish "./$file" --tag "$tag" --access public
          done
