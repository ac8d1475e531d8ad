"""The embedded NATS server: finding or getting the program, and configuring it."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock
from platformdirs import user_cache_path

from studybus.bus.settings import access_file
from studybus.errors import Misconfigured
from studybus_services.cli.local.ports import free_port, is_free

_SYSTEM_FOLDERS = ("/usr/sbin", "/usr/local/sbin", "/usr/local/bin", "/opt/homebrew/bin")


def installed_nats_server() -> str | None:
    folders = [os.environ.get("PATH", ""), *_SYSTEM_FOLDERS, str(user_cache_path("studybus"))]
    return shutil.which("nats-server", path=os.pathsep.join(folders))


def find_nats_server() -> str:
    """From PATH, else the distribution's package, unpacked into the user's cache without root."""
    if found := installed_nats_server():
        return found
    cache = user_cache_path("studybus", ensure_exists=True)
    with FileLock(cache / "nats-server.lock"):
        if not installed_nats_server() and shutil.which("apt-get") and shutil.which("dpkg"):
            print("Getting nats-server from the distribution's packages…", file=sys.stderr)
            _unpack_package(cache)
    if found := installed_nats_server():
        return found
    how = "brew install nats-server" if sys.platform == "darwin" else "your package manager, or from nats.io/download"
    raise Misconfigured(f"nats-server 2.9 or later is needed on PATH: install it with {how}.")


def _unpack_package(cache: Path) -> None:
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


def configure(home: Path) -> Path:
    """Writes the server's configuration. Its address and credential stay the same while the port is free."""
    access = access_file(home)
    access.parent.mkdir(mode=0o700, exist_ok=True)
    known = urlsplit(json.loads(access.read_text())["url"]) if access.exists() else None
    password = (known and known.password) or f"p{secrets.token_hex(20)}"
    port = known.port if known and known.port and is_free(known.port) else free_port()
    _write_private(access, json.dumps({"url": f"nats://studybus:{password}@127.0.0.1:{port}"}))
    config = access.with_name("server.conf")
    # The store's limit only has to exceed what the streams reserve; each stream has its own.
    _write_private(
        config,
        f"listen: 127.0.0.1:{port}\n"
        f'authorization {{ user: studybus, password: "{password}", timeout: 10 }}\n'
        'jetstream { store_dir: ".", max_file_store: 16TB }\n',
    )
    return config


def _write_private(path: Path, text: str) -> None:
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as fresh:
        fresh.write(text)
    Path(fresh.name).replace(path)
