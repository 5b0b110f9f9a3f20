from monitoring.events.models import Analysis, Event, EventInstitution, EventKey, Mention
from monitoring.events.pipeline import update_events
from monitoring.exports.posts import records_by_pk
from monitoring.jobs.services import enqueue, run_here
from monitoring.posts.models import Post
from monitoring.screening.models import ModelVersion

NOTICE = {
    "id": "n1",
    "published_at": "2024-08-01",
    "text": "科研诚信案件查处结果通报\n"
    "一、青浦山大学周立群论文存在伪造数据问题，经查属实，撤销其项目并追回资金。\n"
    "二、南屏医科大学孙海涛论文存在买卖论文、第三方代写问题，经查属实，取消其申报资格五年。",
}


def event_of(source_id):
    return Event.objects.get(mentions__post__source_id=source_id)


def mentions_of(*source_ids):
    return list(Mention.objects.filter(post__source_id__in=source_ids).values_list("pk", flat=True))


def members(event):
    return set(event.posts().values_list("source_id", flat=True))


def exported(source_id):
    return next(iter(records_by_pk(Post.objects.filter(source_id=source_id)).values()))


def rescreen_at(threshold):
    ModelVersion.objects.update_or_create(active=True, defaults={"threshold": threshold})
    run_here(enqueue("rescreen"))


def read_all_again():
    Analysis.objects.all().delete()
    update_events()


def everything():
    """All that an undo must put back."""
    listed = Event.objects.listed()
    return (
        list(listed.order_by("pk").values()),
        list(Mention.objects.order_by("pk").values()),
        set(EventKey.objects.values_list("event", "key")),
        set(EventInstitution.objects.values_list("event", "name", "parent")),
        list(Post.objects.order_by("pk").values_list("flagged", "verdict")),
        records_by_pk(Post.objects.all()),
    )
