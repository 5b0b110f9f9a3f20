"""The data folder and the secret in it."""

import os
import secrets
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    folder = Path(os.environ.get("PORTAL_DATA_DIR") or platformdirs.user_data_dir("opinion-portal", appauthor=False))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077 and os.name != "nt" and folder.stat().st_uid == os.getuid():
        folder.chmod(0o700)
    return folder


def secret_key(folder: Path) -> str:
    """Made on first use. It also keys the authors' hashes, so it belongs to the data."""
    path = folder / "secret_key"
    if not path.exists():
        from filelock import FileLock

        with FileLock(folder / "secret_key.lock"):
            if not path.exists():
                partial = path.with_suffix(".partial")
                partial.touch(mode=0o600)
                partial.write_text(secrets.token_urlsafe(50), encoding="ascii")
                partial.replace(path)
    return path.read_text(encoding="ascii").strip()
