import os
import subprocess
import sys
from pathlib import Path

SCRIPT = """
import django, sys, time
django.setup()
from opinion_portal.management.commands import worker
worker._stop_with_parent()
import numpy
print(repr(sys.stdin.read()), flush=True)
time.sleep(100)
sys.exit(1)
"""


def test_it_ends_with_its_parent_but_never_waits_on_standard_input_itself(tmp_path):
    environment = os.environ | {"PORTAL_DATA_DIR": str(tmp_path), "DJANGO_SETTINGS_MODULE": "opinion_portal.settings"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", SCRIPT], cwd=Path(__file__).parents[2], env=environment, **pipes
    ) as child:
        assert child.stdout.readline().strip() == b"''"
        assert child.poll() is None
        child.stdin.close()
        assert child.wait() == 0
