"""Makes glibc give freed memory back to the system. Other allocators need no telling."""

import ctypes
import platform

_LIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def limit_spare_memory() -> None:
    """Left alone, both limits rise with the largest block ever freed, until each thread keeps up to 64 MB spare."""
    if _LIBC:
        _LIBC.mallopt(_M_MMAP_THRESHOLD, 4 * 2**20)
        _LIBC.mallopt(_M_TRIM_THRESHOLD, 8 * 2**20)


def release_freed_memory() -> None:
    """For the end of a burst of work, which leaves holes that the limits do not reach."""
    if _LIBC:
        _LIBC.malloc_trim(0)
