import json
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext as _

from annotation.training import runs
from mlcore.classifiers import DEFAULT, METHODS
from monitoring.core.commands import PortalCommand
from monitoring.jobs.models import Job
from monitoring.jobs.services import cancel
from monitoring.jobs.terminal import run_with_bar
from monitoring.screening.models import ModelVersion


def _setting(pair: str) -> tuple[str, Any]:
    name, _sign, value = pair.partition("=")
    with suppress(ValueError):
        return name, json.loads(value)
    return name, value


class Command(PortalCommand):
    help = "Train on the stored labels and posts, and register a model version."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--method", default=DEFAULT, metavar="NAME", help=f"one of: {', '.join(METHODS)}")
        parser.add_argument("--set", action="append", default=[], type=_setting, dest="given", metavar="NAME=VALUE")
        parser.add_argument("--from-scratch", action="store_true", help="do not build on the starter model")
        when = parser.add_mutually_exclusive_group()
        when.add_argument("--activate", action="store_const", const="always", help="use it, whatever its test result")
        when.add_argument(
            "--if-no-worse", action="store_const", const="if_no_worse", dest="activate", help="use it if it passes"
        )
        parser.add_argument("--json", action="store_true", dest="as_json", help="print the version and its figures")

    def handle(self, *args: Any, method: str, given: list[tuple[str, Any]], as_json: bool, **options: Any) -> None:
        settings = dict(given)
        # The papers' methods have no such setting: they never use the starter.
        if options["from_scratch"] and method in METHODS and "from_scratch" in METHODS[method].defaults:
            settings["from_scratch"] = True
        job = runs.start(method, settings, activate=options["activate"] or "never")
        try:
            result = run_with_bar(job, job.title)
        except KeyboardInterrupt:
            cancel(job)  # or the next worker would take it up
            raise
        if result["rescreen"]:
            rescreen = Job.objects.get(pk=result["rescreen"])
            run_with_bar(rescreen, rescreen.title)
        facts = runs.describe(ModelVersion.objects.get(pk=result["version"]))
        self.stdout.write(json.dumps(facts) if as_json else self._sentence(facts))

    def _sentence(self, facts: dict[str, Any]) -> str:
        state = _("It is now in use.") if facts["active"] else _("It is not in use.")
        rival = facts["compared_with"]["figures"]
        figures = f" (AP {rival['ap']:.2f} → {facts['figures']['ap']:.2f})" if rival else ""
        return f"{_('Version %(version)d') % facts}: {facts['note']}{figures}. {state}"
