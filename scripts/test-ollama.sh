#!/usr/bin/env bash
# Serves a real Ollama with smollm2:135m for the end-to-end test, until it is signalled.
#
#   scripts/test-ollama.sh PORT
#
# It needs micromamba and curl. Ollama comes from conda-forge and the weights from
# Hugging Face; both are kept in VAULTD_TOOLS, apart from any Ollama of your own.
# The model is ready once the script has printed "ready".
set -euo pipefail

export OLLAMA_HOST=127.0.0.1:${1:?usage: test-ollama.sh PORT}
root=${VAULTD_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/vaultd-tools}/ollama
model=smollm2:135m
weights=https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main

ollama() { HOME=$root "$root/bin/ollama" "$@"; }

import_model() {
  local source=$root/import
  curl --fail --silent --show-error --location --retry 3 --create-dirs --output "$source/#1" \
    "$weights/{config.json,tokenizer.json,tokenizer_config.json,special_tokens_map.json,model.safetensors}"
  cat >"$source/Modelfile" <<'MODELFILE'
FROM .
PARAMETER stop <|im_end|>
TEMPLATE "{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"
MODELFILE
  ollama create "$model" --quantize q8_0 --file "$source/Modelfile" 2>"$root/import.log" ||
    { tail -n 3 "$root/import.log" >&2; return 1; }
  rm -r "$source"
}

if [ ! -x "$root/bin/ollama" ]; then
  micromamba create --yes --quiet --prefix "$root" --channel conda-forge 'ollama=0.24.0=cpu*'
fi

rm -f "$root/serve.log"
HOME=$root OLLAMA_MODELS=$root/models OLLAMA_NO_CLOUD=1 "$root/bin/ollama" serve >"$root/serve.log" 2>&1 &
server=$!
trap 'kill "$server" 2>/dev/null' EXIT
trap 'exit 0' INT TERM

# Its own log, not the port, shows that this server is up: another may hold the port.
until grep -qs 'Listening on' "$root/serve.log"; do
  kill -0 "$server" 2>/dev/null || { tail -n 3 "$root/serve.log" >&2; exit 1; }
  sleep 0.2
done
ollama show "$model" >/dev/null 2>&1 || import_model
echo ready
wait "$server"
