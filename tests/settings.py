"""The portal's settings on a data folder of the tests' own. DATABASE_URL still chooses the database."""

import atexit
import os
import shutil
import tempfile

os.environ["PORTAL_DATA_DIR"] = tempfile.mkdtemp(prefix="portal-tests-")
atexit.register(shutil.rmtree, os.environ["PORTAL_DATA_DIR"], ignore_errors=True)
for name in ("PORTAL_URL", "REDIS_URL"):
    os.environ.pop(name, None)

from opinion_portal.settings import *  # noqa: E402, F403
from opinion_portal.settings import DATA_DIR, DATABASES  # noqa: E402

_database = DATABASES["default"]
_database["TEST"] = {"NAME": DATA_DIR / "test.sqlite3" if "sqlite" in _database["ENGINE"] else f"test_{os.getpid()}"}
LANGUAGE_CODE = "en"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
