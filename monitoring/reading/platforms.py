"""Which site a post comes from, told by its link or by the columns that only that site's crawlers write."""

import re
from collections.abc import Iterable
from functools import lru_cache

_DOMAINS = {
    "weibo": ("weibo.com", "weibo.cn"),
    "wechat": ("weixin.qq.com", "weixin.sogou.com"),
    "zhihu": ("zhihu.com",),
    "xiaohongshu": ("xiaohongshu.com", "xhslink.com", "rednote.com"),
    "tieba": ("tieba.baidu.com",),
    "douyin": ("douyin.com", "iesdouyin.com"),
    "bilibili": ("bilibili.com", "b23.tv"),
    "kuaishou": ("kuaishou.com",),
    "toutiao": ("toutiao.com",),
    "douban": ("douban.com",),
    "pubpeer": ("pubpeer.com",),
}
VIDEO_SITES = ("bilibili", "douyin", "kuaishou")
_HEADERS = {
    "weibo": re.compile(
        "(?:微博|博文|weibo)(?:正文|内容|文本|来源|b?id|text|content)|mblogid|attitudescount|头条文章url|发布工具"
        "|原始图片url|publishtool"
    ),
    "wechat": re.compile("公众号(?:名称)?|appmsgid|itemidx"),
    "zhihu": re.compile("voteupcount"),
    "xiaohongshu": re.compile("xsectoken"),
    "tieba": re.compile("tiebaname"),
    "douyin": re.compile("awemeid"),
}
#: What Weibo puts under "source": the phone or app that the post was sent from.
DEVICE = re.compile(
    r"iphone|ipad|android|harmony|huawei|honor|vivo|oppo|redmi|xiaomi|realme|iqoo|oneplus|galaxy|nova ?\d|荣耀|小米"
    r"|微博 ?weibo\.com|微博(?:网页|国际|轻享|视频)|专业版微博|超话|浏览器|^来自",
    re.IGNORECASE,
)


def platform_of_headers(keys: Iterable[str]) -> str | None:
    found = {platform for key in keys for platform, pattern in _HEADERS.items() if pattern.fullmatch(key)}
    return found.pop() if len(found) == 1 else None


def platform_of_url(url: str | None) -> str | None:
    return platform_of_host(url.split("/", 3)[2]) if url else None


@lru_cache(maxsize=1024)
def platform_of_host(host: str) -> str | None:
    host = "." + re.split("[?#:]", host.lower())[0]
    return next((name for name, domains in _DOMAINS.items() if any(host.endswith("." + d) for d in domains)), None)
