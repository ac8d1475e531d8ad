import functools
import hashlib
import io
import platform
import tarfile
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from studybus.errors import Misconfigured
from studybus_services.cli.local import nats_download, nats_server
from studybus_services.cli.local.nats_download import VERSION

PROGRAM = b"#!/bin/sh\necho a server\n"


@pytest.fixture
def release(tmp_path, monkeypatch):
    """The folder of a release on a loopback server, on a machine that has no nats-server and no apt."""
    (folder := tmp_path / f"v{VERSION}").mkdir()
    (cache := tmp_path / "cache").mkdir()
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setattr(nats_download, "RELEASES", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(nats_server, "_SYSTEM_FOLDERS", ())
    monkeypatch.setattr(nats_server, "user_cache_path", lambda *_, **__: cache)
    monkeypatch.setenv("PATH", "")
    yield folder
    server.shutdown()
    server.server_close()


def be(monkeypatch, system, machine):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)


def publish(folder, target, suffix, program="nats-server"):
    stem = f"nats-server-v{VERSION}-{target}"
    archive = folder / f"{stem}.{suffix}"
    if suffix == "zip":
        with zipfile.ZipFile(archive, "w") as packed:
            packed.writestr(f"{stem}/{program}", PROGRAM)
    else:
        with tarfile.open(archive, "w:gz") as packed:
            (member := tarfile.TarInfo(f"{stem}/{program}")).size = len(PROGRAM)
            packed.addfile(member, io.BytesIO(PROGRAM))
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    (folder / "SHA256SUMS").write_text(f"{'0' * 64}  {stem}.deb\n{digest}  {archive.name}\n")
    return archive


@pytest.mark.parametrize(
    ("system", "machine", "published"),
    [
        ("Linux", "x86_64", ("linux-amd64", "tar.gz")),
        ("Linux", "aarch64", ("linux-arm64", "tar.gz")),
        ("Darwin", "arm64", ("darwin-arm64", "tar.gz")),
        ("Windows", "AMD64", ("windows-amd64", "zip", "nats-server.exe")),
    ],
)
def test_the_makers_release_is_fetched_once(release, monkeypatch, system, machine, published):
    be(monkeypatch, system, machine)
    archive = publish(release, *published)
    found = nats_server.find_nats_server()
    archive.unlink()
    with open(nats_server.find_nats_server(), "rb") as program:
        assert (program.name, program.read()) == (found, PROGRAM)


def test_a_download_that_does_not_match_its_checksum_is_not_kept(release, monkeypatch):
    be(monkeypatch, "Darwin", "x86_64")
    with publish(release, "darwin-amd64", "tar.gz").open("ab") as archive:
        archive.write(b"more")
    with pytest.raises(Misconfigured, match=r"did not match its makers' checksum.*`brew install nats-server`"):
        nats_server.find_nats_server()
    assert {each.name for each in (release.parent / "cache").iterdir()} <= {"nats-server.lock"}


def test_with_no_download_the_message_gives_the_systems_own_command(release, monkeypatch):
    be(monkeypatch, "Windows", "AMD64")
    with pytest.raises(Misconfigured, match=r"could not be downloaded.*`winget install NATSAuthors\.NATSServer`"):
        nats_server.find_nats_server()
