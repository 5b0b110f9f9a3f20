"""The words that events are read by, as patterns over folded text, with alternatives separated by spaces.

Every repeat is bounded, so that no pattern is slower than linear in the text.
"""

import re
from collections.abc import Callable
from functools import cached_property


class Lazy:
    """A pattern that is compiled when first used, since a post that names nobody needs few of them."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    @cached_property
    def search(self) -> Callable[..., re.Match[str] | None]:
        return re.compile(self.pattern).search

    @cached_property
    def match(self) -> Callable[..., re.Match[str] | None]:
        return re.compile(self.pattern).match


def words(alternatives: str) -> str:
    """One group from alternatives separated by white space. `~` is any character of the same clause, `_` a space."""
    return "(?:" + "|".join(alternatives.split()).replace("~", r"[^,。!?;:\n]").replace("_", " ") + ")"


_CREDENTIAL = words(
    "学历 履历 简历 学位 文凭 头衔 身份 职称 经历 奖项 获奖 证书 资历 年龄 申报材料 申请材料 评审材料 人才称号 推荐信"
)

# (kind, weight, cues): a phrase that settles the kind outweighs a word that several kinds share.
KIND_CUES = (
    (
        "plagiarism",
        3,
        """抄袭 剽窃 照搬 照抄 洗稿 盗用 窃取 搬运 抄了 抄自 抄的 被抄 全抄 复制粘贴 据为己有 占为己有 侵占~{0,8}成果
        抄来 抄论文 论文(?:是|都是)?抄 袭用 冒用~{0,4}(?:论文|成果) 大(?:段|面积|量)复制 plagiari copied stole""",
    ),
    (
        "plagiarism",
        1.5,
        """雷同 高度相似 一字不[差改落] 重复率 复制比 重合率 撞车 抢发 抢先发表 挪用(?!~{0,4}[经公资]) 套壳 直译 译自
        未注明 引用不当 引注 一模一样 如出一辙""",
    ),
    (
        "fabrication",
        3.2,
        """(?:数据|图片|图像|实验|结果|病例|图表|样本|访谈|问卷)~{0,5}(?:造假|作假|伪造|篡改|捏造|编造|操纵|虚构|是假的)
        (?:伪造|篡改|捏造|编造|操纵|虚构|拼接|美化|修改|改动|杜撰)~{0,5}(?:数据|图[片像表]|实验|结果|病[例历]|样本|研究过程|问卷)
        (?:图片|图像|数据|条带|曲线|照片|谱图)~{0,4}(?:重复|误用|复用|雷同|重叠|重合|异常|拼接|存疑|错用)
        一图多用 (?:图片|图像|张图|条带|数据)~{0,4}(?:完全相同|高度相似|复制粘贴|一模一样) 重复使用~{0,4}(?:图|数据)
        假数据 p图 fabricat falsif (?:fake|faked|manipulated|doctored)_(?:data|image)
        (?:data|image)_(?:manipulation|fraud|duplication)""",
    ),
    (
        "fabrication",
        1.4,
        """造假 作假 伪造 篡改 捏造 编造 原始数据 (?:无法|不能|不可|难以)(?:复现|重现|重复) pubpeer 伪科学
        同一(?:张图|组数据|样本) (?:图片|图像|数据)~{0,3}(?:问题|不可靠|不实)
        fraud faked""",
    ),
    (
        "paper_trade",
        3.4,
        """代写 代发 代投 代做 代笔 枪手 论文工厂 买卖~{0,3}论文 论文买卖
        (?:买|卖|出售)~{0,4}(?:论文|sci|版面|毕设|数据|代码|署名)
        花~{1,8}(?:发|买)~{0,3}(?:论文|文章) 第三方~{0,6}(?:投稿|撰写|代)
        (?:伪造|虚构|虚假|操纵|假冒|冒充)~{0,4}(?:同行评|审稿|评审意见)
        (?:同行评[审议]|审稿)~{0,6}(?:造假|操纵|受损|破坏)
        (?:出版|发表|投稿)(?:过程|流程)~{0,6}操纵
        论文(?:中介|交易) 工厂论文 中介~{0,8}论文 论文~{0,6}中介 paper_mill ghost-?writ fake_(?:peer_)?review""",
    ),
    (
        "fraudulent_gain",
        3.3,
        rf"""{_CREDENTIAL}(?!论文)[^,。!?;:\n论]{{0,5}}(?:造假|作假|注水|存疑|不实|[遭被受]质疑|系伪造|未被认证)
        (?:学历|履历|简历)(?:事件|风波|门) (?:挪用|贪污|侵吞)~{0, 4}经费
        (?:伪造|虚构|编造|篡改|虚报|冒用|假冒|谎报|夸大)~{{0,6}}{_CREDENTIAL}(?!论文)
        假(?:学历|文凭|博士|院士|教授) 野鸡大学 骗取 套取 冒领 请托 打招呼 跑奖 贿选 围猎
        违规(?:申报|申请|获得|获取|获奖) 重复申[报请] 虚假信息 grant_fraud fake_(?:degree|credential)""",
    ),
    ("fraudulent_gain", 1.3, "学历 履历 简历 文凭 头衔 获奖 参赛 大赛 评奖 经费 院士称号 人才计划 包装"),
    (
        "ethics",
        3.3,
        """伦理 知情同意 基因编辑婴儿 人体[试实]验 未经~{0,6}(?:患者|受试者|家长|家属)~{0,3}同意 人类遗传(?:资源|样本)
        (?:未经审[查批]|擅自开展|私自开展)~{0,8}(?:[实试]验|研究) 临床试验~{0,12}(?:死亡|致死) ethic
        informed_consent""",
    ),
    (
        "authorship",
        3.1,
        """(?<!其)署名(?!的|文章) 挂名 冠名 独署 [抢夺占换改]~{0,4}(?:一作|第一作者)
        (?:一作|第一作者|通讯作者)~{0,6}(?:[抢夺换]|拿走|让给|改[成为]|变成)
        (?:担任|列为|挂|成了?)(?:一作|第一作者|通讯作者|共同作者|作者) 作者(?:排序|顺序|名单) authorship""",
    ),
    (
        "duplicate_publication",
        3.4,
        """一稿[多两二三四数][投发] 重复发表 重复投稿 重复出版 自我(?:抄袭|剽窃) 拆分发表 一文[多两][发投]
        两次发表 发表?了?[两三四五六][次遍] 一文多刊 同一~{0,10}(?:发表|投|刊登)~{0,4}[两三多][家版次本]
        duplicate_publication self-plagiari""",
    ),
    (
        "other",
        2,
        "(?:操纵|强制|强迫|胁迫)~{0,4}引用 引用操纵 互引 自引 刷引用 利益冲突 citation_(?:cartel|manipulation)",
    ),
    ("other", 1.2, "(?:ai|chatgpt|人工智能)~{0,2}(?:生成|痕迹) 提示词"),
)

RESEARCH = """论文 学术 科研 学位 期刊 撤稿 课题 基金 实验 研究 专著 著作 专利 毕设 毕业设计 学者 教授 导师 博导
    院士 博士 硕士 sci 署名 一作 学历 伦理 申请书 一稿 paper research journal thesis professor scientist study"""
WRONGDOING = """不端 失信 撤稿 撤回 造假 作假 抄袭 剽窃 伪造 篡改 捏造 编造 虚构 买卖 代写 代投 代发 代做 雷同
    照搬 照抄 盗用 侵占 挂名 请托 骗取 套取 一稿[多两二三][投发] 重复发表 论文工厂 购买 打假 弄虚作假 虚假 操纵
    误用 (?:图片|图像|数据)~{0,4}(?:重复|异常|存疑|问题) (?:不当|擅自|违规|虚假)~{0,4}(?:署名|标注|申报)
    署名~{0,4}(?:不当|争议|不实|问题) (?:违反|未经|违背)~{0,4}伦理 撤销~{0,10}(?:学位|称号) 学位~{0,3}撤销
    (?:论文|成果|学历)~{0,8}(?:质疑|举报) (?:质疑|举报)~{0,12}(?:论文|成果|学历) 调查~{0,4}质疑 买论文
    论文~{0,3}买的 抢~{0,4}(?:一作|署名) 没过伦理 misconduct retract plagiari fraud fabricat falsif"""
# Troubles at a university that are not research misconduct.
OTHER_MATTERS = """骚扰 性侵 猥亵 出轨 不正当关系 受贿 贪腐 酒驾 醉驾 霸凌 打人 不当言论 考试作弊 食堂 宿舍 校歌 校徽
    海报 宣传片 通知书 就业率"""

WRONG = words(
    """抄袭 剽窃 造假 作假 不端 失信 伪造 篡改 捏造 编造 代写 买卖 侵占 一稿多投 重复发表 骗取 套取 盗用 照搬 请托
    违规 挂名 不当 论文工厂"""
)

EMOJI = "[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f?"
STUDENT = "学生 研究生 本科生 博士生 硕士 毕业生 直博 保研 毕设 同学 大[一二三四] 中学生 初中生 高中生 小学生"
FACULTY = "教授 导师 博导 教师 老师 讲师 院长 校长 院士 研究员 学者 所长 系主任 科学家 杰青"
DOCTOR = "医生 医师 护士 大夫 医院"
TITLE = """副?教授 副?研究员 副?院长 副?校长 副?所长 副?主任(?:医师)? 院士 博导 导师 教师 老师 讲师 医生 医师
    博士后 博士生? 硕士生? 研究生 本科生 毕业生 学生 同学 先生 女士 学者 作者 博主 网友 校友 书记"""
