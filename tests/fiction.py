"""Fictional posts, people and institutions, and short ways to get them into the portal."""

import json
from email.utils import formatdate

from monitoring.imports import services
from monitoring.imports.models import Import
from monitoring.jobs.models import Job
from monitoring.jobs.services import claim, run_claimed, run_here

_STARTED = formatdate(usegmt=True)

CASE = [
    {"id": "a1", "text": "东岭大学教授何启明被学生实名举报论文数据造假", "published_at": "2024-03-01 09:00"},
    {"id": "a2", "text": "东岭大学回应何启明被举报学术不端：已成立调查组", "published_at": "2024-03-02 10:00"},
    {"id": "a3", "text": "如何看待东岭大学何启明教授被举报篡改实验数据、论文造假？", "published_at": "2024-03-03"},
]
FINDING = {"id": "a4", "text": "东岭大学通报：经查何启明论文数据造假属实，予以解聘", "published_at": "2024-06-20"}
OTHER_CASE = [
    {"id": "b1", "text": "云泽理工大学博士罗文斌学位论文被指大面积抄袭", "published_at": "2024-03-02"},
    {"id": "b2", "text": "云泽理工大学回应罗文斌博士论文涉嫌抄袭", "published_at": "2024-03-04"},
]
EVERYDAY = [
    {"id": "c1", "text": "今天的晚霞真好看", "published_at": "2024-03-01"},
    {"id": "c2", "text": "武大的樱花开了", "published_at": "2024-03-02"},
    {"id": "c3", "text": "看完这部Sci-Fi电影，回家继续改稿", "published_at": "2024-03-03"},
]
POSTS = CASE + OTHER_CASE + EVERYDAY


def load(records, user=None):
    return services.import_records(records, name="test", via=Import.Via.API, user=user)


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), encoding="utf-8")
    return path


def import_file(path, **options):
    origin = services.start_file(path, options)
    run_here(origin.job)
    origin.refresh_from_db()
    return origin


def run_jobs():
    """Do the worker's part."""
    while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
        assert claim(job)
        run_claimed(job)


def rss(*texts):
    """A feed whose entries were all published as the tests began."""
    entry = "<item><title>{0}</title><link>https://news.example/{1}</link><pubDate>{2}</pubDate></item>"
    entries = "".join(entry.format(text, number, _STARTED) for number, text in enumerate(texts))
    return f'<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>虚构</title>{entries}</channel></rss>'
