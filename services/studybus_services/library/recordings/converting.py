"""A process that fetches a Whisper model as its makers publish it, and saves it in 8 bits for CTranslate2.

Its arguments are the model and the folder to make. Each line that it writes is the bytes fetched and their total.
"""

import json
import shutil
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from filelock import FileLock
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.utils.tqdm import tqdm
from safetensors import safe_open

from studybus_services.library.readers.child import end_with_parent

_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")


class _Progress(tqdm):
    """Counts for itself, as a bar that is not shown does not."""

    fetched = 0.0

    def update(self, n: float | None = 1) -> None:
        self.fetched = (self.fetched or self.n) + (n or 0)
        if (self.total or 0) > 2**24:
            print(int(self.fetched), int(self.total), flush=True)


def prepare(model: str, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    # An interrupted download goes on from what it left here.
    work = folder.with_name(f"{folder.name}.partial")
    with FileLock(folder.with_name(f"{folder.name}.lock")):
        if not folder.is_dir():
            files = {name: _fetched(model, name, work / "published") for name in _FILES}
            (made := work / "converted").mkdir(parents=True, exist_ok=True)
            convert(files, made)
            made.rename(folder)
            shutil.rmtree(work, ignore_errors=True)


def _fetched(model: str, name: str, into: Path) -> Path:
    if (local := Path(model).expanduser()).is_dir():
        return local / name
    cached = try_to_load_from_cache(model, name)
    if isinstance(cached, str):
        return Path(cached)
    return Path(hf_hub_download(model, name, local_dir=into, token=False, tqdm_class=_Progress))


def convert(files: dict[str, Path], folder: Path) -> None:
    config, generation, tokenizer = (json.loads(files[name].read_bytes()) for name in _FILES[:3])
    sizes = (config[f"{side}_{size}"] for side in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    spec = WhisperSpec(*sizes)
    with safe_open(files["model.safetensors"], "numpy") as weights:
        _Weights(weights).fill(spec)
    tokens = tokenizer["model"]["vocab"] | {each["content"]: each["id"] for each in tokenizer["added_tokens"]}
    vocabulary = sorted(tokens, key=tokens.get)
    spec.register_vocabulary(vocabulary + [f"<|{n / 50:.2f}|>" for n in range(config["vocab_size"] - len(vocabulary))])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = []
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    shutil.copyfile(files["tokenizer.json"], folder / "tokenizer.json")


class _Weights:
    def __init__(self, file: Any) -> None:
        self._file = file

    def fill(self, spec: Any) -> None:
        for side, name in ((spec.encoder, "encoder"), (spec.decoder, "decoder")):
            side.position_encodings.encodings = self._tensor(f"{name}.embed_positions.weight")
            self._norm(side.layer_norm, f"{name}.layer_norm")
            for number, layer in enumerate(side.layer):
                at = f"{name}.layers.{number}"
                self._attention(layer.self_attention, f"{at}.self_attn", ("qkv", ["out"]))
                if side is spec.decoder:
                    self._attention(layer.attention, f"{at}.encoder_attn", ("q", "kv", ["out"]))
                self._joined(layer.ffn.linear_0, f"{at}.fc1")
                self._joined(layer.ffn.linear_1, f"{at}.fc2")
                self._norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
        self._joined(spec.encoder.conv1, "encoder.conv1")
        self._joined(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = spec.decoder.projection.weight = self._tensor("decoder.embed_tokens.weight")

    def _attention(self, spec: Any, name: str, groups: tuple[Any, ...]) -> None:
        for linear, group in zip(spec.linear, groups, strict=True):
            self._joined(linear, *(f"{name}.{each}_proj" for each in group))
        self._norm(spec.layer_norm, f"{name}_layer_norm")

    def _joined(self, spec: Any, *names: str) -> None:
        weights = [self._tensor(f"{name}.weight") for name in names]
        biases = [
            np.zeros(len(weight), weight.dtype) if name.endswith("k_proj") else self._tensor(f"{name}.bias")
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")

    def _tensor(self, name: str) -> Any:
        """The model was trained in 16 bits, so this loses nothing and halves the memory."""
        return self._file.get_tensor(f"model.{name}").astype(np.float16)


if __name__ == "__main__":
    threading.Thread(target=end_with_parent, daemon=True).start()
    prepare(sys.argv[1], Path(sys.argv[2]))
