"""The overlays, before a real API server. No pod runs."""

import json
import secrets
from pathlib import Path

import pytest
import yaml

from studybus_services.cli.local.ports import free_port
from tests.deploy.declared import AGENTS, BACKUP_JOBS, OWNERS, SERVICES, check_settings
from tests.deploy.manifests import OVERLAYS, arguments_of, container_of, labels_of, rendered
from tests.deploy.programs import DEPLOY, attempt, new_passwords, run, running, until

pytestmark = pytest.mark.timeout(300)
THEN = "2020-01-01T00:00:00Z"
every_overlay = pytest.mark.parametrize("overlay", OVERLAYS)


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    folder, token = tmp_path_factory.mktemp("kubernetes"), secrets.token_hex()
    store, peer, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    (folder / "tokens").write_text(f"{token},operator,1,system:masters\n")
    (folder / "config").touch()
    run("openssl", "genrsa", "-out", folder / "key", "2048")
    etcd = ["etcd", f"--listen-client-urls={store}", f"--advertise-client-urls={store}", f"--listen-peer-urls={peer}"]
    server = [
        "kube-apiserver",
        f"--etcd-servers={store}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        f"--secure-port={port}",
        "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=10.0.0.0/24",
        "--authorization-mode=RBAC",
        "--cert-dir=.",
        "--token-auth-file=tokens",
        "--service-account-issuer=studybus",
        "--service-account-key-file=key",
        "--service-account-signing-key-file=key",
    ]
    command = ["kubectl", f"--kubeconfig={folder}/config", f"--cache-dir={folder}/cache", f"--token={token}"]
    command += [f"--server=https://127.0.0.1:{port}", f"--certificate-authority={folder}/apiserver.crt"]
    with running(*etcd, log=folder / "etcd.log", cwd=folder), running(*server, log=folder / "server.log", cwd=folder):
        until(lambda: attempt(*command, "get", "--raw=/readyz").returncode == 0)
        definition = Path(__file__).with_name("scaled-object-crd.yaml")
        run(*command, "apply", "--filename", definition)
        until(lambda: attempt(*command, "get", "scaledobjects").returncode == 0)
        run(*command, "apply", "--filename=-", input=yaml.dump(rendered("school").named("Namespace", "studybus")))
        yield command


@pytest.fixture(scope="module")
def secret(tmp_path_factory):
    given = {"DATABASE_URL": "postgresql://studybus@database.example.org/studybus", "ANTHROPIC_API_KEY": "dummy"}
    given["STUDYBUS_OIDC_CLIENT_SECRET"] = "dummy"
    return new_passwords(tmp_path_factory.mktemp("secret") / "env") | given


def apply(kubectl, text):
    return attempt(*kubectl, "apply", "--dry-run=server", "--warnings-as-errors", "--filename=-", input=text)


@every_overlay
def test_the_api_server_accepts_it_with_no_warning(kubectl, overlay):
    applied = apply(kubectl, rendered(overlay).text)
    assert (applied.returncode, applied.stderr) == (0, "")
    assert len(applied.stdout.splitlines()) == len(rendered(overlay).objects)


@pytest.mark.parametrize(
    ("kind", "right", "wrong", "objection"),
    [
        ("Deployment", "runAsNonRoot: true", "runAsNonRoot: false", 'violate PodSecurity "restricted'),
        ("Deployment", "livenessProbe", "livelinessProbe", "unknown field"),
        ("ScaledObject", "lagThreshold", "lagLimit", "unknown field"),
    ],
)
def test_the_api_server_refuses_a_spoilt_copy(kubectl, kind, right, wrong, objection):
    applied = apply(kubectl, yaml.dump(rendered("autoscaled").named(kind, "studybus-tutor")).replace(right, wrong))
    assert applied.returncode != 0
    assert objection in applied.stderr


@every_overlay
def test_every_service_is_served_with_known_settings_and_only_the_secrets_that_it_needs(overlay, secret):
    manifests = rendered(overlay)
    ours = {name: each for name, each in manifests.workloads.items() if "studybus" in container_of(each)["image"]}
    assert set(ours) == {*SERVICES, *BACKUP_JOBS, "migrate"}
    for name, workload in ours.items():
        environment = manifests.environment(workload, secret)
        check_settings(environment)
        if name not in BACKUP_JOBS:
            assert arguments_of(workload, environment) == (["migrate"] if name == "migrate" else ["serve", name])
        assert ("STUDYBUS_DATABASE_URL" in environment) == (name in {*OWNERS, *BACKUP_JOBS, "migrate"})
        assert ("STUDYBUS_OIDC_CLIENT_SECRET" in environment) == (name == "gateway")
        assert ("ANTHROPIC_API_KEY" in environment) == (name in AGENTS)


@every_overlay
def test_every_workload_is_probed_limited_and_pinned_to_a_version(overlay):
    for name, workload in rendered(overlay).workloads.items():
        container = container_of(workload)
        assert container["resources"]["limits"]["memory"], name
        assert container["image"].partition(":")[2] not in ("", "latest"), name
        assert name in {*BACKUP_JOBS, "migrate"} or {"livenessProbe", "readinessProbe"} <= set(container), name


@every_overlay
def test_a_pod_has_longer_to_stop_than_it_takes_to_drain(overlay, secret):
    for workload in map(rendered(overlay).workloads.get, SERVICES):
        drain = float(rendered(overlay).environment(workload, secret)["STUDYBUS_DRAIN_SECONDS"])
        assert workload["spec"]["template"]["spec"]["terminationGracePeriodSeconds"] > drain + 10


@every_overlay
def test_each_selector_finds_its_one_workload(overlay):
    manifests = rendered(overlay)

    def selected(labels):
        (name,) = (name for name, each in manifests.workloads.items() if labels.items() <= labels_of(each).items())
        return name

    budgets = [selected(each["spec"]["selector"]["matchLabels"]) for each in manifests.of("PodDisruptionBudget")]
    assert sorted(budgets) == sorted({*SERVICES, "nats"})
    for service in manifests.of("Service"):
        open_ports = container_of(manifests.workloads[selected(service["spec"]["selector"])])["ports"]
        for port in service["spec"]["ports"]:
            assert any(port.get("targetPort", port["port"]) in each.values() for each in open_ports)


@every_overlay
def test_the_ingress_sends_the_public_address_to_the_gateway(overlay, secret):
    manifests = rendered(overlay)
    (ingress,) = (each["spec"] for each in manifests.of("Ingress"))
    (rule,) = ingress["rules"]
    assert ingress["tls"][0]["hosts"] == [rule["host"]]
    public_url = manifests.environment(manifests.workloads["gateway"], secret)["STUDYBUS_PUBLIC_URL"]
    assert public_url == f"https://{rule['host']}"
    backend = manifests.named("Service", rule["http"]["paths"][0]["backend"]["service"]["name"])
    assert backend["spec"]["selector"]["app.kubernetes.io/name"] == "gateway"


def test_keda_alone_sets_the_replicas_of_all_but_the_gateway():
    manifests, scaled = rendered("autoscaled"), {}
    for scaler in (each["spec"] for each in manifests.of("ScaledObject")):
        target, (trigger,) = manifests.named("Deployment", scaler["scaleTargetRef"]["name"]), scaler["triggers"]
        assert "replicas" not in target["spec"]
        assert scaler["minReplicaCount"] == 2
        scaled[labels_of(target)["app.kubernetes.io/name"]] = trigger["metadata"].get("consumer", trigger["type"])
    assert scaled == {agent: agent for agent in AGENTS} | {"history": "cpu", "library": "cpu"}


def test_no_service_is_applied_until_the_migration_has_succeeded(kubectl, tmp_path):
    """Last, as it changes the cluster. No controller runs, so the test reports how the job ended."""
    inside, log = [*kubectl, "--namespace=studybus"], tmp_path / "log"

    def present(kinds):
        return {each["metadata"]["name"] for each in json.loads(run(*inside, "get", kinds, "--output=json"))["items"]}

    def apply_while_the_job(status, *conditions):
        log.write_text("")
        with running(DEPLOY / "apply.sh", DEPLOY / "overlays/autoscaled", *kubectl[1:], log=log) as script:
            until(lambda: script.poll() is not None or "Waiting for the migration" in log.read_text())
            assert not [name for name in present("deployments,cronjobs,scaledobjects") if name.startswith("studybus")]
            assert "nats" in present("statefulsets")
            status |= {"startTime": THEN, "conditions": [{"type": each, "status": "True"} for each in conditions]}
            ending = ["--subresource=status", "--type=merge", "--patch", json.dumps({"status": status})]
            run(*inside, "patch", "job/studybus-migrate", *ending)
            return script.wait(60)

    assert apply_while_the_job({}, "FailureTarget", "Failed") == 1
    assert "no service was changed" in log.read_text()
    assert apply_while_the_job({"completionTime": THEN}, "SuccessCriteriaMet", "Complete") == 0, log.read_text()
    assert present("deployments,cronjobs") >= {f"studybus-{name}" for name in SERVICES | BACKUP_JOBS}
    run(*inside, "create", "job", "restore", "--from=cronjob/studybus-restore", "--warnings-as-errors")
