"""Names for processes, so that the death of one on this host is noticed at once instead of when its lease ends."""

import os
import socket


def _name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"


def this_process() -> str:
    return _name(os.getpid())


def descendants() -> list[str]:
    import psutil

    return [_name(child.pid) for child in psutil.Process().children(recursive=True)]


def is_here(name: str) -> bool:
    return name.rpartition(":")[0] == socket.gethostname()


def is_dead(name: str) -> bool:
    if not is_here(name):
        return False
    import psutil

    try:
        return bool(psutil.Process(int(name.rpartition(":")[2])).status() == psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)
