"""Installs studybus beside this file, starts it and opens its page: `python3 start.py`, or `py start.py` on Windows.

Any Python from 3.8 on can run this. With arguments it runs that command instead, as in `python3 start.py doctor`.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHONS = ">=3.11,<3.14"
"""Those for which every dependency has a wheel on every system. uv finds one, or else downloads one."""


def program(folder: str, name: str) -> Path:
    return ROOT / folder / (f"Scripts/{name}.exe" if os.name == "nt" else f"bin/{name}")


def run(*command: object) -> None:
    if subprocess.call([str(part) for part in command], cwd=ROOT):
        sys.exit("studybus could not be installed. The cause is above.")


def find_uv() -> object:
    own = program(".tools", "uv")
    if not own.exists() and not shutil.which("uv"):
        run(sys.executable, "-m", "venv", ".tools")
        run(program(".tools", "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv")
    return own if own.exists() else "uv"


def install() -> None:
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in ("requirements.lock", "pyproject.toml")))
    stamp = ROOT / ".venv" / "installed"
    if stamp.exists() and stamp.read_text() == wanted.hexdigest():
        return
    print("Installing studybus. The first time takes a minute or two.", file=sys.stderr)
    uv = find_uv()
    if not program(".venv", "python").exists():
        run(uv, "venv", "--quiet", "--python", PYTHONS, ".venv")
    run(uv, "pip", "install", "--quiet", "--python", ".venv", "--compile-bytecode", "-r", "requirements.lock")
    run(uv, "pip", "install", "--quiet", "--python", ".venv", "--no-deps", "-e", ".")
    stamp.write_text(wanted.hexdigest())


if __name__ == "__main__":
    install()
    command = [str(program(".venv", "studybus")), *(sys.argv[1:] or ["up", "--compact", "--open"])]
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches studybus too, which stops in its own time.
    sys.exit(subprocess.call(command))
