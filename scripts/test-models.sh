#!/usr/bin/env bash
# Runs tests/real_model against a real Ollama on loopback, and a real speech model. Its tools go in .tools/.
# Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

tools="$PWD/.tools"
python="$PWD/.venv/bin/python"
ollama="$tools/ollama/bin/ollama"
repository=HuggingFaceTB/SmolLM2-360M-Instruct
weights=smollm2-360m
model=studybus-test
context=4096

fail() {
    echo "$1" >&2
    exit 1
}

install_ollama() {
    local conda
    if conda=$(command -v micromamba || command -v mamba || command -v conda); then
        "$conda" create --yes --quiet --prefix "$tools/ollama" --override-channels --channel conda-forge 'ollama=0.24.*=cpu*'
    else
        "$tools/bin/uv" run --quiet --no-project --with py-rattler scripts/conda_install.py "$tools/ollama" 'ollama 0.24.* cpu*'
    fi
}

create() {
    "$ollama" create "$@" >"$tools/ollama-create.log" 2>&1 || fail "Ollama could not make $1. See $tools/ollama-create.log."
}

import_weights() {
    local folder="$tools/models/${repository#*/}"
    "$python" - "$repository" "$folder" <<'PYTHON'
import sys

from huggingface_hub import hf_hub_download

# By name, since a mirror of the hub may not list a repository's files.
names = ["config", "generation_config", "special_tokens_map", "tokenizer", "tokenizer_config"]
for file in ["model.safetensors", *(f"{name}.json" for name in names)]:
    hf_hub_download(sys.argv[1], file, local_dir=sys.argv[2])
PYTHON
    echo "FROM ." >"$folder/Modelfile"
    create "$weights" --file "$folder/Modelfile" --quantize q8_0
    rm -r "$folder"
}

[ -x "$python" ] || fail "There is no .venv yet. Run 'make test-models', which sets it up."
[ -x "$ollama" ] || install_ollama
scripts/test-tools.sh
scripts/speak.sh "$tools/hello.wav" <<<"Hello."

port=$("$python" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
export OLLAMA_HOST="127.0.0.1:$port" OLLAMA_NO_CLOUD=1 OLLAMA_CONTEXT_LENGTH=$context
export OLLAMA_MODELS="$tools/ollama-home/models"
log="$tools/ollama.log"
mkdir -p "$OLLAMA_MODELS"
: >"$log"
HOME="$tools/ollama-home" "$ollama" serve >>"$log" 2>&1 &
server=$!
trap 'kill "$server" 2>/dev/null; wait "$server" || true' EXIT

waited=0
until "$ollama" list >/dev/null 2>&1; do
    kill -0 "$server" 2>/dev/null && [ $((waited += 1)) -le 120 ] || fail "Ollama did not start. See $log."
    sleep 1
done
"$ollama" show "$weights" >/dev/null 2>&1 || import_weights

# Half the cores: Ollama's threads spin on one another, and crawl when they must share a core with the tests.
cat >"$tools/ollama-home/Modelfile" <<MODELFILE
FROM $weights
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER seed 1
PARAMETER num_thread $((($(nproc) + 1) / 2))
MODELFILE
create "$model" --file "$tools/ollama-home/Modelfile"

REAL_MODEL_URL="http://$OLLAMA_HOST/v1" REAL_MODEL=$model REAL_MODEL_CONTEXT=$context REAL_MODEL_LOG=$log \
    "$python" -m pytest -m real_model tests/real_model "$@"
