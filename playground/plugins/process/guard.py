"""Ends the child when the window is gone, or when it takes too much memory: guard.py CHILD WINDOW BYTES

It is a process of its own, since the child may be stuck where none of its threads can run.
"""

import sys
import time
from contextlib import suppress

import psutil

OUT_OF_MEMORY = "guard: out of memory"


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def watch(child_id: int, window_id: int, most: int) -> None:
    child = psutil.Process(child_id)
    with suppress(psutil.Error):
        window = psutil.Process(window_id)
        while _is_alive(child) and _is_alive(window):
            if child.memory_info().rss > most:
                print(OUT_OF_MEMORY, file=sys.stderr, flush=True)
                break
            time.sleep(0.05)
    child.kill()


if __name__ == "__main__":
    with suppress(psutil.Error):
        watch(*map(int, sys.argv[1:]))
