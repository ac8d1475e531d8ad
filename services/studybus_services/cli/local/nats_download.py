"""Getting nats-server without root: its makers' release, or the distribution's package."""

import hashlib
import io
import platform
import re
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from pathlib import Path

from studybus.errors import Failed

VERSION = "2.14.5"
RELEASES = "https://github.com/nats-io/nats-server/releases/download"
_PROCESSORS = {"x86_64": "amd64", "aarch64": "arm64"}
_SECONDS = 30


def program_name() -> str:
    return "nats-server.exe" if platform.system() == "Windows" else "nats-server"


def download_release(releases: str, cache: Path) -> None:
    """Nothing is kept unless the archive matches the checksum that was published with it."""
    system, processor = platform.system().lower(), platform.machine().lower()
    stem = f"nats-server-v{VERSION}-{system}-{_PROCESSORS.get(processor, processor)}"
    sums = _fetch(f"{releases}/v{VERSION}/SHA256SUMS").decode(errors="replace")
    listed = re.search(rf"^([0-9a-f]{{64}}) +\*?({re.escape(stem)}\.(?:tar\.gz|zip))\s*$", sums, re.MULTILINE)
    if listed is None:
        raise Failed(f"Its makers publish no {stem}.")
    archive = _fetch(f"{releases}/v{VERSION}/{listed[2]}")
    if hashlib.sha256(archive).hexdigest() != listed[1]:
        raise Failed("The download did not match its makers' checksum, and was thrown away.")
    fresh = cache / "nats-server.new"
    fresh.write_bytes(_unpacked(archive, listed[2], f"{stem}/{program_name()}"))
    fresh.chmod(0o755)
    fresh.replace(cache / program_name())


def unpack_debian_package(cache: Path) -> None:
    if not (shutil.which("apt-get") and shutil.which("dpkg")):
        return
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        folder = Path(scratch)

        def succeeds(*command: str) -> bool:
            return subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode == 0

        if not succeeds("apt-get", "download", "nats-server"):
            # The system's package lists are absent or stale, and only root may renew them: use lists of our own.
            (folder / "lists/partial").mkdir(parents=True)
            private = ("-o", f"Dir::State::Lists={folder / 'lists'}", "-o", f"Dir::Cache={folder}")
            succeeds("apt-get", *private, "update")
            succeeds("apt-get", *private, "download", "nats-server")
        for package in folder.glob("nats-server*.deb"):
            succeeds("dpkg", "-x", package.name, "unpacked")
        for program in folder.glob("unpacked/usr/*bin/nats-server"):
            program.replace(cache / "nats-server")


def _fetch(url: str) -> bytes:
    import httpx2

    try:
        return httpx2.get(url, follow_redirects=True, timeout=_SECONDS).raise_for_status().content
    except httpx2.HTTPError as error:
        raise Failed(f"Its makers' release could not be downloaded ({type(error).__name__}).") from None


def _unpacked(archive: bytes, name: str, member: str) -> bytes:
    try:
        if name.endswith(".zip"):
            return zipfile.ZipFile(io.BytesIO(archive)).read(member)
        with tarfile.open(fileobj=io.BytesIO(archive)) as packed:
            return (packed.extractfile(member) or io.BytesIO()).read()
    except (KeyError, tarfile.TarError, zipfile.BadZipFile):
        raise Failed(f"{name} does not hold {member}.") from None
