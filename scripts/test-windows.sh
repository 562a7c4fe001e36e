#!/usr/bin/env bash
# Runs `go test` with the given arguments, as Windows programs under Wine.
# On Debian it needs the packages wine, wine64 and gcc-mingw-w64-x86-64-win32.
set -euo pipefail
cd "$(dirname "$0")/.."

for tool in wine x86_64-w64-mingw32-gcc; do
  command -v "$tool" >/dev/null || { echo "$tool is missing; see the top of $0" >&2; exit 1; }
done

export WINEPREFIX=${VAULTD_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/vaultd-tools}/wine
export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll

if [ ! -d "$WINEPREFIX" ]; then
  mkdir -p "$WINEPREFIX"
  wine wineboot --init
fi

# Go's runtime takes its random numbers from a library that Wine 8 lacks.
[ -f "$random" ] || x86_64-w64-mingw32-gcc -shared -o "$random" -x c - -ladvapi32 <<'SOURCE'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
SOURCE

# Wine 8 also lacks POSIX deletion, on which os.RemoveAll rests. Go has a switch for
# the older call, which an overlay turns on without touching the toolchain.
printf 'package windows\n\nfunc init() { TestDeleteatFallback = true }\n' >"$WINEPREFIX/delete.go"
printf '{"Replace": {"%s": "%s"}}\n' \
  "$(go env GOROOT)/src/internal/syscall/windows/wine.go" "$WINEPREFIX/delete.go" >"$WINEPREFIX/overlay.json"

# The agents script makes junctions, which Wine 8 cannot.
# Started by a test, Wine's own services would keep that test's output open after it ends.
wineserver --persistent >/dev/null 2>&1 || true
trap 'wineserver --kill' EXIT
wine wineboot >/dev/null 2>&1

GOOS=windows GOARCH=amd64 go test -overlay "$WINEPREFIX/overlay.json" -exec wine -vet=off \
  -skip 'TestScripts/^agents$' "$@"
