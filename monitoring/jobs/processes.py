"""Names for processes, so that the death of one on this host is noticed at once instead of when its lease ends."""

import os
import socket


def this_process() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def is_dead(name: str) -> bool:
    host, _, pid = name.rpartition(":")
    if host != socket.gethostname():
        return False
    import psutil

    try:
        return bool(psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)
