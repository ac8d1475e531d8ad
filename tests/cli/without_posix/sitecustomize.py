"""On PYTHONPATH, this takes from every Python process what Windows lacks."""

import os
import signal
import sys

# These have a Windows build of their own, so their Linux one may keep what it needs.
import filelock  # noqa: F401
import psutil  # noqa: F401

for module in ("fcntl", "grp", "pty", "pwd", "resource", "termios", "tty", "uvloop"):
    sys.modules[module] = None
for name in ("fork", "setsid", "killpg", "nice"):
    delattr(os, name)
del signal.SIGHUP
