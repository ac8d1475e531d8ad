"""Measures studybus beside its peers, then prints each target as met or missed. Exits 1 on a miss."""

import argparse
import asyncio
import os
import sys
import time
import traceback
from importlib import import_module

import uvloop

from benchmarks.findings import Finding

BENCHMARKS = {
    "chain": "runtime.chain",
    "postgresql": "runtime.postgresql",
    "handoff": "runtime.handoff",
    "publishing": "runtime.publishing",
    "in-flight": "product.in_flight",
    "big-pdf": "product.big_pdf",
    "speech": "product.speech",
    "growth": "product.growth",
    "classes": "product.classes",
    "footprint": "product.footprint",
    "offline-question": "product.offline_question",
    "requests": "product.requests",
}
_MOST_SECONDS = 900


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(BENCHMARKS)}; by default all")
    parser.add_argument("--tiny", action="store_true", help="only see that they work: the figures mean nothing")
    arguments = parser.parse_args()
    names = arguments.names or list(BENCHMARKS)
    os.environ["BENCH_TINY"] = "1" if arguments.tiny else ""
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    # The product runs on its defaults, and can reach no real model.
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "TAVILY_", "OTEL_", "STUDYBUS_"))]:
        del os.environ[name]
    findings = []
    for name in names:
        print(f"\n{name}", flush=True)
        began = time.monotonic()
        for finding in _measure(name):
            print(f"  {finding.name}: {finding.figure}", flush=True)
            findings.append(finding)
        print(f"  ({time.monotonic() - began:.0f} s)", flush=True)
    print()
    for finding in findings:
        if finding.met is not None:
            print(f"{'met   ' if finding.met else 'MISSED'}  {finding.name}: {finding.figure}; target {finding.target}")
    return any(finding.met is False for finding in findings)


def _measure(name):
    """One that breaks or hangs is a miss, and the others still run."""
    try:
        return uvloop.run(asyncio.wait_for(import_module(f"benchmarks.{BENCHMARKS[name]}").measure(), _MOST_SECONDS))
    except Exception as error:
        traceback.print_exc()
        return [Finding(name, f"broke with {type(error).__name__}", "it runs", False)]


if __name__ == "__main__":
    sys.exit(main())
