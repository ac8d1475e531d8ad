"""A real file system of a few megabytes, which can be filled. It needs the right to mount."""

import contextlib
import shutil
import subprocess
import tempfile


class SmallDisk:
    def __init__(self, folder, megabytes):
        self.folder, self._megabytes = folder, megabytes
        self.mounted = False

    def __enter__(self):
        self.folder.mkdir(parents=True)
        command = ["mount", "-t", "tmpfs", "-o", f"size={self._megabytes}m", "tmpfs", self.folder]
        self.mounted = bool(shutil.which("mount")) and not subprocess.run(command, capture_output=True).returncode
        return self

    def __exit__(self, *_error):
        if self.mounted:
            subprocess.run(["umount", "--lazy", self.folder], check=True)

    @contextlib.contextmanager
    def full(self, but_for=0):
        assert self.mounted
        with tempfile.TemporaryFile(dir=self.folder, buffering=0) as filler:
            with contextlib.suppress(OSError):
                filler.write(bytes(max(shutil.disk_usage(self.folder).free - but_for, 0)))
            yield
