import sys
from typing import Any

from monitoring.jobs.models import Job
from monitoring.jobs.services import run_here


def run_with_bar(job: Job, label: str) -> Any:
    """Run a job from a command, with a progress bar if someone is watching."""
    if not sys.stderr.isatty():
        return run_here(job)
    from tqdm import tqdm

    with tqdm(total=1.0, desc=label, leave=False, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:
        return run_here(job, lambda share: bar.update(min(share, 1.0) - bar.n))
