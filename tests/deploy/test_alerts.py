import os
from pathlib import Path

import yaml

from studybus_services.cli.local.ports import free_port
from tests.deploy.programs import MONITORING, run, running, until, web

CASES = Path(__file__).with_name("alert-cases.yml")


def test_promtool_accepts_the_configuration_for_compose():
    assert "rules found" in run("promtool", "check", "config", MONITORING / "prometheus/compose.yml")


def test_prometheus_starts_with_the_configuration_for_kubernetes(tmp_path):
    """Debian's promtool is built without pod discovery, so it cannot read this one."""
    address, log = f"127.0.0.1:{free_port()}", tmp_path / "log"
    command = [
        "prometheus",
        f"--config.file={MONITORING / 'prometheus/kubernetes.yml'}",
        f"--web.listen-address={address}",
    ]
    with running(*command, log=log, cwd=tmp_path, env={"PATH": os.environ["PATH"]}) as server:
        until(lambda: server.poll() is not None or web.get(f"http://{address}/-/ready").is_success)
        assert server.poll() is None, log.read_text()
        assert web.get(f"http://{address}/api/v1/rules").json()["data"]["groups"][0]["rules"]


def test_alerts_fire_and_keep_quiet_as_the_cases_say():
    assert "SUCCESS" in run("promtool", "test", "rules", CASES)


def test_every_alert_fires_in_some_case():
    (group,) = yaml.safe_load((MONITORING / "prometheus/alerts.yml").read_text())["groups"]
    cases = yaml.safe_load(CASES.read_text())["tests"]
    fired = " ".join(
        s["labels"] for case in cases for moment in case["promql_expr_test"] for s in moment["exp_samples"]
    )
    assert [rule["alert"] for rule in group["rules"] if f'"{rule["alert"]}"' not in fired] == []
