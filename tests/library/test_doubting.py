import json

import numpy as np
import onnxruntime
from safetensors.numpy import save_file

from studybus.contracts.library import FIND_ANSWER, Excerpt
from studybus.testing import Harness
from studybus_services.library.answering.conversion import convert
from studybus_services.library.answering.model import GRAPH, READ_ON, load_reader
from studybus_services.library.answering.pool import MISSING_NOTICE
from studybus_services.library.service import Library
from tests.support.material import KEYWORDS_ONLY

SENTENCES = ["Winters are wet.", "Ilse Varga mapped the northern ridges in 1911."]


async def find(question, sentences=SENTENCES, **settings):
    async with Harness(Library(), settings=settings) as harness:
        return await harness.call(FIND_ANSWER, "me", Excerpt(question=question, sentences=sentences))


async def test_the_reader_finds_an_answer_and_doubts_a_near_miss():
    load_reader(None)  # The first run on a machine fetches it, which the library would not wait for.
    span = (await find("Who mapped the northern ridges?")).span
    assert (span.sentence, span.text, span.margin > 4) == (1, "Ilse Varga", True)
    assert (await find("Who mapped the southern lakes?")).span.margin < -6
    assert (await find("Who?", ["long " * 3000, "Cut off."])).span.sentence == 0


async def test_a_missing_reader_is_a_notice_and_one_turned_off_is_not(tmp_path):
    missing, off = await find("Who?", STUDYBUS_ANSWER_MODEL_DIR=str(tmp_path)), await find("Who?", **KEYWORDS_ONLY)
    assert (missing.span, missing.notices, off.span, off.notices) == (None, [MISSING_NOTICE], None, [])


async def test_another_language_is_not_put_to_an_english_reader(tmp_path):
    german = ["Ein Gletscher ist eine Masse aus Eis."]
    finding = await find("Was ist ein Gletscher?", german, STUDYBUS_ANSWER_MODEL_DIR=str(tmp_path))
    assert (finding.span, finding.notices) == (None, [])


def test_the_converted_graph_computes_what_its_weights_say(tmp_path):
    random, weights = np.random.default_rng(0), {}

    def learnt(name, *shape):
        return weights.setdefault(name, random.normal(0, 0.3, shape).astype(np.float32))

    def dense(state, name, width=8):
        return state @ learnt(f"{name}.weight", width, state.shape[1]).T + learnt(f"{name}.bias", width)

    def normalised(state, name):
        standard = (state - state.mean(1, keepdims=True)) / state.std(1, keepdims=True)
        return standard * learnt(f"{name}.LayerNorm.weight", 8) + learnt(f"{name}.LayerNorm.bias", 8)

    ids, first, layer = np.array([3, 0, 4]), "roberta.embeddings", "roberta.encoder.layer.0"
    words, places, kinds = (
        learnt(f"{first}.{each}_embeddings.weight", 6, 8) for each in ("word", "position", "token_type")
    )
    # As in the real model, one channel dwarfs the rest.
    learnt(f"{first}.LayerNorm.bias", 8)[0] += 20
    for each in ("query", "key", "value"):
        learnt(f"{layer}.attention.self.{each}.weight", 8, 8)[:, 0] /= 20
    learnt(f"{layer}.attention.output.LayerNorm.weight", 8)[1:] *= 20
    state = embedded = normalised(words[ids] + places[2:5] + kinds[0], first)
    query, key, value = (
        dense(state, f"{layer}.attention.self.{each}").reshape(3, 2, 4) for each in ("query", "key", "value")
    )
    scores = np.exp(np.einsum("ihd,jhd->hij", query, key) / 2)
    mixed = np.einsum("hij,jhd->ihd", scores / scores.sum(2, keepdims=True), value).reshape(3, 8)
    state = normalised(state + dense(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
    wide = dense(state, f"{layer}.intermediate.dense", 16)
    state = normalised(state + dense(wide / (1 + np.exp(-1.702 * wide)), f"{layer}.output.dense"), f"{layer}.output")
    expected = dense(state, "qa_outputs", 2)

    config = {
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "hidden_size": 8,
        "pad_token_id": 1,
        "max_position_embeddings": 6,
        "layer_norm_eps": 1e-5,
    }
    (tmp_path / "config").write_text(json.dumps(config))
    save_file(weights, tmp_path / "weights")
    convert(tmp_path / "weights", tmp_path / "config", tmp_path)
    session = onnxruntime.InferenceSession(str(tmp_path / GRAPH))
    logits, halfway = session.run(None, {"ids": ids, "positions": np.arange(3), READ_ON: np.array([3])})
    assert np.allclose(logits, expected, atol=0.003)
    assert np.allclose(halfway, embedded, atol=0.02)
