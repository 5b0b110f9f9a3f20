"""The shapes that crawlers, vendors and home-made scripts write, each with its traps."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from monitoring.reading import ReadError, TextColumnError, from_records, open_file
from tests.reading.files import TEXTS, as_csv, as_jsonl, as_xlsx, posts_of

WHEN, EPOCH, LATER = "2024-01-05 16:03:00", 1704441780, 1709000000
TEXT = TEXTS[0]

SHAPES = {
    "weibo-search": (
        {"id": "4951832834346354", "bid": "Ab1", "user_id": "77", "用户昵称": "岚", "微博正文": TEXT}
        | {"头条文章url": "https://weibo.com/ttarticle/1", "转发数": "1.2万", "发布时间": WHEN, "发布工具": "某手机"},
        {
            "id": "4951832834346354",
            "url": "https://weibo.com/77/Ab1",
            "author": "岚",
            "source": "weibo",
            "reposts": 12000,
        },
    ),
    "weibo-crawler": (
        {"id": "4951832834346354\t", "正文": TEXT, "头条文章url": "无", "视频url": "https://video.example.cn/1"}
        | {
            "日期": "2024-01-05",
            "@用户": "别人",
            "完整日期": WHEN,
            "源微博正文": TEXTS[1] * 3,
            "源微博日期": "2020-01-01",
        },
        {"id": "4951832834346354", "url": None, "author": None, "source": "weibo"},
    ),
    "MediaCrawler weibo, saved by Excel": (
        {"id": "1", "note_id": "5.24159E+15", "content": TEXT, "create_time": EPOCH + 8 * 3600}
        | {
            "create_date_time": WHEN + "+08:00",
            "last_modify_ts": "1.76522E+12",
            "note_url": "https://m.weibo.cn/detail/5",
        },
        {"id": None, "url": "https://m.weibo.cn/detail/5", "source": "weibo"},
    ),
    "MediaCrawler xhs": (
        {"note_id": "66d5b40e000000001d0182be", "title": TEXT[:8], "desc": TEXT, "last_update_time": LATER * 1000}
        | {
            "time": EPOCH * 1000,
            "nickname": "岚**",
            "creator_hash": "c0ffee",
            "liked_count": "10万+",
            "xsec_token": "t",
        },
        {"id": "66d5b40e000000001d0182be", "author": "c0ffee", "likes": 100_000, "source": "xiaohongshu"},
    ),
    "MediaCrawler zhihu": (
        {"content_id": "12", "content_text": TEXT, "title": "一个问题", "desc": "提问者写的描述", "updated_time": LATER}
        | {"created_time": EPOCH, "voteup_count": 3, "source_keyword": "撤稿"},
        {"text": f"一个问题\n{TEXT}", "likes": 3, "source": "zhihu"},
    ),
    "MediaCrawler comments": (
        {"note_id": "4951832834346354", "comment_id": "4951832834346999", "content": TEXT, "create_time": EPOCH},
        {"id": "4951832834346999"},
    ),
    "a point-and-click scraper": (
        {"博主昵称": "岚", "博文内容": TEXT, "发布时间": "01月05日 16:03", "来源": "某应用"}
        | {
            "页面网址": "https://s.weibo.com/a",
            "详情链接": "//weibo.com/77/Ab1",
            "当前时间": "2024-02-01 09:00:00.123",
        },
        {"url": "https://weibo.com/77/Ab1", "source": "weibo", "author": "岚"},
    ),
    "wechat-article-exporter": (
        {
            "公众号": "某号",
            "ID": "22_1",
            "标题": "声明",
            "摘要": "简述",
            "创建时间": "2024-01-05 09:00:00",
            "发布时间": WHEN,
        }
        | {"点赞": "", "留言": "", "作者": "小编", "文章内容": f"声明\n{TEXT}"},
        {"text": f"简述\n声明\n{TEXT}", "author": "某号", "source": "wechat", "likes": None},
    ),
    "mapped from Zeeschuimer": (
        {"id": "a1", "title": "", "body": TEXT, "timestamp": "2024-01-05 08:03:00", "unix_timestamp": EPOCH},
        {},
    ),
    "date and time apart": (
        {"发博日期": "2024/1/5", "发博时间": "16:03", "微博内容": TEXT, "评论": "5"},
        {"comments": 5},
    ),
    "a zone in the header": ({"text": TEXT, "time (UTC)": "2024-01-05 08:03", "label": "是"}, {"label": "是"}),
    "a device under source": ({"text": TEXT, "time": WHEN, "source": "iPhone客户端"}, {"source": "weibo"}),
    "unheard-of headers": (
        {"甲": "岚知秋", "乙": WHEN, "丙": TEXT, "丁": "https://example.cn/1"},
        {"url": "https://example.cn/1"},
    ),
}


def check(post, expected):
    expected = {"text": TEXT, "when": WHEN} | expected
    assert {name: getattr(post, name) for name in expected} == expected


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes_as_csv_and_as_json(read, shape):
    record, expected = SHAPES[shape]
    for content in (as_csv([record, record.values()]), as_jsonl([record])):
        (post,) = read(content, "weibo.csv")
        check(post, expected)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.sampled_from(list(SHAPES)), st.randoms())
def test_order_case_and_further_columns_change_nothing(shape, random):
    record, expected = SHAPES[shape]
    extra = {
        "序号": 1,
        "头像": "https://img.example.cn/a.png",
        "用户简介": TEXTS[4] * 3,
        "更新时间": "2024-03-01 10:00",
    }
    pairs = [(random.choice([name, name.upper(), f" {name} "]), value) for name, value in (record | extra).items()]
    random.shuffle(pairs)
    check(posts_of(from_records([dict(pairs)]))[0], expected)


def test_a_vendor_sheet(read):
    rows = [
        ["某某舆情监测日报"],
        ["监测时间", "2024-01-06"],
        ["序号", "标题", "摘要", "来源", "发布时间", "链接", "微博类型"],
    ]
    rows += [[1, "撤稿", TEXT, "某某日报客户端", WHEN, "https://news.example.cn/1", ""]]
    (post,) = read(as_xlsx(rows), "日报.xlsx")
    check(post, {"text": f"撤稿\n{TEXT}", "source": "某某日报客户端", "id": None, "line": 4})


def test_a_crawl_of_one_account_in_json(read):
    repost = {"id": 4951832834346354, "bid": "Ab1", "user_id": 77, "text": "转发微博", "created_at": "2024-01-05"}
    repost |= {"full_created_at": WHEN, "article_url": "https://weibo.com/ttarticle/1", "attitudes_count": 2}
    repost |= {"source": "某手机", "retweet": {"id": 1, "text": TEXT, "created_at": "2020-01-01"}}
    (post,) = read(json.dumps({"user": {"id": "77", "screen_name": "岚", "description": "简介"}, "weibo": [repost]}))
    check(post, {"text": "转发微博", "id": "4951832834346354", "url": "https://weibo.com/77/Ab1", "author": "岚"})


def test_wechat_json_calls_the_time_of_publication_update_time():
    record = {"aid": "22_1", "appmsgid": 22, "title": TEXT, "create_time": EPOCH - 9000, "update_time": EPOCH}
    check(posts_of(from_records([record]))[0], {"id": "22_1", "source": "wechat"})


def test_zeeschuimer_items_of_several_shapes(read):
    capture = {
        "timestamp_collected": LATER * 1000,
        "source_platform": "xiaohongshu.com",
        "source_url": "https://a.cn/s",
    }
    note = {"desc": TEXT, "time": EPOCH * 1000, "user": {"nickname": "岚"}, "tag_list": [{"title": "标签"}] * 3}
    listing = {
        "note_card": {"display_title": "只有标题", "user": {"nickname": "秋"}, "interact_info": {"liked_count": "8"}}
    }
    items = [capture | {"id": n, "item_id": f"66d5b40e{n}", "data": data} for n, data in enumerate([note, listing])]
    first, second = read(as_jsonl(items), "capture.ndjson")
    check(first, {"id": "66d5b40e0", "author": "岚", "url": None, "source": "xiaohongshu"})
    check(second, {"text": "只有标题", "when": None, "author": "秋", "likes": 8})


def test_a_later_run_with_more_columns(read):
    old = [["微博id", "微博正文", "发布时间", "点赞数"], ["Aa1", TEXT, WHEN, 1], ["Aa2", TEXT, WHEN, 2, "新列", "北京"]]
    new = [["微博id", "微博正文", "是否为原创微博", "发布时间", "点赞数"], ["Aa3", TEXT, "True", WHEN, 3]]
    assert [(post.text, post.when, post.likes) for post in read(as_csv(old + new))] == [
        (TEXT, WHEN, n) for n in (1, 2, 3)
    ]


def test_comments_beside_the_post_that_they_answer(read):
    rows = [["微博id", "微博内容", "发布时间", "博主昵称", "评论内容", "评论时间", "评论者昵称"]]
    rows += [["4951832834346354", "原帖", "2020-01-01 10:00", "博主", text, WHEN, "岚"] for text in TEXTS]
    check(read(as_csv(rows))[0], {"id": None, "author": "岚"})


@settings(derandomize=True, deadline=None, max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.permutations(range(7)), st.sampled_from([WHEN, "1月5日 16:03"]), st.sampled_from(",\t"))
def test_without_a_header_the_contents_tell(read, order, posted, separator):
    rows = [
        [n, f"495183283434635{n}", f"岚知秋{n}", text, posted, f"2024-02-01 09:00:0{n}", "微博"]
        for n, text in enumerate(TEXTS, 1)
    ]
    posts = read(as_csv([[row[index] for index in order] for row in rows], delimiter=separator))
    assert len(posts) == len(TEXTS)
    check(posts[0], {"id": "4951832834346351"})


def test_yearless_dates_stay_unknown_without_a_crawl_time(read):
    posts = read(as_csv(zip([5, 6, 7], ["03-27", "昨天 04:44", "2019-12-17"], TEXTS, strict=False)))
    assert [post.when for post in posts] == [None, None, "2019-12-17 00:00:00"]


def test_the_user_corrects_columns_by_name_or_number(read):
    content = as_csv([["id", "内容", "备注", "时间", "另一时间"], ["a1", "甲", "乙", "2020-01-01", WHEN]])
    (post,) = read(content, columns={"text": ["备注", "2"], "time": ["5"], "id": []})
    check(post, {"text": "乙\n甲", "id": None})
    with pytest.raises(ReadError, match="no column “正文”"):
        read(content, columns={"text": ["正文"]})


@pytest.mark.parametrize("shape", SHAPES)
def test_confirming_the_preview_changes_nothing(save, shape):
    path = save(as_csv([SHAPES[shape][0], SHAPES[shape][0].values()]))
    assert posts_of(open_file(path, columns=open_file(path).columns)) == posts_of(open_file(path))


def test_there_is_a_preview_even_without_a_text_column(save):
    reader = open_file(save("编号,分数,分数\n1,90,80\n"))
    assert (reader.headers, reader.sample) == (["编号", "分数", "分数 (3)"], [["1", "90", "80"]])
    assert reader.columns["text"] == []
    with pytest.raises(TextColumnError, match="choose one of: 编号"):
        posts_of(reader)


@pytest.mark.parametrize("posted", [WHEN, "1月5日 16:03"])
def test_of_two_vaguely_named_times_the_later_is_the_crawl(read, posted):
    check(read(as_csv([["时间", "日期", "内容"], ["2024-02-01 09:00:00", posted, TEXT]]))[0], {})


@pytest.mark.parametrize("rounded", ["1.70444E+12", "1704440000000"])
def test_milliseconds_rounded_by_excel_give_no_time(read, rounded):
    check(read(as_csv([["desc", "time", "last_update_time"], [TEXT, rounded, LATER]]))[0], {"when": None})
