"""The `school` overlay as processes: three NATS nodes, PostgreSQL, and two replicas of every service.

The tests share one cluster and run in order, as the last ones read what the first left in Prometheus.
"""

import itertools
import json
import math
import os
import re
import signal
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import httpx2
import psutil
import pytest

from studybus import sample
from studybus.bus.streams import HANDOFFS
from studybus_services.library.encoder import load_encoder
from tests.deploy.cluster import Cluster
from tests.deploy.declared import AGENTS, OWNERS, SERVICES
from tests.deploy.held_teacher import HeldTeacher
from tests.deploy.manifests import container_of, probe_of, rendered
from tests.deploy.observers import Prometheus, jaeger, screenshot
from tests.deploy.programs import MONITORING, new_passwords, run, until, web
from tests.support.bus import STUDYBUS
from tests.support.model_servers import ClaudeServer

pytestmark = pytest.mark.timeout(900)


@pytest.fixture(scope="module")
def teacher():
    return HeldTeacher()


@pytest.fixture(scope="module")
def model(teacher):
    with ClaudeServer(otherwise=teacher.reply).in_thread() as server:
        yield server


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, model):
    folder = tmp_path_factory.mktemp("cluster")
    secret = new_passwords(folder / "env") | {"ANTHROPIC_API_KEY": model.KEY}
    load_encoder(None)  # Into the hub's cache, which stands in for the image's copy.
    inherited = {name: value for name, value in os.environ.items() if name in ("HOME", "HF_HOME", "XDG_CACHE_HOME")}
    more = inherited | {"ANTHROPIC_BASE_URL": model.url, "STUDYBUS_HOME": str(folder / "home")}
    cluster = Cluster(rendered("school"), secret, folder, more)
    with jaeger(cluster.pods["jaeger-0"]), cluster:
        cluster.prometheus = Prometheus(cluster)
        until(lambda: sum(cluster.prometheus.query("studybus_ready")) == 2 * len(SERVICES))
        yield cluster


class Learner:
    """Signed in, with the sample chapter, and sent to each gateway in turn, as by the ingress."""

    def __init__(self, cluster, name):
        self._gateways = itertools.cycle(cluster.replicas("gateway"))
        host = cluster.manifests.of("Ingress")[0]["spec"]["rules"][0]["host"]
        token = command(cluster, "token", "create", "--learner", name)["token"]
        self._headers = {"Host": host, "Authorization": f"Bearer {token}"}
        self.call("POST", "/documents", params={"name": sample.CHAPTER.name}, content=sample.CHAPTER.read_bytes())

    def call(self, method, path, **options):
        """Tries again after a 503, as the API asks and the page does."""

        def answered():
            url = next(self._gateways).url(8420, f"/api/v1{path}")
            response = web.request(method, url, headers=self._headers, timeout=300, **options)
            return response.status_code != 503 and response.raise_for_status()

        return until(answered)

    def send(self):
        return self.call("POST", "/requests", json={"id": uuid.uuid4().hex, "text": sample.REQUEST}).json()["request"]

    def events(self, request):
        lines = self.call("GET", f"/requests/{request}/events").text.splitlines()
        return [json.loads(line.removeprefix("data:")) for line in lines if line.startswith("data:")]


@pytest.fixture(scope="module")
def learner(cluster):
    return Learner(cluster, "ada")


def command(cluster, *arguments):
    """As `kubectl exec` would run it."""
    pod = cluster.pods["history-0"]
    return json.loads(run(STUDYBUS, *arguments, "--json", env=cluster.environment(pod), cwd=pod.folder))


def streams_on(node, account="STUDYBUS"):
    """From the monitoring page that KEDA reads."""
    report = web.get(node.url(8222, "/jsz"), params={"acc": account, "consumers": "true", "config": "true"}).json()
    return {stream["name"]: stream for stream in report["account_details"][0]["stream_detail"]}


def check_served_once(events):
    end = events[-1]
    assert (end["type"], end["status"], end["error"]) == ("finished", "done", None)
    made = [(artifact["kind"], artifact["engine"], artifact["verdict"]["status"]) for artifact in end["artifacts"]]
    assert made == [("explanation", "claude", "verified"), ("quiz", "claude", "verified")]
    kinds = [event["type"] for event in events]
    assert [kinds.count(kind) for kind in ("accepted", "artifact", "finished")] == [1, 2, 1]


def test_every_stream_is_on_every_node_and_every_service_answers(cluster):
    for node in cluster.replicas("nats"):
        assert [stream["config"]["num_replicas"] for stream in streams_on(node).values()] == [3] * 7
    assert command(cluster, "status")["missing"] == []
    assert (
        web.get(cluster.pods["gateway-0"].url(8420, "/api/v1/threads"), headers={"Host": "localhost"}).status_code
        == 401
    )


def test_both_replicas_of_each_service_share_the_main_job(cluster, learner):
    for request in [learner.send() for _ in range(12)]:
        check_served_once(learner.events(request))
    busy = 'count by (agent) (studybus_hops_total{outcome="ok"} > 0)'
    until(lambda: cluster.prometheus.query(busy, by="agent") == dict.fromkeys(("router", "tutor", "quiz", "critic"), 2))


def test_jaeger_shows_one_request_as_one_tree(cluster, learner):
    pod, trace_id = cluster.pods["jaeger-0"], learner.events(learner.send())[-1]["trace_id"]

    def whole_trace():
        found = (web.get(pod.url(16686, f"/api/traces/{trace_id}")).json()["data"] or [{"spans": []}])[0]["spans"]
        ids = {span["spanID"] for span in found}
        tops = [span["operationName"] for span in found if not {to["spanID"] for to in span["references"]} & ids]
        return tops == ["request"] and any(span["operationName"] == "close history" for span in found) and found

    spans = sorted(until(whole_trace, 60), key=lambda span: span["startTime"])
    names = [span["operationName"] for span in spans]
    agents = [name.split()[1] for name in names if name.startswith("invoke_agent")]
    assert agents == ["router", "tutor", "critic", "tutor", "router", "quiz", "critic", "quiz", "router"]
    assert any(name.startswith("chat claude") for name in names)
    assert "osmosis" not in json.dumps(spans).lower()
    if file := os.environ.get("JAEGER_SCREENSHOT"):
        screenshot(pod.url(16686, f"/trace/{trace_id}"), file)


def test_the_dashboards_links_find_traces(cluster):
    """Jaeger's search page hands its query to this API."""
    text = "".join(file.read_text() for file in (MONITORING / "grafana/dashboards").iterdir())
    values = {
        "__from": int(time.time() - 3600) * 1000,
        "__to": int(time.time()) * 1000,
        "__field.labels.agent": "tutor",
    }
    links = set(re.findall(r'"http://localhost:16686/search(\?[^"]+)"', text))
    assert len(links) == 3
    for link in links:
        query = re.sub(r"\$\{(.+?)\}", lambda name: str(values[name[1]]), link)
        found = web.get(cluster.pods["jaeger-0"].url(16686, f"/api/traces{query}")).raise_for_status().json()["data"]
        assert bool(found) == ("error" not in link), link


def test_the_main_job_is_served_while_the_handoffs_leader_is_killed(cluster, learner, teacher):
    leader = cluster.pods[streams_on(cluster.pods["nats-0"])[HANDOFFS]["cluster"]["leader"]]
    with ThreadPoolExecutor(18) as pool:
        with teacher.holding():
            following = [pool.submit(learner.events, learner.send()) for _ in range(6)]
            until(lambda: teacher.waiting == 6)
            following += [pool.submit(learner.events, learner.send()) for _ in range(6)]
            leader.process.kill()
            killed = time.monotonic()
        following += [pool.submit(learner.events, learner.send()) for _ in range(6)]
        for each in following:
            check_served_once(each.result())
    print(f"All were served {time.monotonic() - killed:.0f} s after the kill")
    learner.call("POST", "/documents", params={"name": "later.md"}, content=b"Tides are caused by the Moon.")
    assert command(cluster, "status")["missing"] == []
    until(lambda: cluster.prometheus.query('ALERTS{alertname="StudybusReplicaMissing"}'))

    cluster.start(leader)
    cluster.await_ready(leader)
    until(lambda: cluster.prometheus.query("max(studybus_stream_missing_replicas)") == [0])
    assert [pod.name for pod in cluster.replicas(*SERVICES) if pod.process.poll() is not None] == []


def test_keda_would_find_each_agents_backlog(cluster, learner, teacher):
    triggers = [each["spec"]["triggers"][0]["metadata"] for each in rendered("autoscaled").of("ScaledObject")]
    triggers = [trigger for trigger in triggers if "consumer" in trigger]

    def lag(trigger):
        for node in cluster.replicas("nats"):
            for consumer in streams_on(node, trigger["account"])[trigger["stream"]]["consumer_detail"]:
                if (consumer["name"], consumer["cluster"].get("leader")) == (trigger["consumer"], node.name):
                    return consumer["num_pending"] + consumer["num_ack_pending"]
        return None

    with teacher.holding():
        requests = [learner.send() for _ in range(3)]
        expected = dict.fromkeys(AGENTS, 0) | {"tutor": 3}
        until(lambda: {trigger["consumer"]: lag(trigger) for trigger in triggers} == expected)
        until(lambda: cluster.prometheus.query('max(studybus_backlog{agent="tutor"})') == [3])
        assert command(cluster, "status")["backlog"]["tutor"] == 3
    for request in requests:
        check_served_once(learner.events(request))


def test_every_dashboard_query_returns_data(cluster):
    dashboards = [json.loads(file.read_text()) for file in (MONITORING / "grafana/dashboards").iterdir()]
    queries = [target["expr"] for each in dashboards for panel in each["panels"] for target in panel["targets"]]
    assert len(dashboards) == 2
    assert cluster.prometheus.query("sum by (service) (up)", by="service") == dict.fromkeys(SERVICES, 2)
    for query in queries:
        values = [value for value in cluster.prometheus.query(query) if not math.isnan(value)]
        of_trouble = any(word in query for word in ("failed", "dead_letter", "missing", "listening"))
        assert values, query
        assert of_trouble or max(values) > 0 or "backlog" in query, query


def test_memory_stays_within_what_the_pods_request_with_48_requests_at_once(cluster, teacher):
    """Prints the figures behind the manifests' resources: run it with `-rP`."""
    learners = [Learner(cluster, name) for name in ("bo", "cy", "di")]
    processes = {pod.name: psutil.Process(pod.process.pid) for pod in cluster.replicas("nats", *sorted(SERVICES))}
    before = {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}
    with teacher.holding():
        requests = [(each, each.send()) for each in learners for _ in range(16)]
        until(lambda: teacher.waiting == len(requests))
    for each, request in requests:
        check_served_once(each.events(request))
    for name, process in processes.items():
        used, seconds = process.memory_info().rss >> 20, sum(process.cpu_times()[:2]) - before[name]
        print(f"{name}: {used} MiB, {1000 * seconds / len(requests):.0f} ms of CPU a request")
        asked = container_of(cluster.pods[name].workload)["resources"]["requests"]["memory"]
        assert used <= int(asked.removesuffix("Mi")), name


def test_a_stopped_pod_first_finishes_its_model_call(cluster, learner, teacher):
    tutors, before = cluster.replicas("tutor"), teacher.explanations
    with teacher.holding():
        request = learner.send()
        until(lambda: teacher.waiting == 1)
        for pod in tutors:
            pod.process.terminate()
        idle = until(lambda: [pod for pod in tutors if pod.process.poll() is not None])
        (busy,) = (pod for pod in tutors if pod not in idle)
        until(lambda: not busy.passes("readiness"))
        assert busy.passes("liveness")
    assert [pod.process.wait(120) for pod in tutors] == [0, 0]
    until(lambda: command(cluster, "status")["missing"] == ["tutor"])
    for pod in tutors:
        cluster.start(pod)
    check_served_once(learner.events(request))
    assert teacher.explanations == before + 1


def test_probes_fail_when_the_database_is_down_or_the_process_is_stuck(cluster, learner):
    cluster.await_ready(*cluster.replicas(*SERVICES))
    cluster.postgres.crash()
    assert {name for name in SERVICES if not cluster.pods[f"{name}-0"].passes("readiness")} == OWNERS
    assert all(pod.passes("liveness") for pod in cluster.replicas(*SERVICES))
    cluster.postgres.start()
    cluster.await_ready(*cluster.replicas(*SERVICES))
    check_served_once(learner.events(learner.send()))

    stuck = cluster.pods["chat-0"]
    stuck.process.send_signal(signal.SIGSTOP)
    with pytest.raises(httpx2.TimeoutException):
        web.get(stuck.url(*probe_of(stuck.workload, "liveness")), timeout=2)
    stuck.process.send_signal(signal.SIGCONT)


def test_the_logs_are_json_and_hold_no_learners_words_or_passwords(cluster):
    for pod in cluster.replicas(*SERVICES):
        assert "Ready" in [json.loads(line)["message"] for line in pod.log.splitlines()]
        assert not any(word in pod.log.lower() for word in ("osmosis", *cluster.secret.values())), pod.name
