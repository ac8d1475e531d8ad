"""Fetches the reader's weights and writes them as an 8-bit ONNX graph, which its makers do not publish.

Run as a program of its own, with the folder to fill, so that the library never holds the memory that this takes.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from filelock import FileLock
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from studybus_services.library.answering.model import GRAPH, READ_ON, REPOSITORY, STATES, TOKENIZER

_WEIGHTS = "reader.weights"
_SEVEN_BITS = 63
"""With all eight, the sums overflow on processors that have AVX2 and no VNNI."""
_SAMPLE_TOKENS = 128


class _Graph:
    """RoBERTa with a span head, for one text at a time."""

    def __init__(self, weights: Any, config: dict[str, Any], typical: dict[str, NDArray[np.float32]]) -> None:
        """`typical` has a sample of what each dense layer is given, where that is known."""
        self._weights, self._config, self._typical = weights, config, typical
        self._given: dict[str, str] = {}
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def build(self) -> onnx.ModelProto:
        state = self._embedded("roberta.embeddings")
        layers = self._config["num_hidden_layers"]
        for layer in range(layers):
            if layer == layers // 2:
                state = self._halfway(state)
            state = self._layer(state, f"roberta.encoder.layer.{layer}")
        head = (self._constant(self._weights.get_tensor(f"qa_outputs.{name}")) for name in ("weight", "bias"))
        logits = self._node("Gemm", state, *head, transB=1)
        graph = helper.make_graph(
            self._nodes,
            "reader",
            [
                *(helper.make_tensor_value_info(name, TensorProto.INT64, ["tokens"]) for name in ("ids", "positions")),
                helper.make_tensor_value_info(READ_ON, TensorProto.INT64, [1]),
            ],
            [
                helper.make_tensor_value_info(logits, TensorProto.FLOAT, ["read", 2]),
                helper.make_tensor_value_info(STATES, TensorProto.FLOAT, ["tokens", "width"]),
            ],
            self._constants,
        )
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)

    def sample(self) -> dict[str, NDArray[np.float32]]:
        """What each dense layer is given for the commonest tokens, which open the vocabulary."""
        model, inputs = self.build(), list(dict.fromkeys(self._given.values()))
        model.graph.output.extend(map(helper.make_empty_tensor_value_info, inputs))
        ids = np.arange(min(_SAMPLE_TOKENS, self._config["max_position_embeddings"] - 2), dtype=np.int64)
        given = {"ids": ids, "positions": ids, READ_ON: np.array([len(ids)])}
        states = onnxruntime.InferenceSession(model.SerializeToString()).run(inputs, given)
        return {name: states[inputs.index(state)] for name, state in self._given.items()}

    def _embedded(self, name: str) -> str:
        table, scales = _quantised(self._weights.get_tensor(f"{name}.word_embeddings.weight"), 127)
        rows = self._node("Cast", self._node("Gather", self._constant(table), "ids"), to=TensorProto.FLOAT)
        tokens = self._node("Mul", rows, self._node("Gather", self._constant(scales), "ids"))
        places, kinds = (
            self._weights.get_tensor(f"{name}.{each}_embeddings.weight") for each in ("position", "token_type")
        )
        positions = self._constant(places[self._config["pad_token_id"] + 1 :] + kinds[0])
        return self._normalised(tokens, self._node("Gather", positions, "positions"), name)

    def _halfway(self, state: str) -> str:
        """The states come out here. Whoever wants only them has no token read on, and so saves half of the time."""
        self._nodes.append(helper.make_node("Identity", [state], [STATES]))
        return self._node("Slice", state, self._constant(np.array([0], np.int64)), READ_ON)

    def _layer(self, state: str, name: str) -> str:
        heads, width = self._config["num_attention_heads"], self._config["hidden_size"]

        def by_head(role: str, order: list[int]) -> str:
            projected = self._dense(state, f"{name}.attention.self.{role}")
            split = self._node("Reshape", projected, self._constant(np.array([-1, heads, width // heads], np.int64)))
            return self._node("Transpose", split, perm=order)

        scores = self._node("MatMul", by_head("query", [1, 0, 2]), by_head("key", [1, 2, 0]))
        scaled = self._node("Mul", scores, self._constant(np.array((width // heads) ** -0.5, np.float32)))
        mixed = self._node("MatMul", self._node("Softmax", scaled), by_head("value", [1, 0, 2]))
        shape = self._constant(np.array([-1, width], np.int64))
        joined = self._node("Reshape", self._node("Transpose", mixed, perm=[1, 0, 2]), shape)
        attended = self._dense(joined, f"{name}.attention.output.dense")
        state = self._normalised(state, attended, f"{name}.attention.output")
        wide = self._node("Gelu", self._dense(state, f"{name}.intermediate.dense"))
        return self._normalised(state, self._dense(wide, f"{name}.output.dense"), f"{name}.output")

    def _dense(self, state: str, name: str) -> str:
        """A few tokens and a few channels have values that would leave the others no precision.

        So each token is scaled by itself, and each channel is centred and evened out, which the weights undo.
        """
        exact, bias = (self._weights.get_tensor(f"{name}.{each}") for each in ("weight", "bias"))
        self._given[name] = state
        if (typical := self._typical.get(name)) is not None and exact.shape[1] == self._config["hidden_size"]:
            centre, spread = typical.mean(axis=0), np.sqrt(np.ptp(typical, axis=0) / exact.std(axis=0))
            state = self._node("Mul", self._node("Sub", state, self._constant(centre)), self._constant(1 / spread))
            exact, bias = exact * spread, bias + exact @ centre
        weight, scales = _quantised(exact, _SEVEN_BITS)
        largest = self._node("ReduceMax", self._node("Abs", state), self._constant(np.array([1], np.int64)))
        step, zero = self._constant(np.array(1 / 127, np.float32)), self._constant(np.array(128, np.uint8))
        coarse = self._node("QuantizeLinear", self._node("Div", state, largest), step, zero)
        sums = self._node(
            "Cast", self._node("MatMulInteger", coarse, self._constant(weight.T), zero), to=TensorProto.FLOAT
        )
        product = self._node("Mul", self._node("Mul", sums, self._constant(scales[:, 0] / 127)), largest)
        return self._node("Add", product, self._constant(bias))

    def _normalised(self, state: str, change: str, name: str) -> str:
        learnt = (self._constant(self._weights.get_tensor(f"{name}.LayerNorm.{each}")) for each in ("weight", "bias"))
        total = self._node("Add", state, change)
        return self._node("LayerNormalization", total, *learnt, epsilon=self._config["layer_norm_eps"])

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self._nodes.append(helper.make_node(operator, inputs, [output := f"node{len(self._nodes)}"], **attributes))
        return output

    def _constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, name := f"constant{len(self._constants)}"))
        return name


def _quantised(matrix: NDArray[np.float32], limit: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers up to `limit`, and what each row of them is to be multiplied by."""
    scales = np.abs(matrix).max(axis=1, keepdims=True).clip(1e-8) / limit
    return np.rint(matrix / scales).astype(np.int8), scales.astype(np.float32)


def convert(weights: Path, config: Path, folder: Path) -> None:
    """The weights stand in a file of their own, which the runtime maps, so unused words' rows take no memory."""
    with safe_open(weights, "numpy") as tensors:
        shape = json.loads(config.read_text(encoding="utf-8"))
        model = _Graph(tensors, shape, _Graph(tensors, shape, {}).sample()).build()
    onnx.save(model, folder / GRAPH, save_as_external_data=True, location=_WEIGHTS)


def prepare(folder: Path) -> None:
    """The graph comes last, so a folder that has it is complete. Of replicas that start together, one does the work."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"), tempfile.TemporaryDirectory(dir=folder) as scratch:
        if (folder / GRAPH).exists():
            return
        names = ("model.safetensors", "config.json", TOKENIZER)
        weights, config, tokenizer = (Path(hf_hub_download(REPOSITORY, name, token=False)) for name in names)
        convert(weights, config, Path(scratch))
        shutil.copyfile(tokenizer, folder / TOKENIZER)
        for name in (_WEIGHTS, GRAPH):
            Path(scratch, name).replace(folder / name)


if __name__ == "__main__":
    prepare(Path(sys.argv[1]))
