"""Where uploaded files wait. They may hold names in clear, so each goes as soon as it has served."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage


def keep(upload: File) -> str:
    """Store it for a job, which deletes it. Returns its path within the data folder."""
    return FileSystemStorage(settings.DATA_DIR).save(f"uploads/{uuid.uuid4().hex}", upload)


@contextmanager
def on_disk(upload: File) -> Iterator[Path]:
    """For one that is read within the request."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder, FileSystemStorage(folder).save("upload", upload))
