#!/usr/bin/env bash
# release.sh PREFIX SERVICE: packs an installed culint as the release that
# docs/ci.md names. tarball.test covers the real package, which is slow to make.
set -euo pipefail
version=$("$(dirname "$0")/../../scripts/example.sh" .github/workflows/culint.yml |
  sed -n 's|.*/culint@v||p')
release=$2/YOUR-ORG/culint/releases/download/v$version
rm -rf "$2"
mkdir -p "$release"
tar --create --gzip --file "$2/culint.tar.gz" --directory "$(dirname "$1")" "$(basename "$1")"
ln "$2/culint.tar.gz" "$release/culint-$version-linux-$(uname -m).tar.gz"
