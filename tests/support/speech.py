"""Recordings for tests."""

import io
import wave

import av
import numpy as np


def wav_of(samples, rate=16_000):
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        sound.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return file.getvalue()


def tone(seconds, rate=16_000):
    return 0.3 * np.sin(np.arange(int(seconds * rate)) * 2 * np.pi * 440 / rate)


def video_of(samples, rate=16_000):
    """An MP4 of a grey picture, with this sound if there is any."""
    with av.open(file := io.BytesIO(), "w", "mp4") as container:
        pictures = container.add_stream("mpeg4", rate=1, width=64, height=48)
        sound = container.add_stream("aac", rate=rate, layout="mono") if len(samples) else None
        for _ in range(max(1, len(samples) // rate)):
            container.mux(pictures.encode(av.VideoFrame.from_ndarray(np.full((48, 64, 3), 128, np.uint8))))
        container.mux(pictures.encode())
        if sound:
            frame = av.AudioFrame.from_ndarray(np.asarray([samples], np.float32), "fltp", "mono")
            frame.sample_rate, frame.pts = rate, 0
            container.mux([*sound.encode(frame), *sound.encode()])
    return file.getvalue()


def hear_as(monkeypatch, seconds, *cues):
    """Every recording is heard to say these (start, end, words), with no speech model."""
    from studybus_services.library import preparing
    from studybus_services.library.recordings.messages import News
    from studybus_services.library.recordings.transcribing import reading_of

    async def transcribe(_path, name, _settings, _report, turn):
        await turn()
        return reading_of(name, [News(heard=seconds, cues=list(cues))]), seconds

    monkeypatch.setattr(preparing, "transcribe", transcribe)
