"""`studybus doctor`: tries each thing that the product needs, and says what to mend."""

import asyncio
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from typing import Literal

import click

from studybus import disk
from studybus.bus.settings import access_file, embedded_url
from studybus.contracts.library import EMBED, Texts
from studybus.errors import NotRunning, StudybusError
from studybus.models.trial import Finding, try_models
from studybus.registry import find_service
from studybus.settings import Settings, SettingsGroup
from studybus.testing import Harness
from studybus_services.cli.invocation import FAILED, Invocation, invoked, printable
from studybus_services.cli.local.nats_server import find_nats_server
from studybus_services.cli.local.roster import live_roster
from studybus_services.cli.local.store_watch import store_is_off

OLDEST_NATS = (2, 9)
LEAST_FREE_BYTES = 500 * 2**20
DOWNLOAD_SECONDS = 120
_COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


class _LibrarySettings(SettingsGroup):
    embeddings: Literal["on", "off"] = "on"
    embedding_model_dir: str = ""
    ocr: bool = True
    ocr_languages: str = ""


@click.command()
@invoked
async def doctor(invocation: Invocation) -> int:
    """Check the set-up and say what to mend. A configured model gets a few small calls.

    Exits with 1 if anything is a fault. A warning leaves studybus working with less.
    """
    findings = []
    async for finding in _findings(invocation):
        findings.append(finding)
        if not invocation.json:
            state = click.style(finding.state.ljust(8), fg=_COLOURS[finding.state])
            click.echo(f"{state}{finding.check:<12}{printable(finding.message)}")
    healthy = all(finding.state != "fault" for finding in findings)
    checks = [finding._asdict() for finding in findings]
    invocation.show({"healthy": healthy, "engine": invocation.settings.engine, "checks": checks}, "")
    return 0 if healthy else FAILED


async def _findings(invocation: Invocation) -> AsyncIterator[Finding]:
    checks: dict[str, Callable[[Settings], AsyncIterator[Finding]]] = {
        "home": _home,
        "nats": lambda settings: _own_nats(invocation) if settings.nats_url else _embedded_nats(settings),
        "embeddings": _embeddings,
        "ocr": _ocr,
        "model": try_models,
    }
    for name, check in checks.items():
        try:
            async for finding in check(invocation.settings):
                yield finding
        except StudybusError as error:
            yield Finding(name, "fault", error.message)


async def _home(settings: Settings) -> AsyncIterator[Finding]:
    home = settings.home
    try:
        nearest = next(folder for folder in (home, *home.parents) if folder.exists())
        tempfile.TemporaryFile(dir=nearest).close()
        free = shutil.disk_usage(nearest).free
    except OSError as error:
        if not disk.was_full(error):
            advice = "Set STUDYBUS_HOME to a folder."
            yield Finding("home", "fault", f"{home} cannot be written: {error.strerror}. {advice}")
            return
        free = 0
    if not (free and disk.has_room(nearest)):
        yield Finding("home", "fault", f"The disk is full. Make room on the disk that holds {home}.")
    elif free < LEAST_FREE_BYTES:
        yield Finding("home", "warning", f"{home} has only {free // 2**20} MB free. Make room on its disk.")
    else:
        yield Finding("home", "ok", f"{home} can be written, with {free / 2**30:.1f} GB free.")


async def _own_nats(invocation: Invocation) -> AsyncIterator[Finding]:
    async with invocation.connect():
        yield Finding("nats", "ok", "The server at STUDYBUS_NATS_URL answers.")


async def _embedded_nats(settings: Settings) -> AsyncIterator[Finding]:
    running, access = live_roster(settings.home), access_file(settings.home)
    try:
        embedded_url(settings.home)
    except NotRunning:
        if running:
            advice = "Run `studybus down` and `studybus up`, which makes it again."
            yield Finding("access", "fault", f"{access} is damaged, so commands cannot reach studybus. {advice}")
        elif access.exists():
            yield Finding("access", "warning", f"{access} is damaged. `studybus up` will make it again.")
    if running is not None and await asyncio.to_thread(store_is_off, running.nats_url):
        advice = "It is started again by itself once the disk has room."
        yield Finding("store", "fault", f"nats-server's store does not answer, as after a full disk. {advice}")
    program = await asyncio.to_thread(find_nats_server)
    version = re.search(r"(\d+)\.(\d+)\.\d+", await asyncio.to_thread(_output_of, program, "--version"))
    if version and (int(version[1]), int(version[2])) >= OLDEST_NATS:
        yield Finding("nats", "ok", f"nats-server {version[0]} is at {program}.")
    else:
        state = f"is version {version[0]}" if version else "does not run"
        yield Finding("nats", "fault", f"{program} {state}. Put nats-server 2.9 or later on PATH.")


async def _embeddings(settings: Settings) -> AsyncIterator[Finding]:
    options = settings.group(_LibrarySettings)
    if options.embeddings == "off":
        yield Finding("embeddings", "ok", "Turned off: search is by keyword alone.")
    elif await _library_embeds(options.embedding_model_dir):
        yield Finding("embeddings", "ok", "The search model loads and runs.")
    else:
        advice = (
            f"Check that {options.embedding_model_dir} holds tokenizer.json and onnx/model_quantized.onnx."
            if options.embedding_model_dir
            else "Allow a 23 MB download from huggingface.co, or set STUDYBUS_EMBEDDING_MODEL_DIR."
        )
        yield Finding("embeddings", "warning", f"The search model does not load, so search is by keyword. {advice}")


async def _library_embeds(model_folder: str) -> bool:
    """Asks a real library in a throwaway home, so that nothing need be running."""
    give_up = time.monotonic() + DOWNLOAD_SECONDS
    async with Harness(find_service("library")(), settings={"STUDYBUS_EMBEDDING_MODEL_DIR": model_folder}) as harness:
        while (asked := time.monotonic()) < give_up:
            if (await harness.call(EMBED, "me", Texts(texts=["A sentence."]))).packed:
                return True
            if time.monotonic() - asked < 1:  # It waits while the model is on its way, and not once that has failed.
                break
    return False


async def _ocr(settings: Settings) -> AsyncIterator[Finding]:
    options = settings.group(_LibrarySettings)
    if not options.ocr:
        yield Finding("ocr", "ok", "Turned off: scanned pages are named as unread.")
    elif not options.ocr_languages:
        yield Finding("ocr", "ok", "Built in, for print in Latin letters, Chinese and Japanese.")
    elif (program := shutil.which("tesseract")) is None:
        advice = "Install it, or unset STUDYBUS_OCR_LANGUAGES. Until then the built-in OCR is used."
        yield Finding("ocr", "warning", f"tesseract is missing, and {options.ocr_languages} is asked for. {advice}")
    else:
        installed = (await asyncio.to_thread(_output_of, program, "--list-langs")).splitlines()
        if missing := [language for language in options.ocr_languages.split("+") if language not in installed]:
            advice = "Install its language data, or change STUDYBUS_OCR_LANGUAGES."
            yield Finding("ocr", "warning", f"tesseract cannot read {', '.join(missing)}. {advice}")
        else:
            yield Finding("ocr", "ok", f"tesseract reads {options.ocr_languages}.")


def _output_of(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=30).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
