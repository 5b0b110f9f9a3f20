"""Whether a post speaks of a case at all. A watchlist or a false alarm also brings in a university's other news."""

import re

from mlcore.events.items import about_misconduct, about_research
from mlcore.events.kinds import kind_votes
from mlcore.events.lexicon import OTHER_MATTERS, TITLE, WRONG, words

_READ = 1000
_OWN_WORDS = 3  # characters that are neither names nor procedure
_WORK = re.compile(
    words(
        "论文 文章 专著 著作 学位 学历 履历 署名 一作 成果 专利 毕设 实验 数据 期刊 课题 学术 科研 基金 评审 审稿 sci"
    )
)
_TROUBLE = re.compile(
    words(
        """质疑 举报 投诉 指控 调查 核查 复核 通报 处理 处分 认定 判决 回应 道歉 致歉 争议 风波 事件 被[指曝爆撤查批]
        存在问题 有问题 撤[稿回销下] 免职 解聘 开除 停招 停止招生 冒充 未经 抄 假的 (?:完全|几乎)(?:相同|一样) 同一"""
    )
)
_GRAVE = re.compile(words("抄袭 剽窃 造假 不端 打假 撤稿 被举报[的教导院人] 举报(?:人|者|导师|教授)"))
_GOOD_NEWS = re.compile(
    words("举[行办] 召开 荣获 喜获 当选 入选 获批 揭牌 校庆 周年 讲座 招生简章 发现新 新发现 突破 (?:今日|在线)发表")
)
# The people of a running case, whose side stories need not repeat the charge.
_CAST = re.compile(
    words("举报 教授 导师 博导 院士 院长 课题组 硕博 (?:学生|研究生|博士生?|硕士生?)(?:称|发声|回应|讲述)")
)
_OTHER_MATTER = re.compile(words(OTHER_MATTERS))
# What any follow-up may say, whatever its case.
_PROCEDURE = re.compile(
    words(
        f"""{WRONG} {TITLE} 回应 通报 举报 质疑 调查 核查 核实 处理 处分 成立 启动 开展 展开 介入 工作组 专班 小组 结果
        结论 情况 说明 声明 发布 公布 发声 道歉 致歉 否认 涉事 涉嫌 当事人 事件 此事 一事 问题 学校 校方 院方 官方 学院
        解聘 开除 免职 停职 撤销 暂停 职务 所有 属实 高度重视 严肃 关注 注意到 网传 网友 网络 相关 最新 进展 后续 联名
        实名 正式 正在 如何看待 哪些信息值得 还有 [被遭已将对就的了再称指曝组一名多位等与和] [\\W\\d]"""
    )
)


def alleges(folded: str) -> bool:
    """Something is said to be wrong with a piece of research, in whatever words."""
    opening = folded[:_READ]
    if about_misconduct(opening) or (_WORK.search(opening) and _TROUBLE.search(opening)):
        return True
    return about_research(opening) and max(kind_votes(opening).values(), default=0) > 2


def is_aside(unnamed: str) -> bool:
    """The text, less its names, has a subject of its own, and that is not misconduct.

    "回应图书馆占座争议" has one. "成立调查组" has none, and so may follow up any case.
    """
    if alleges(unnamed):
        return False
    if is_other_matter(unnamed) or is_good_news(unnamed):
        return True
    if any(cue.search(unnamed) for cue in (_GRAVE, _WORK, _CAST)):
        return False
    return len(_PROCEDURE.sub("", unnamed[:_READ])) >= _OWN_WORDS


def is_good_news(folded: str) -> bool:
    """A discovery, a prize or a ceremony, with no word of trouble."""
    opening = folded[:_READ]
    return bool(_GOOD_NEWS.search(opening)) and not (_GRAVE.search(opening) or alleges(opening))


def is_other_matter(folded: str) -> bool:
    """A row of another sort, which may well involve the same person."""
    return bool(_OTHER_MATTER.search(folded, 0, _READ)) and not about_misconduct(folded[:_READ])
