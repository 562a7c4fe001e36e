#!/bin/sh
# Runs the real daemon on a scratch copy of examples/vault. MODEL names an
# Ollama model; the default needs none. Nothing outside the scratch folder is touched.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
daemon=
trap '[ -z "$daemon" ] || { kill "$daemon"; wait "$daemon"; }; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

export HOME="$scratch" USERPROFILE="$scratch" XDG_DATA_HOME="$scratch/data" LOCALAPPDATA="$scratch/data"
export VAULTD_CONFIG="$scratch/config.toml" PATH="${BIN:-$root/bin}:$PATH"
cp -R "$root/examples/vault" "$root/examples/drops" "$scratch"
cd "$scratch"

show() {
	printf '\n$ %s\n' "$*"
	"$@"
}

vaultctl init --vault vault --model "${MODEL:-builtin}" </dev/null >/dev/null
echo '$ vaultd &'
vaultd >daemon.log 2>&1 &
daemon=$!

show vaultctl drop --wait drops/*.md
filed=$(vaultctl log | sed -n 's/.*"outcome":"filed","path":"\(Resources[^"]*\)".*/\1/p' | tail -n 1)
[ -z "$filed" ] || show cat "vault/$filed"
show vaultctl search "lock timeout"
show vaultctl status
