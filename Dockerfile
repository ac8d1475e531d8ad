# One image for every service: `studybus serve NAME`. BASE is any Debian image with Python 3.11 or later.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
RUN python3 -m venv /opt/studybus
ENV PATH=/opt/studybus/bin:$PATH PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY requirements.lock ./
# The lock is whole, as `pip check` confirms. Debian's pip would look for a newer release of a package named with an extra.
RUN pip install --quiet --no-deps --require-hashes --requirement requirements.lock
COPY pyproject.toml README.md LICENSE ./
COPY shared shared
COPY services services
RUN pip install --quiet --no-deps . && pip check
RUN python -c "from huggingface_hub import hf_hub_download as get; \
from studybus_services.library.encoder import FILES, REPOSITORY; \
[get(REPOSITORY, name, local_dir='/opt/embedding-model', token=False) for name in FILES]" \
    && rm -rf /opt/embedding-model/.cache && chmod -R a+rX /opt/embedding-model
RUN python -m studybus_services.library.answering.conversion /opt/answer-model && chmod -R a+rX /opt/answer-model
# The library's pods can neither reach the model hub nor keep a download.
ARG SPEECH_MODEL=openai/whisper-base
RUN python -c "from pathlib import Path; from studybus_services.library.recordings.converting import prepare; \
prepare('${SPEECH_MODEL}', Path('/opt/speech-model'))" && chmod -R a+rX /opt/speech-model

FROM ${BASE}
# For scans in scripts that the built-in OCR lacks, such as "tesseract-ocr tesseract-ocr-rus".
ARG OCR_PACKAGES=""
RUN apt-get update --quiet \
    && apt-get install --quiet --yes --no-install-recommends ${OCR_PACKAGES} \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb \
    && useradd --uid 10001 --home-dir /var/lib/studybus --create-home --shell /usr/sbin/nologin studybus \
    && install --directory --owner studybus --mode 700 /backups
COPY --from=build /opt/studybus /opt/studybus
COPY --from=build /opt/embedding-model /opt/embedding-model
COPY --from=build /opt/answer-model /opt/answer-model
COPY --from=build /opt/speech-model /opt/speech-model
ENV PATH=/opt/studybus/bin:$PATH \
    STUDYBUS_SPEECH_MODEL=/opt/speech-model \
    STUDYBUS_ANSWER_MODEL_DIR=/opt/answer-model \
    PYTHONUNBUFFERED=1 \
    STUDYBUS_HOME=/var/lib/studybus \
    STUDYBUS_EMBEDDING_MODEL_DIR=/opt/embedding-model
USER 10001:10001
WORKDIR /var/lib/studybus
ENTRYPOINT ["studybus"]
CMD ["--help"]
