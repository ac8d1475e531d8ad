"""The rendered overlays and the Compose model, read as Kubernetes and Docker would read them."""

import json
import os
import re
from functools import cache

import yaml

from tests.deploy.programs import DEPLOY, run
from tests.support.bus import ROOT

OVERLAYS = sorted(folder.name for folder in (DEPLOY / "overlays").iterdir())


class Manifests:
    def __init__(self, text):
        self.text = text
        self.objects = list(yaml.safe_load_all(text))

    def of(self, *kinds):
        return [each for each in self.objects if each["kind"] in kinds]

    def named(self, kind, name):
        (found,) = (each for each in self.of(kind) if each["metadata"]["name"] == name)
        return found

    @property
    def workloads(self):
        """By their name label."""
        found = self.of("Deployment", "StatefulSet", "Job") + [
            each["spec"]["jobTemplate"] for each in self.of("CronJob")
        ]
        return {labels_of(each)["app.kubernetes.io/name"]: each for each in found}

    def environment(self, workload, secret, pod="pod"):
        values, container = {}, container_of(workload)
        fields = {f"metadata.labels['{key}']": value for key, value in labels_of(workload).items()}
        for source in container.get("envFrom", ()):
            values |= self.named("ConfigMap", source["configMapRef"]["name"])["data"]
        for variable in container.get("env", ()):
            match variable.get("valueFrom"):
                case None:
                    values[variable["name"]] = expand(variable["value"], values)
                case {"fieldRef": {"fieldPath": path}}:
                    values[variable["name"]] = pod if path == "metadata.name" else fields[path]
                case {"secretKeyRef": {"name": "studybus", "key": key} as source}:
                    if key in secret or not source.get("optional"):
                        values[variable["name"]] = secret[key]
                case unknown:
                    raise AssertionError(f"Nothing provides {unknown}")
        return values

    def files(self, workload):
        """What its config maps put in the container, by path."""
        volumes = {each["name"]: each for each in workload["spec"]["template"]["spec"].get("volumes", ())}
        return {
            f"{mount['mountPath']}/{name}": text
            for mount in container_of(workload).get("volumeMounts", ())
            if (source := volumes.get(mount["name"], {}).get("configMap"))
            for name, text in self.named("ConfigMap", source["name"])["data"].items()
        }


@cache
def rendered(overlay):
    return Manifests(run("kubectl", "kustomize", DEPLOY / "overlays" / overlay))


def labels_of(workload):
    return workload["spec"]["template"]["metadata"]["labels"]


def container_of(workload):
    (container,) = workload["spec"]["template"]["spec"]["containers"]
    return container


def arguments_of(workload, environment):
    container = container_of(workload)
    return [expand(each, environment) for each in (*container.get("command", ()), *container.get("args", ()))]


def probe_of(workload, kind):
    """Its port and path."""
    container = container_of(workload)
    request = container[f"{kind}Probe"]["httpGet"]
    return {port["name"]: port["containerPort"] for port in container["ports"]}[request["port"]], request["path"]


def expand(text, values):
    """Stricter than Kubernetes, which leaves a variable that is not yet defined as it stands."""
    return re.sub(r"\$\((\w+)\)", lambda found: values[found[1]], text)


def compose_command(env_file):
    return ["env", "-i", f"PATH={os.environ['PATH']}", "docker-compose", "--env-file", env_file, "config"]


def compose_services(env_file):
    return json.loads(run(*compose_command(env_file), "--format", "json", cwd=ROOT))["services"]
