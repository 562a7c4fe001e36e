#!/usr/bin/env bash
# Runs every fuzz target for the given time, one after another: `go test` takes only one.
set -euo pipefail
cd "$(dirname "$0")/.."

grep -rEo --include='*_test.go' '^func Fuzz[[:alnum:]_]*' . | while IFS=: read -r file declaration; do
  go test "$(dirname "$file")" -run '^$' -fuzz "^${declaration#func }\$" -fuzzminimizetime 2s \
    -fuzztime "${1:?usage: fuzz.sh DURATION}"
done
