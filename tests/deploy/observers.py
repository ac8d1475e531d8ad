"""A real Prometheus and a real Jaeger beside the cluster."""

import contextlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import yaml
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.deploy.declared import SERVICES
from tests.deploy.manifests import container_of, labels_of
from tests.deploy.programs import running, until, web

_JAEGER_PORTS = {
    "admin.http.host-port": 14269,
    "collector.grpc-server.host-port": 14250,
    "collector.http-server.host-port": 14268,
    "collector.zipkin.host-port": 9411,
    "http-server.host-port": 5778,
    "processor.jaeger-binary.server-host-port": 6832,
    "processor.jaeger-compact.server-host-port": 6831,
    "processor.zipkin-compact.server-host-port": 5775,
    "query.grpc-server.host-port": 16685,
    "query.http-server.host-port": 16686,
}


class Prometheus:
    """With the manifests' configuration, but scraping faster, and told what discovery would tell it."""

    def __init__(self, cluster):
        self._pod = pod = cluster.pods["prometheus-0"]
        targets = [
            {
                "targets": [f"{each.address}:{port['containerPort']}"],
                "labels": {
                    "__meta_kubernetes_pod_name": each.name,
                    "__meta_kubernetes_pod_phase": "Running",
                    "__meta_kubernetes_pod_container_port_name": port["name"],
                    "__meta_kubernetes_pod_label_app_kubernetes_io_name": labels["app.kubernetes.io/name"],
                },
            }
            for each in cluster.replicas("nats", *SERVICES)
            for labels in [labels_of(each.workload)]
            for port in container_of(each.workload)["ports"]
        ]

        def edit(path, text):
            if not path.endswith("kubernetes.yml"):
                return text
            config = yaml.safe_load(text) | {"global": {"scrape_interval": "5s", "evaluation_interval": "5s"}}
            del config["scrape_configs"][0]["kubernetes_sd_configs"]
            config["scrape_configs"][0]["static_configs"] = targets
            return yaml.dump(config)

        cluster.start(pod, edit, [f"--web.listen-address={pod.address}:9090"])
        cluster.await_ready(pod)

    def query(self, expression, by=None):
        """The values; with `by`, as a dict by that label."""
        expression = expression.replace("$__rate_interval", "15m").replace("$__range", "15m")
        found = web.get(self._pod.url(9090, "/api/v1/query"), params={"query": expression}).raise_for_status()
        series = found.json()["data"]["result"]
        values = [float(each["value"][1]) for each in series]
        return {each["metric"][by]: value for each, value in zip(series, values, strict=True)} if by else values


@contextlib.contextmanager
def jaeger(pod):
    """The Jaeger that can be installed here takes no OTLP, so a relay hands it the spans in Zipkin's form."""

    class Relay(BaseHTTPRequestHandler):
        def do_POST(self):
            export = ExportTraceServiceRequest.FromString(self.rfile.read(int(self.headers["Content-Length"])))
            web.post(pod.url(9411, "/api/v2/spans"), json=list(_as_zipkin(export))).raise_for_status()
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_line):
            pass

    ports = [f"--{flag}={pod.address}:{port}" for flag, port in _JAEGER_PORTS.items()]
    with (
        running("jaeger-all-in-one", *ports, log=pod.folder / "log") as pod.process,
        ThreadingHTTPServer((pod.address, 4318), Relay) as relay,
    ):
        until(lambda: pod.passes("readiness"))
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            relay.shutdown()


def _as_zipkin(export):
    def plain(attributes):
        values = {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in attributes}
        return {
            key: value if isinstance(value, str) else json.dumps(value, default=str) for key, value in values.items()
        }

    for source in export.resource_spans:
        for span in (span for scope in source.scope_spans for span in scope.spans):
            yield {
                "traceId": span.trace_id.hex(),
                "id": span.span_id.hex(),
                **({"parentId": span.parent_span_id.hex()} if span.parent_span_id else {}),
                "name": span.name,
                "timestamp": span.start_time_unix_nano // 1000,
                "duration": (span.end_time_unix_nano - span.start_time_unix_nano) // 1000,
                "localEndpoint": {"serviceName": plain(source.resource.attributes)["service.name"]},
                "tags": plain(span.attributes),
            }


def screenshot(url, file):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1500, "height": 880})
        page.route(lambda asked: urlsplit(asked).netloc != urlsplit(url).netloc, lambda route: route.abort())
        page.goto(url)
        page.wait_for_selector(".span-row")
        divider = page.locator(".TimelineColumnResizer--dragger, .VerticalResizer--dragger").bounding_box()
        page.mouse.move(divider["x"] + divider["width"] / 2, divider["y"] + 10)
        page.mouse.down()
        page.mouse.move(680, divider["y"] + 10, steps=5)
        page.mouse.up()
        page.mouse.move(0, 0)
        page.screenshot(path=file)
