"""The embedded NATS server: finding or getting the program, and configuring it."""

import contextlib
import json
import os
import platform
import secrets
import shutil
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock
from platformdirs import user_cache_path

from studybus.bus.settings import access_file, embedded_url
from studybus.errors import Failed, Misconfigured, NotRunning
from studybus_services.cli.local import nats_download
from studybus_services.cli.local.ports import free_port, is_free

_SYSTEM_FOLDERS = ("/usr/sbin", "/usr/local/sbin", "/usr/local/bin", "/opt/homebrew/bin")
_INSTALL_COMMANDS = {"Darwin": "brew install nats-server", "Windows": "winget install NATSAuthors.NATSServer"}


def installed_nats_server() -> str | None:
    folders = [os.environ.get("PATH", ""), *_SYSTEM_FOLDERS, str(user_cache_path("studybus"))]
    return shutil.which(nats_download.program_name(), path=os.pathsep.join(filter(None, folders)))


def find_nats_server() -> str:
    """From PATH; else it is fetched into the user's cache."""
    if found := installed_nats_server():
        return found
    cache, cause = user_cache_path("studybus", ensure_exists=True), ""
    with FileLock(cache / "nats-server.lock"):
        if not installed_nats_server():
            print("Getting nats-server…", file=sys.stderr)
            try:
                nats_download.download_release(nats_download.RELEASES, cache)
            except Failed as error:
                cause = error.message
                nats_download.unpack_debian_package(cache)
    if found := installed_nats_server():
        return found
    how = _INSTALL_COMMANDS.get(platform.system(), "sudo apt-get install nats-server")
    raise Misconfigured(f"nats-server 2.9 or later is needed. {cause} Get it with `{how}`, or from nats.io.")


def configure(home: Path) -> Path:
    """Writes the server's configuration. Its address and credential stay the same while the port is free."""
    access = access_file(home)
    access.parent.mkdir(mode=0o700, exist_ok=True)
    known = None
    with contextlib.suppress(NotRunning):  # A file that is missing or damaged is made again.
        known = urlsplit(embedded_url(home))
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
