"""Short ways to label and train."""

from annotation.labelling import labels
from annotation.models import Settled, TrainingRun, Value, Via
from annotation.training import runs
from monitoring.jobs.services import run_here
from monitoring.posts.models import Post
from tests.fiction import load, run_jobs
from tests.mlcore.classifiers.planted import headlines

YES, NO, UNSURE = Value.RELEVANT, Value.IRRELEVANT, Value.UNSURE


def post(source_id):
    return Post.objects.get(source_id=source_id)


def settled(source_id):
    return Settled.objects.filter(post__source_id=source_id).values_list("value", flat=True).first()


def store(texts, value=None):
    origin = load([{"text": text, "published_at": f"2024-03-{n % 20 + 1:02}"} for n, text in enumerate(texts)])
    if value:
        labels.record(dict.fromkeys(origin.posts.values_list("pk", flat=True), value), Via.FILE, None)
    return origin


def planted(positives=30, unlabelled=300):
    store(headlines(positives, True, 1), YES)
    store(headlines(unlabelled, False, 2))


def train(*arguments, **options):
    result = run_here(runs.start(*arguments, **options))
    run_jobs()
    return TrainingRun.objects.get(pk=result["version"])
