"""Running the real programs that the deployment's checks use."""

import contextlib
import subprocess
import time

import httpx2
import psutil

from tests.support.bus import ROOT

DEPLOY = ROOT / "deploy"
MONITORING = DEPLOY / "components" / "monitoring"


def attempt(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


def run(*command, **options):
    """Its standard output, once it has succeeded."""
    done = attempt(*command, **options)
    assert done.returncode == 0, f"{command[0]} failed:\n{done.stdout[-4000:]}\n{done.stderr[-4000:]}"
    return done.stdout


@contextlib.contextmanager
def running(*command, log, **options):
    with log.open("a") as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, **options)
    try:
        yield process
    finally:
        if process.poll() is None:
            for each in (*psutil.Process(process.pid).children(recursive=True), process):
                with contextlib.suppress(psutil.NoSuchProcess):
                    each.kill()
        process.wait()


def until(check, seconds=120):
    """The first true value of `check`. A server that does not answer yet counts as false."""
    give_up = time.monotonic() + seconds
    while True:
        with contextlib.suppress(httpx2.TransportError):
            if value := check():
                return value
        assert time.monotonic() < give_up, f"{check} did not come true in {seconds} s"
        time.sleep(0.25)


def new_passwords(file):
    run(DEPLOY / "passwords.sh", file)
    return dict(line.split("=", 1) for line in file.read_text().splitlines())


web = httpx2.Client(trust_env=False, timeout=30)
