"""Small fictional files, and their posts as plain rows."""

import csv
import io
import json
from dataclasses import fields
from types import SimpleNamespace

import openpyxl

from monitoring.reading import Batch, Moment

TEXTS = [
    "云溪大学某教授的论文被指图片重复，p<0.05 也对不上",
    '食堂今天的面很好吃, 推荐 "牛肉面"',
    "如何看待青岚学院撤稿一事？\n校方已成立调查组",
    "周末去爬山了，山上的风景真不错",
    "期刊发布撤稿声明，涉及数据造假问题",
    "图书馆延长开放时间到晚上十一点",
]
_NAMES = {field.name: field.name.removesuffix("s") for field in fields(Batch) if field.name != "rejected"}
_NAMES |= {"reposts": "reposts", "comments": "comments", "likes": "likes", "author_hashes": "author_hash"}


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def as_jsonl(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def as_xlsx(*sheets, edit=None):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def beijing(epoch):
    return epoch and Moment(epoch, "second").local().strftime("%Y-%m-%d %H:%M:%S")


def posts_of(reader):
    """Each post with its fields in the singular, and `when` for its time in Beijing."""
    return [
        SimpleNamespace(**{one: getattr(batch, many)[i] for many, one in _NAMES.items()}, when=beijing(batch.times[i]))
        for batch in reader.batches()
        for i in range(len(batch))
    ]


def rejected_of(reader):
    return [row for batch in reader.batches() for row in batch.rejected]
