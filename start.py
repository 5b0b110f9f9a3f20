#!/usr/bin/env python3
"""Set up `.venv` on first use, then run a portal command: `serve` by default, or `test`. Standard library only."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def set_up(*command: str | Path) -> None:
    if subprocess.call([str(part) for part in command], stdout=sys.stderr, stdin=subprocess.DEVNULL):
        sys.exit("Set-up failed; the cause is above. Run the same command to try again. 安装失败，原因见上，可重试。")


def install(name: str) -> None:
    """Install a requirements file, unless this very text was installed before."""
    wanted, installed = (ROOT / name).read_bytes(), VENV / f"installed-{name}"
    if installed.exists() and installed.read_bytes() == wanted and PYTHON.exists():
        return
    print(f"Installing {name}; this takes a few minutes, once. 首次安装需要几分钟。", file=sys.stderr)
    if not (PYTHON.exists() and any(VENV.glob("installed-*"))):
        set_up(sys.executable, "-m", "venv", VENV)
    set_up(PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "-r", ROOT / name)
    installed.write_bytes(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Opinion Portal needs Python 3.11 or later. 需要 Python 3.11 或更高版本。")
    install("requirements.txt")
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
    else:
        command = [str(PYTHON), str(ROOT / "manage.py"), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows has no exec. Ctrl+C reaches the child too, so wait for it to stop by itself.
    import signal

    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main(sys.argv[1:])
