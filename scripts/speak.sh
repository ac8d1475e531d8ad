#!/usr/bin/env bash
# Reads the text on standard input aloud into a WAV file, for the speech tests and benchmark: speak.sh FILE.
# On first use it installs Piper, a program under the GPL, and a voice, into .tools/.
set -euo pipefail

tools="$(cd "$(dirname "$0")/.." && pwd)/.tools"
python="$tools/../.venv/bin/python"
piper="$tools/piper"
voice=en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx

if [ ! -f "$piper/.installed" ]; then
    "$tools/bin/uv" venv --quiet --clear --python "$python" "$piper"
    "$tools/bin/uv" pip install --quiet --python "$piper" 'piper-tts>=1.3,<2'
    "$python" - "$voice" "$piper/voices" <<'PYTHON'
import sys

from huggingface_hub import hf_hub_download

for name in (sys.argv[1], f"{sys.argv[1]}.json"):
    hf_hub_download("rhasspy/piper-voices", name, local_dir=sys.argv[2])
PYTHON
    touch "$piper/.installed"
fi

# With no noise, the same text always sounds the same.
"$piper/bin/python" -m piper --model "$piper/voices/$voice" --noise-scale 0 --noise-w-scale 0 --output-file "$1"
