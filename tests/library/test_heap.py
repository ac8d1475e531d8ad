import platform
import subprocess
import sys

import pytest

# Freeing one large block raises glibc's limits, and the thread then keeps all that it frees.
WORK = """
import threading, psutil
from studybus_services.library import heap

def work():
    blocks = [b"x" * 2**20 for _ in range(40)]
    while blocks:
        blocks.pop()

bytearray(30 * 2**20)
heap.limit_spare_memory()
before = psutil.Process().memory_info().rss
thread = threading.Thread(target=work)
thread.start()
thread.join()
print((psutil.Process().memory_info().rss - before) // 2**20)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc has these limits")
def test_a_thread_keeps_little_of_the_memory_that_it_freed():
    assert int(subprocess.check_output([sys.executable, "-c", WORK])) < 15
