"""What the policies let through, worked out from their text: no network plug-in runs here."""

import ipaddress
import itertools

import pytest

from tests.deploy.declared import AGENTS, BACKUP_JOBS, OWNERS, SERVICES
from tests.deploy.manifests import OVERLAYS, container_of, labels_of, rendered


def selects(selector, labels):
    assert "matchExpressions" not in selector
    return selector.get("matchLabels", {}).items() <= labels.items()


def names(peer, other):
    """`other` is the labels of a pod in the namespace, or an address outside it."""
    if isinstance(other, dict):
        return "podSelector" in peer and selects(peer["podSelector"], other)
    if not (block := peer.get("ipBlock")):
        return False
    inside = [ipaddress.ip_address(other) in ipaddress.ip_network(n) for n in (block["cidr"], *block.get("except", ()))]
    return inside[0] and not any(inside[1:])


def lets(manifests, pod, direction, other, port):
    side = {"Ingress": "from", "Egress": "to"}[direction]
    policies = [each["spec"] for each in manifests.of("NetworkPolicy")]
    binding = [each for each in policies if selects(each["podSelector"], pod) and direction in each["policyTypes"]]
    return not binding or any(
        (side not in rule or any(names(peer, other) for peer in rule[side]))
        and ("ports" not in rule or any(each["port"] == port for each in rule["ports"]))
        for policy in binding
        for rule in policy.get(direction.lower(), ())
    )


def test_pods_reach_what_they_need_of_one_another_and_nothing_else():
    manifests = rendered("school")
    passing = {
        (source, target, port)
        for (source, caller), (target, called) in itertools.product(manifests.workloads.items(), repeat=2)
        for port in (each["containerPort"] for each in container_of(called).get("ports", ()))
        if lets(manifests, labels_of(caller), "Egress", labels_of(called), port)
        and lets(manifests, labels_of(called), "Ingress", labels_of(caller), port)
    }
    assert passing == {
        *((name, "nats", 4222) for name in (*SERVICES, "migrate")),
        *((name, "postgres", 5432) for name in (*OWNERS, *BACKUP_JOBS, "migrate")),
        *((name, "jaeger", 4318) for name in SERVICES),
        *(("prometheus", name, 9400) for name in SERVICES),
        ("nats", "nats", 6222),
        ("grafana", "prometheus", 9090),
        ("grafana", "jaeger", 16686),
    }


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_only_the_gateway_is_open_and_only_it_and_the_agents_reach_the_internet(overlay):
    manifests = rendered(overlay)

    def allowed(direction, address, port):
        pods = manifests.workloads.items()
        return {name for name, each in pods if lets(manifests, labels_of(each), direction, address, port)}

    ports = {
        port["containerPort"] for each in manifests.workloads.values() for port in container_of(each).get("ports", ())
    }
    assert {(name, port) for port in ports for name in allowed("Ingress", "10.1.2.3", port)} == {("gateway", 8420)}
    assert allowed("Egress", "203.0.113.7", 443) & SERVICES == {*AGENTS, "gateway"}
    assert allowed("Egress", "10.1.2.3", 80) == set()
    assert allowed("Egress", "10.1.2.3", 5432) == (
        set() if "postgres" in manifests.workloads else {*OWNERS, *BACKUP_JOBS, "migrate"}
    )
