#!/usr/bin/env bash
# Builds a release archive for each OS/ARCH argument. Run it through `make dist`,
# which sets VERSION and LDFLAGS and writes the completions.
set -euo pipefail
cd "$(dirname "$0")/.."

rm -rf dist
for target in "$@"; do
  os=${target%/*} arch=${target#*/}
  name=vaultd_${VERSION:?}_${os}_$arch
  echo "$name"
  mkdir -p "dist/$name"
  GOOS=$os GOARCH=$arch go build -trimpath -ldflags "${LDFLAGS:?}" -o "dist/$name/" ./cmd/...
  cp -R LICENSE README.md CHANGELOG.md configs docs bin/completions "dist/$name/"
  find "dist/$name" -name '*.go' -delete
  if [ "$os" = windows ]; then
    (cd dist && zip -qr "$name.zip" "$name")
  else
    tar -C dist -czf "dist/$name.tar.gz" "$name"
  fi
  rm -r "dist/$name"
done
cd dist
shasum -a 256 vaultd_* >SHA256SUMS
