"""An overlay's pods as processes. Each has a loopback address of its own, so the manifests' ports stand as written."""

import contextlib
import os
import random
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from studybus_services.cli.local.nats_server import find_nats_server
from tests.deploy.declared import SERVICES
from tests.deploy.manifests import arguments_of, container_of, probe_of
from tests.deploy.programs import running, until, web
from tests.support.bus import STUDYBUS
from tests.support.postgres import Postgres


@dataclass
class Pod:
    name: str
    workload: dict
    address: str
    folder: Path
    process: subprocess.Popen | None = None

    def url(self, port, path=""):
        return f"http://{self.address}:{port}{path}"

    def passes(self, probe):
        return web.get(self.url(*probe_of(self.workload, probe))).is_success

    @property
    def log(self):
        return (self.folder / "log").read_text()


class Cluster:
    """Only addresses and paths are changed. `more` is for what an operator would add, such as a model's address."""

    def __init__(self, manifests, secret, folder, more):
        self.manifests, self.secret, self._more = manifests, secret, more
        self._stack = contextlib.ExitStack()
        network = f"127.{random.randrange(1, 255)}.{random.randrange(255)}"
        self.pods = {}
        for name, workload in manifests.workloads.items():
            for pod in (f"{name}-{number}" for number in range(workload["spec"].get("replicas", 1))):
                (folder / pod).mkdir()
                self.pods[pod] = Pod(pod, workload, f"{network}.{len(self.pods) + 1}", folder / pod)

    def __enter__(self):
        with contextlib.ExitStack() as undo:
            undo.push(self._stack)
            self.postgres = self._stack.enter_context(Postgres())
            self._set_up_database()
            # All at once, as `kubectl apply` would: nothing may count on the job having run.
            for pod in self.replicas("nats", "migrate", *SERVICES):
                self.start(pod)
            assert self.pods["migrate-0"].process.wait(300) == 0, self.pods["migrate-0"].log
            self.await_ready(*self.replicas("nats", *SERVICES))
            undo.pop_all()
        return self

    def __exit__(self, *_error):
        self._stack.close()

    def replicas(self, *names):
        return [pod for name in names for pod in self.pods.values() if pod.name.rpartition("-")[0] == name]

    def environment(self, pod):
        given = self.manifests.environment(pod.workload, self.secret, pod.name)
        return {name: self._local(value, pod) for name, value in given.items()}

    def start(self, pod, edit=lambda _path, text: text, more_arguments=()):
        for path, text in self.manifests.files(pod.workload).items():
            file = pod.folder / path.lstrip("/")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(edit(path, self._local(text, pod)))
        environment = self.environment(pod) | self._more | {"PATH": os.environ["PATH"]}
        arguments = [self._local(each, pod) for each in arguments_of(pod.workload, environment)]
        match pod.name.rpartition("-")[0]:
            case "nats":
                command = [find_nats_server(), *arguments[1:]]
            case "prometheus":
                command = ["prometheus", *arguments, *more_arguments]
            case _:
                command = [STUDYBUS, *arguments]
        process = running(*command, log=pod.folder / "log", cwd=pod.folder, env=environment)
        pod.process = self._stack.enter_context(process)

    def await_ready(self, *pods):
        for pod in pods:
            until(lambda: pod.process.poll() is not None or pod.passes("readiness"), 300)  # noqa: B023
            assert pod.process.poll() is None, pod.log

    def _set_up_database(self):
        """As the image does it: a database named after the user, and a password for every connection."""
        given = self.environment(self.pods["postgres-0"])
        self.postgres.execute(f"CREATE DATABASE {given['POSTGRES_USER']}")
        self.postgres.execute(f"ALTER USER {given['POSTGRES_USER']} PASSWORD '{given['POSTGRES_PASSWORD']}'")
        (self.postgres.folder / "data/pg_hba.conf").write_text("host all all 127.0.0.0/8 scram-sha-256\n")
        self.postgres.execute("SELECT pg_reload_conf()")

    def _local(self, text, pod):
        text = text.replace("0.0.0.0", pod.address).replace("@postgres:5432", f"@127.0.0.1:{self.postgres.port}")
        text = re.sub(r"\b(nats-\d)\.nats:", lambda found: f"{self.pods[found[1]].address}:", text)
        text = text.replace("//jaeger:", f"//{self.pods['jaeger-0'].address}:")
        for mount in container_of(pod.workload)["volumeMounts"]:
            text = re.sub(rf'(^|[="]){mount["mountPath"]}\b', rf"\1{pod.folder}{mount['mountPath']}", text)
        return text
