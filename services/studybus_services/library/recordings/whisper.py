"""Running a Whisper model on half a minute of sound."""

import zlib
from functools import cache
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from studybus_services.library.recordings.listening import WINDOW, Cue, Heard
from studybus_services.library.recordings.sound import RATE, Samples

_FRAME, _HOP = 400, 160
_SECONDS_A_TICK = 0.02
# The limits by which the model's makers tell silence, guessing and a loop.
_NO_SPEECH, _UNSURE, _REPETITIVE = 0.6, -1.0, 2.4
_FEW_TOKENS = 8


class Whisper:
    def __init__(self, folder: Path, threads: int, language: str | None) -> None:
        self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=threads)
        self._tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        self._language = language and f"<|{language}|>"
        self._end_of_text, self._no_times = (self._ids(each)[0] for each in ("<|endoftext|>", "<|notimestamps|>"))
        self.knows_language = not self._language or len(self._ids(self._language)) == 1

    def hear(self, samples: Samples) -> Heard:
        features = ctranslate2.StorageView.from_array(_log_mel(samples, self._model.n_mels))
        encoded, seconds = self._model.encode(features), len(samples) / RATE
        prompt, sureness = ["<|startoftranscript|>"], 1.0
        if self._model.is_multilingual:
            language, sureness = (self._language, 1) if self._language else self._model.detect_language(encoded)[0][0]
            prompt += [language, "<|transcribe|>"]
        for search in ({}, {"repetition_penalty": 1.2}):
            result = self._generate(encoded, prompt, search)
            ids, unsure = result.sequences_ids[0], result.scores[0] < _UNSURE
            # Over noise, the model makes up a word or two of farewell.
            if result.no_speech_prob > _NO_SPEECH and (unsure or len(ids) < _FEW_TOKENS):
                return Heard([], seconds)
            text = self._text(ids).encode()
            if not unsure and len(text) < _REPETITIVE * len(zlib.compress(text)):
                if len(prompt) > 1 and sureness > 0.9:
                    self._language = prompt[1]
                return self._timed(ids, seconds, is_last=len(samples) < WINDOW)
        return Heard([], seconds, unclear=True)

    def _generate(self, encoded: Any, prompt: list[str], search: dict[str, Any]) -> Any:
        return self._model.generate(
            encoded, [prompt], beam_size=5, return_scores=True, return_no_speech_prob=True, **search
        )[0]

    def _timed(self, ids: list[int], seconds: float, *, is_last: bool) -> Heard:
        """Each phrase stands between two times. One that the window cuts off is opened, and left for the next."""
        cues, start, words = list[Cue](), 0.0, list[int]()
        for token in ids:
            if token <= self._no_times:
                words.append(token)
                continue
            time = min(seconds, (token - self._no_times - 1) * _SECONDS_A_TICK)
            cues += [Cue(start, time, self._text(words))] if words else []
            start, words = time, []
        is_cut_off = bool(words) or (len(ids) > 1 and min(ids[-2:]) > self._no_times)
        if is_cut_off and cues and cues[-1].end >= 1 and (not is_last or seconds - cues[-1].end > 5):
            return Heard(cues, cues[-1].end)
        return Heard([*cues, *([Cue(start, seconds, self._text(words))] if words else [])], seconds)

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _text(self, ids: list[int]) -> str:
        return str(self._tokenizer.decode([each for each in ids if each < self._end_of_text])).strip()


def _log_mel(samples: Samples, bands: int) -> Samples:
    padded = np.pad(np.pad(samples, (0, WINDOW - len(samples))), _FRAME // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _FRAME)[::_HOP][:-1]
    power = np.abs(np.fft.rfft(frames * np.hanning(_FRAME + 1)[:-1])) ** 2
    levels = np.log10(np.maximum(_mel_filters(bands) @ power.T, 1e-10))
    return np.ascontiguousarray([(np.maximum(levels, levels.max() - 8) + 4) / 4], np.float32)


@cache
def _mel_filters(bands: int) -> Samples:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz (15 mel) and logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(_FRAME, 1 / RATE)
    peaks = [np.interp(hertz, edges[at : at + 3], [0, 2 / (edges[at + 2] - edges[at]), 0]) for at in range(bands)]
    return np.array(peaks, np.float32)
