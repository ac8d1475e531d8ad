"""Measures studybus beside its peers, then prints each target as met or missed. Exits 1 on a miss."""

import argparse
import os
import sys
from importlib import import_module

import uvloop

BENCHMARKS = {
    "chain": "runtime.chain",
    "handoff": "runtime.handoff",
    "in-flight": "product.in_flight",
    "big-pdf": "product.big_pdf",
    "speech": "product.speech",
    "growth": "product.growth",
    "footprint": "product.footprint",
    "offline-question": "product.offline_question",
    "requests": "product.requests",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(BENCHMARKS)}; by default all")
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    # The product runs on its defaults, and can reach no real model.
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "TAVILY_", "OTEL_", "STUDYBUS_"))]:
        del os.environ[name]
    findings = []
    for name in names:
        print(f"\n{name}", flush=True)
        for finding in uvloop.run(import_module(f"benchmarks.{BENCHMARKS[name]}").measure()):
            print(f"  {finding.name}: {finding.figure}", flush=True)
            findings.append(finding)
    print()
    for finding in findings:
        if finding.met is not None:
            print(f"{'met   ' if finding.met else 'MISSED'}  {finding.name}: {finding.figure}; target {finding.target}")
    return any(finding.met is False for finding in findings)


if __name__ == "__main__":
    sys.exit(main())
