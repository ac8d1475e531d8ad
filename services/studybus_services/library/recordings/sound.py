"""The sound of an audio or video file, as the model hears it."""

from collections.abc import Iterator
from typing import BinaryIO

import av
import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
RATE = 16_000
# FFmpeg also reads playlists, which name other files and addresses to fetch.
_ONLY_THIS_FILE = {
    "format_whitelist": "wav,w64,aiff,caf,mp3,aac,ogg,flac,amr,mov,matroska,avi,asf,flv,mpeg,mpegts",
    "protocol_whitelist": "none",
}
_DROPOUT_SECONDS = 0.5


class Sound:
    def __init__(self, file: BinaryIO) -> None:
        """Raises FFmpegError where the file is no recording."""
        self._container = av.open(file, "r", options=_ONLY_THIS_FILE, metadata_errors="ignore")
        self.has_audio = bool(self._container.streams.audio)
        self.has_video = any(
            not stream.disposition & av.stream.Disposition.attached_pic for stream in self._container.streams.video
        )
        self.seconds = self._container.duration / av.time_base if self._container.duration else None
        """What the file says of itself. One that a browser recorded says nothing."""
        self.is_damaged = False

    def samples(self) -> Iterator[Samples]:
        """In one channel. What the file lacks is silence, so that later times stay those of a player."""
        resampler, form, given = None, None, 0
        opening = (self._container.start_time or 0) / av.time_base
        for frame in self._frames():
            missing = (frame.time or 0) - opening - given / RATE
            for _ in range(int(missing / _DROPOUT_SECONDS)):
                given += len(silence := np.zeros(int(RATE * _DROPOUT_SECONDS), np.float32))
                yield silence
            if resampler is None or form != (frame.format.name, frame.layout.name, frame.rate):
                form = (frame.format.name, frame.layout.name, frame.rate)
                resampler = av.AudioResampler("flt", "mono", RATE)
            for piece in resampler.resample(frame):
                given += piece.samples
                yield np.nan_to_num(piece.to_ndarray()[0].astype(np.float32))

    def _frames(self) -> Iterator[av.AudioFrame]:
        try:
            for packet in self._container.demux(self._container.streams.audio[0]):
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    self.is_damaged = True
        except av.FFmpegError:
            self.is_damaged = True
