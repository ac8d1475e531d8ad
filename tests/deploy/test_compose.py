"""The Compose file: Compose's own validation, and what that lets pass. No container runs."""

import stat
from pathlib import Path

import pytest
import yaml

from studybus.settings import Settings
from studybus.web_address import WebAddress
from studybus_services.gateway.settings import GatewaySettings, check
from tests.deploy.declared import AGENTS, OWNERS, SERVICES, check_settings
from tests.deploy.manifests import compose_command, compose_services, container_of, rendered
from tests.deploy.programs import MONITORING, attempt, new_passwords
from tests.support.bus import ROOT


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    file = tmp_path_factory.mktemp("compose") / "env"
    file.write_text("ANTHROPIC_API_KEY=dummy")
    new_passwords(file)
    return compose_services(file)


def environment_of(service):
    return {name: value for name, value in service["environment"].items() if value is not None}


def test_passwords_are_private_unlike_one_another_and_kept_on_a_second_run(tmp_path):
    first = new_passwords(tmp_path / "env")
    assert new_passwords(tmp_path / "env") == first
    assert len({*first.values(), *new_passwords(tmp_path / "other").values()}) == 2 * len(first) > 0
    assert stat.S_IMODE((tmp_path / "env").stat().st_mode) == 0o600


@pytest.mark.parametrize("missing", ["NATS_PASSWORD", "POSTGRES_PASSWORD", "GRAFANA_PASSWORD"])
def test_no_password_has_a_default(tmp_path, missing):
    passwords = new_passwords(tmp_path / "env")
    (tmp_path / "env").write_text("".join(f"{name}={passwords[name]}\n" for name in passwords if name != missing))
    refused = attempt(*compose_command(tmp_path / "env"), cwd=ROOT)
    assert refused.returncode != 0
    assert "run deploy/passwords.sh" in refused.stderr


def test_every_service_is_served_with_known_settings_and_only_the_secrets_that_it_needs(services):
    ours = {name: each for name, each in services.items() if each["image"] == services["migrate"]["image"]}
    assert set(ours) == {*SERVICES, "migrate", "backup"}
    for name, service in ours.items():
        environment = environment_of(service)
        check_settings(environment)
        assert name == "backup" or service["command"] == (["migrate"] if name == "migrate" else ["serve", name])
        assert ("STUDYBUS_DATABASE_URL" in environment) == (name in {*OWNERS, "migrate", "backup"})
        assert ("ANTHROPIC_API_KEY" in environment) == (name in AGENTS)


def test_all_that_stays_up_has_a_health_check_and_a_memory_limit(services):
    for name in services.keys() - {"migrate"}:
        assert services[name]["healthcheck"]["test"][0] == "CMD", name
        assert services[name]["mem_limit"], name


def test_what_it_builds_and_mounts_exists_and_data_lies_in_named_volumes(services):
    build = services["migrate"]["build"]
    assert Path(build["context"], build["dockerfile"]).is_file()
    mounts = [(name, mount) for name, each in services.items() for mount in each.get("volumes", ())]
    assert all(Path(mount["source"]).exists() and mount["read_only"] for _, mount in mounts if mount["type"] == "bind")
    kept = {name for name, mount in mounts if mount["type"] == "volume" and "source" in mount}
    assert kept == {"backup", "nats", "postgres", "prometheus", "grafana"}


def test_ports_are_published_on_loopback_only_and_the_page_needs_a_sign_in(services):
    published = {(name, port["host_ip"]) for name, each in services.items() for port in each.get("ports", ())}
    assert published == {(name, "127.0.0.1") for name in ("gateway", "jaeger", "grafana")}
    settings = Settings.load(environment_of(services["gateway"]))
    check(settings.group(GatewaySettings), settings.group(WebAddress))
    assert settings.group(GatewaySettings).auth == "token"
    assert services["gateway"]["ports"][0]["target"] == settings.group(WebAddress).port


def test_prometheus_looks_for_every_service_on_its_health_port(services):
    (job,) = yaml.safe_load((MONITORING / "prometheus/compose.yml").read_text())["scrape_configs"]
    (search,) = job["dns_sd_configs"]
    listening = {(name, int(services[name]["environment"]["STUDYBUS_HEALTH_PORT"])) for name in SERVICES}
    assert {(name, search["port"]) for name in search["names"]} == listening


def test_it_runs_the_same_versions_as_kubernetes(services):
    for name in services.keys() - {*SERVICES, "migrate", "backup"}:
        assert services[name]["image"] == container_of(rendered("school").workloads[name])["image"]
