#!/usr/bin/env bash
# What can be checked of Windows and macOS from Linux: that the lock installs from wheels, and that the launcher's types hold.
set -euo pipefail
cd "$(dirname "$0")/.."

# Pure Python, but published without a wheel.
SOURCE_ONLY=(--no-binary nkeys)

for python in 3.11 3.12 3.13; do
  for system in x86_64-pc-windows-msvc x86_64-apple-darwin aarch64-apple-darwin x86_64-manylinux_2_28 aarch64-manylinux_2_28; do
    MACOSX_DEPLOYMENT_TARGET=13.0 .tools/bin/uv pip compile --quiet pyproject.toml --constraints requirements.lock \
      --python-version $python --python-platform $system --only-binary :all: "${SOURCE_ONLY[@]}" >/dev/null
    echo "Python $python on $system: wheels for all"
  done
done

for system in win32 darwin; do
  .venv/bin/mypy --platform $system --cache-dir .mypy_cache/$system --follow-imports silent \
    start.py services/studybus_services/cli/local services/studybus_services/cli/commands/{running,demo}.py
done
