"""The image, built by buildah, and run with Compose's settings where there is no network but loopback."""

import json
import os
import re
import shutil
import ssl

import pytest
from PIL import Image, ImageDraw, ImageFont

from studybus import sample
from studybus.registry import registered
from studybus_services.cli.local.nats_server import find_nats_server
from tests.deploy.manifests import compose_services, container_of, rendered
from tests.deploy.programs import DEPLOY, attempt, new_passwords, run, running, until
from tests.support.bus import ROOT

pytestmark = pytest.mark.timeout(2400)
AUTHORITIES = "/etc/ssl/certs/ca-certificates.crt"


@pytest.fixture(scope="module")
def buildah(tmp_path_factory):
    """The command, with a store of its own that holds the image `studybus`."""
    store = tmp_path_factory.mktemp("images")
    command = ["env", "BUILDAH_ISOLATION=chroot", "buildah", "--storage-driver=vfs"]
    command += [f"--root={store}/root", f"--runroot={store}/run"]
    base = run(*command, "from", "scratch").strip()
    run(*command, "add", base, ROOT / ".tools/deploy/base-image.tar", "/")
    # The build downloads as this machine does: with its authorities, and its settings for the model hub.
    run(*command, "copy", base, os.path.realpath(ssl.get_default_verify_paths().cafile or AUTHORITIES), AUTHORITIES)
    hub = {name: value for name, value in os.environ.items() if name.startswith("HF_HUB_")}
    variables = hub | {"PIP_CERT": AUTHORITIES, "SSL_CERT_FILE": AUTHORITIES, "PATH": "/usr/sbin:/usr/bin"}
    run(*command, "config", *(f"--env={name}={value}" for name, value in variables.items()), base)
    run(*command, "commit", "--rm", base, "localhost/base")
    run(*command, "build", "--pull-never", "--build-arg=BASE=localhost/base", "--tag=studybus", ROOT)
    yield command
    shutil.rmtree(store)


@pytest.fixture(scope="module")
def container(buildah):
    return run(*buildah, "from", "--pull-never", "studybus").strip()


@pytest.fixture
def offline(tmp_path):
    """What to put before a command to run it in one network namespace, which has only loopback."""
    script = "ip link set lo up && echo up && exec sleep 3600"
    with running("unshare", "--net", "sh", "-c", script, log=tmp_path / "network.log") as holder:
        until(lambda: (tmp_path / "network.log").read_text() == "up\n", 30)
        yield ["nsenter", f"--net=/proc/{holder.pid}/ns/net"]


def test_it_runs_studybus_as_the_user_that_the_manifests_name(buildah, container):
    config = json.loads(run(*buildah, "inspect", "--type=image", "studybus"))["OCIv1"]["config"]
    tutor = rendered("school").workloads["tutor"]
    assert config["Entrypoint"] == ["studybus"]
    assert "command" not in container_of(tutor)
    user = int(run(*buildah, "run", container, "id", "-u"))
    assert user == tutor["spec"]["template"]["spec"]["securityContext"]["runAsUser"] != 0
    assert run(*buildah, "run", container, "find", "/opt", "-writable") == ""


def test_it_holds_the_speech_model_and_a_place_for_backups(buildah, container):
    load = "import ctranslate2, os; print(ctranslate2.models.Whisper(os.environ['STUDYBUS_SPEECH_MODEL']).n_mels)"
    assert run(*buildah, "run", container, "python", "-c", load).strip() == "80"
    assert run(*buildah, "run", container, "find", "/backups", "-writable").strip() == "/backups"


def test_the_services_answer_from_inside_it_with_no_network(buildah, container, offline, tmp_path):
    passwords = new_passwords(tmp_path / "env")
    gateway = compose_services(tmp_path / "env")["gateway"]
    settings = {name: value or "" for name, value in gateway["environment"].items()}
    settings |= {"STUDYBUS_DATABASE_URL": "", "OTEL_EXPORTER_OTLP_ENDPOINT": ""}
    variables = [f"--env={name}={on_loopback(value)}" for name, value in settings.items()]
    inside = [*offline, *buildah, "run", "--network=host", *variables, f"--volume={scans(tmp_path)}:/scans", container]
    health_check = [*inside, *gateway["healthcheck"]["test"][1:]]
    assert "Connection refused" in attempt(*health_check).stderr

    nats = shutil.copytree(DEPLOY / "base/nats", tmp_path / "nats") / "server.conf"
    nats.write_text(on_loopback(nats.read_text()).replace("/data", str(tmp_path / "data")))
    with (
        running(*offline, find_nats_server(), "-c", nats, log=tmp_path / "nats.log", env=os.environ | passwords),
        running(*inside, "studybus", "serve", *registered(), log=tmp_path / "log") as serving,
    ):
        until(lambda: serving.poll() is not None or attempt(*health_check).returncode == 0)
        assert serving.poll() is None, (tmp_path / "log").read_text()
        chapter = run(*inside, "python", "-c", "from studybus import sample; print(sample.CHAPTER)").strip()
        run(*inside, "studybus", "add", chapter, "/scans/page.png", "/scans/notes.tex")
        assert "Moon" in run(*inside, "studybus", "docs", "show", "notes.tex")
        assert "mitochondria" in run(*inside, "studybus", "docs", "show", "page.png")
        end = json.loads(run(*inside, "studybus", "ask", sample.REQUEST, "--json"))
        page = "import urllib.request as web; print(web.urlopen('http://127.0.0.1:8420/').read())"
        assert "<title>" in run(*inside, "python", "-c", page)

    made = [(artifact["kind"], artifact["verdict"]["status"], artifact["notices"]) for artifact in end["artifacts"]]
    assert [(kind, status) for kind, status, _ in made] == [("explanation", "verified"), ("quiz", "verified")]
    # Without its model the library would search by keywords alone, and say so.
    assert "keyword" not in str(made)
    assert '"warning"' not in (tmp_path / "log").read_text()


def on_loopback(text):
    return re.sub(r"0\.0\.0\.0|(?<=nats://)nats", "127.0.0.1", text)


def scans(folder):
    page = Image.new("L", (1400, 200), "white")
    words = "The mitochondria release energy from sugar."
    ImageDraw.Draw(page).text((40, 60), words, font=ImageFont.load_default(56))
    (folder / "scans").mkdir()
    page.save(folder / "scans" / "page.png")
    (folder / "scans" / "notes.tex").write_text(r"\section{Tides} The \emph{Moon} raises them.")  # For pandoc.
    return folder / "scans"
