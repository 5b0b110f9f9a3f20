"""What the words on either side of a name say of its part. In the text, `○` is a person and `◎` an institution."""

from functools import lru_cache

from mlcore.events.lexicon import TITLE, WRONG, Lazy, words

_TITLES = rf"(?:{words(TITLE)}|◎|[原前的其该 ]|\w{{1,6}}(?:学院|系|科|学家))"
_COMPANY = words(f"{TITLE} 团队 课题组 实验室 等人? 本人 [两二三]人 们 学[姐长] 师[兄姐弟妹] _")
_AFTER_NAME = rf"(?:[、和与及]○){{0,6}}(?:\([^()]{{0,12}}\))?{_COMPANY}{{0,3}}"
_BEFORE_NAME = rf"{_TITLES}{{0,4}}[ “「]?(?:○[、和与及]){{0,6}}$"
_ACCUSE = words(
    "举报 指控 质疑 揭发 爆料 控诉 投诉 起诉 状告 检举 曝光 反映 打假 揭露 指责 怒批 炮轰 指认 控告 申诉 诉(?!讼)"
)
_MANNER = words(
    r"""实名 公开 正式 联名 联合 再次? 又 曾经? 已 多次 持续 最早 率先 提出 发长?文 发帖 发视频 撰文 致信 写信
    近日 日前 此前 [在向于][^,。!?;:被遭]{1,12}"""
)
_WORK = words(
    "论文 文章 研究 成果 专著 著作 作品 学位 学历 履历 简历 数据 项目 专利 毕设 申请书 实验(?!室) 一文 新[书著]"
)
_COPY = words("抄袭 剽窃 照搬 照抄 盗用 侵占 抄自 冒用 据为己有")
_SANCTION = words("撤销 撤稿 撤回 解聘 开除 免职 处分 取消 停职 除名")
_NO_TURN = r"[^,。!?;:\n○被遭称说谈评批认指任就对]"
_ANY = r"[^,。!?;:\n○]"


def _left(pattern: str) -> Lazy:
    return Lazy(pattern + _BEFORE_NAME)


def _right(pattern: str) -> Lazy:
    return Lazy(_AFTER_NAME + pattern)


_REPORTER_LEFT = Lazy(
    r"(?:记者|(?<!客座)编辑|撰文|撰稿|通讯员|责编|实习生|主播|主持人|文/|文\|)[ :|/]{0,3}(?:○[、 ]){0,3}$"
)
_REPORTER_RIGHT = Lazy(r" ?(?:报道|/文|/摄)")
_ACCUSER_LEFT = _left(
    words(
        rf"""(?<!被)(?:举报|爆料|投诉|打假|质疑|检举|发帖)(?:人|者|学生|博主)(?:之一)?(?:[是为系:]{_ANY}{{0,8}})?
        (?:原告|吹哨人)[是为系:]? 线索来自~{{0,8}} 我叫
        (?<![被遭我])(?<!被..)(?:举报|揭发|揭露)[^,。!?;:\n被遭]{{1,14}}(?<![◎人院系科校])的"""
    )
)
_AGENT_LEFT = _left(r"(?:被|遭到?|受到?|据|收到|接到|针对|面对|对于|回应|驳斥|否认|根据|感谢|支持|声援)")
_AGENT_RIGHT = _right(rf"(?:(?:关于|对)[^,。!?;:被遭]{{1,16}})?的?(?:书面)?{_MANNER}{{0,3}}(?:{_ACCUSE}|指出?)")
_SAYS_SO = rf"{_MANNER}{{0,3}}(?:比对后?)?(?:称|发现|指出?)(?!{_ANY}{{0,16}}(?:诬|造谣|不实|报复|误)),?"
_OF_ANOTHER = words(rf"{_ANY}{{0,10}}○ 导师 (?:[自他她其]己?的?{_ANY}{{0,6}}|{_WORK})被(?![指质举撤认])")
_ACCUSER_RIGHT = _right(
    words(
        rf"""[所因]?{_MANNER}{{0,3}}{_ACCUSE} (?:手持|带着|拿着){_ANY}{{1,8}}{_ACCUSE} 对○~{{0,10}}{_ACCUSE}
        ,?(?:现|在此)实名 的(?:实名|书面)?(?:举报|爆料|申诉|控诉)(?:信|材料|帖|视频) 维权
        {_NO_TURN}{{0,10}}(?:拒绝|不愿|不肯)~{{0,8}}(?:{WRONG}|改数据) ~{{0,12}}(?:遭|被|受到)~{{0,4}}(?:报复|威胁)
        [^。!?;\n○]{{0,12}},(?:此前)?[他她]{_MANNER}{{0,3}}(?:{_ACCUSE}|指) 等~{{1,6}}(?:联名|实名)~{{0,2}}{_ACCUSE}
        {_SAYS_SO}{_OF_ANOTHER}"""
    )
)
# One who is sued for their words is the accuser in the case itself, and one who sues is not.
_SUES_RIGHT = _right(r"(?:起诉|诉|状告)[^,。!?;:\n]{0,8}(?:名誉|诽谤|诬告)")
_SUED_LEFT = _left("(?:诉|告|状告)")
_SUED_RIGHT = _right(rf"{_ANY}{{0,4}}(?:名誉|诽谤|诬告)")
_VICTIM_LEFT = _left(
    words(
        rf"""{_COPY}了? 抄的是 收到 构成对 (?:原作者|原文作者|被{_COPY}[者人]|受害[者人])(?:[是为系]{_ANY}{{0,10}})?
        (?:[将把逼]|逼迫|要求|删[去掉除]了?)(?:已毕业)?(?:学生|研究生|[博硕]士生) (?:删[去掉除]|抢[走了]|拿走)了?"""
    )
)
_SOURCE_LEFT = Lazy(rf"(?:{_COPY}|[取出来]自|使用了?|引用了|(?<![参○])与)[^,。!?;:\n○的者被 ]{{0,24}}$")
_SOURCE_RIGHT = _right(rf"[^,。!?;:\n○被涉因]{{0,12}}(?:{_WORK}|《|申报书)")
_VICTIM_RIGHT = _right(
    r"[^,。!?;\n○与]{0,14}[被遭](?![指曝爆质疑举认判发证查控揭])[^,。!?;\n指曝疑报定]{0,10}"
    + words(f"{_COPY} 抄 抢 偷 拿[走去] 换 占 冒名 署 顶替 发表 报复 打击")
)
_ACCUSED_LEFT = _left(
    words(
        rf"""{_ACCUSE}了? 被举报[人者] 被(?:免职|解聘|开除)的 (?:抄袭|造假|剽窃)者[是为系]? 涉事 撤销 给予 解聘 开除
        (?:通报|认定|公告)称?[:,](?:附属医院|候选人)? 撤销了 撤回 责成 (?:抄|剽窃)了?我的?{_WORK}的
        免去 取消 暂停 认定 未发现 起底 经查[实明]?,? 查实,? (?<!记者)[调核彻]查 复核 通报 处理 处分
        (?:被|涉嫌?){_ANY}{{0,10}}(?:{WRONG}|举报|质疑|撤稿?){_ANY}{{0,4}}的"""
    )
)
# Only a description of their own work may stand between a name and the fault. Any verb could be an accuser's.
_DESCRIBES = words(
    r"""博士 硕士 本科 学位 毕业 早年 当年 [去今]年 此前 发表 署名 参与 申报 提交 撰写 主持的 期刊 顶刊 核心 最新 成名
    获得 学术 科研 基金 获奖 图片 图像 代表作 《[^《》]{1,24}》 [a-z]{1,20}
    [的那这其该本一两二三四五六七八九十百多数余几篇部项张份年月中里上在于近_◎\d]"""
)
_OWN_WORK = rf"(?>{_WORK}|{_DESCRIBES}){{0,14}}"  # atomic, so words come before single characters
_ADVERB = words(
    """先后 本月 也 又 还 再次? 已经? 曾经? 均 都 自己 连 确实? 竟然? 居然 [今昨]天 [近今]日 日前 长期 多次 严重
    大[段量] 大面积"""
)
_COMMITS = words("存在 不?构成 不存在 系 属于? 是 承认 否认 没有? 未 通过 靠 找人 请人 委托第三方 花钱 [向从]第三方 说")
_SUBJECT = words(rf"{_OWN_WORK} 的{_NO_TURN}{{0,10}}{_WORK} 因{_NO_TURN}{{1,16}}")
_CHARGED = words(rf"~{{0,10}}{_ACCUSE} [指曝爆疑撤判扒] 处理 通报 发现 查 立案 调查 认定")
_ACCUSED_RIGHT = _right(
    words(
        rf"""{_OWN_WORK}{_ADVERB}{{0,2}}(?:涉嫌|涉(?!事|及)|疑似|或涉)(?!~{{0,2}}(?:诬告|诽谤|泄露))
        {_SUBJECT},?{_ADVERB}{{0,2}}(?:同样)?(?:被|遭(?!遇))(?!~{{0,12}}(?:诬告|诽谤|名誉|泄露)){_CHARGED}
        {_ADVERB}?因~{{0,16}}(?:{WRONG}|操纵|被查实) ,(?:抄袭|剽窃|伪造|篡改|买卖|购买|虚构)(?![的者案事])
        在?未[获经]~{{0,6}}(?:伦理|许可|批准|同意) {_ADVERB}?(?:委托|操纵|虚构|冒用|虚报)~{{0,4}}(?:代写|数据|引用|他人)
        {_OWN_WORK}{_ADVERB}{{0,2}}{_COMMITS}?{_OWN_WORK}{WRONG}(?!的?(?:举报|指控|调查组|证据|对象))
        {_ADVERB}{{0,2}}{_COMMITS}?(?:买|购买|抄|抢)了?{_ANY}{{0,2}}(?:论文|数据|一作|署名)
        (?:首次|正式|发文)?(?:回应|就){_OWN_WORK}(?:{WRONG}|(?<!回应)质疑|被举报|争议|风波|问题|一稿)"""
    )
)
_AROUND = (
    (
        _left("[对就]"),
        _right(rf"{_OWN_WORK}(?:作出|进行|予以|给予|启动|展开|开展|立案)?(?:[调核]查|处[理分])"),
    ),
    (_left("(?:对|关于|有关)"), _right(rf"的?{_WORK}{_OWN_WORK}(?:问题)?的(?:质疑|举报|投诉|反映)")),
    (_left("被"), _right(rf"{_ADVERB}?(?:全文|删改后?)?(?:{_COPY}|抢|拿去发)")),
)
# A whistle-blower may be dismissed too, so a sanction alone is only a hint.
_AT_FAULT = Lazy(
    words(
        f"""{WRONG} {_SANCTION} 被撤 撤职 记过 警告 停招 停止招生 诫勉 购买 代投 买论文 虚假 虚构 重复发表 一稿 擅自
        未经 承认 否认 道歉 致歉 回应(?!了?○) 辞职 获刑 被禁 据为己有 雷同 误用 失信 被指 被曝 被举报"""
    )
)
_OWNER_RIGHT = _right(
    rf"(?!{_ANY}{{0,6}}(?:质疑|列出|显示|指出|成了))(?:(?>{_DESCRIBES}){{0,12}}|的{_NO_TURN}{{0,8}}){_WORK}"
)
_AUTHOR_LEFT = _left("(?:(?<!合)作者|一作)[是为系]?")
# The name speaks against someone, without a word that makes it the accuser, or is blamed for something else.
_ATTACKS = words("[曝扒锤斥怼揭盯] 批(?![件号文准]) 硬刚 直指 致[信函] 公布 反映 所述 打假 举报 公开(?!道歉|致歉)")
_OF_RESEARCH = words(f"{WRONG} {_WORK} 学术 科研 图片 署名 一作 伦理 经费 头衔 抄 假")
_CRITIC_RIGHT = _right(
    words(
        rf"""[^,。!?;:\n○被遭的审涉]{{0,8}}{_ATTACKS} [^,。!?;:\n○被遭复]{{0,4}}(?:导师|同行|同事|院长|校长) 反[被遭]
        [^,。!?;:\n○]{{0,14}}(?:线索|证据|爆料人|吹哨人|的举报[人者]) [被遭]~{{0,4}}(?:要求|[逼迫]|施压) 主动
        的?{_WORK}(?:[让使]|发现|出现在~{{0,2}}[别他]人) 的?(?:论文)?(?:署名|一作)(?:风波|争议|之争|纠纷)
        [^,。!?;:\n○被遭涉]{{0,8}},导师~{{0,4}}{WRONG}
        被~{{0,6}}(?:诬告|诽谤|名誉|泄露) 被~{{0,6}}(?:指责|质疑|被?骂|(?<=被)指)(?!~{{0,20}}{_OF_RESEARCH})\w{{3}}"""
    )
)
# Some verb that no pattern knows, and then a fault: as likely "exposes" as "commits".
_DOES_SOMETHING = Lazy(rf"(?>{_AFTER_NAME})(?![的因被]|,)[^。!?;\n○]{{1,26}}(?:{WRONG}|证据|问题|疑点)")
_CRITIC_LEFT = Lazy(r"(?<![被遭])(?:举报|揭发|揭露|曝光)[^。!?;\n○被遭]{0,16}后,[^,。!?;\n]{0,8}$|撤销对$")
_PRECEDENT_LEFT = Lazy(words("第二[起个] [下又另]一[个起] 类似于? 堪比 想[起到]了? 当年的? 重演 好比 翻版") + "[「“]?$")
_OWN_CLAUSE = Lazy(r",[^,。!?;:\n○「“]{0,6}(?![^,。!?;])|[^,。!?;:\n○「“]*")
_BYSTANDER_RIGHT = _right(
    words(
        rf"""[出担]?任(?!职|教) [遇被]害 去世
        {_MANNER}{{0,3}}(?:指出|发现|认为|告诉|介绍|透露|分析|建议|呼吁|解读|谈|评)
        {_NO_TURN}{{0,4}}(?:对{_ANY}{{1,8}})?(?:零容忍|开发|确认|列出|不知情) 的遭遇
        [的前]?(?:学生|弟子|儿子|女儿|同事|妻子|丈夫) 之[子女] ~{{0,6}}(?:举报|指控)(?:不成立|不属实)"""
    )
)


def _is_object(left: str, right: str) -> bool:
    """对○作出处理, and 论文被○据为己有."""
    return any(after.match(right) and before.search(left) for before, after in _AROUND)


@lru_cache(maxsize=8192)
def cue(left: str, right: str) -> str:
    """The first that fits, those that shield a name before those that point to it. Reposts repeat their contexts."""
    if _REPORTER_LEFT.search(left) or _REPORTER_RIGHT.match(right):
        return "reporter"
    if _SUES_RIGHT.match(right):
        return "bystander"
    if (
        _ACCUSER_RIGHT.match(right)
        or (_AGENT_RIGHT.match(right) and _AGENT_LEFT.search(left))
        or (_SUED_RIGHT.match(right) and _SUED_LEFT.search(left))
        or _ACCUSER_LEFT.search(left)
    ):
        return "accuser"
    if (
        _VICTIM_LEFT.search(left)
        or _VICTIM_RIGHT.match(right)
        or (_SOURCE_LEFT.search(left) and _SOURCE_RIGHT.match(right))
    ):
        return "victim"
    if _PRECEDENT_LEFT.search(left):
        return "precedent"
    if _BYSTANDER_RIGHT.match(right) or left.endswith("律师"):
        return "bystander"
    if _CRITIC_LEFT.search(left) or _CRITIC_RIGHT.match(right):
        return "critic"
    if _ACCUSED_RIGHT.match(right) or _ACCUSED_LEFT.search(left) or _is_object(left, right):
        return "accused"
    if _OWNER_RIGHT.match(right):
        return "author"
    if _DOES_SOMETHING.match(right):
        return "critic"
    if _AUTHOR_LEFT.search(left):
        return "author"
    own_clause = _OWN_CLAUSE.match(right)
    return "at fault" if own_clause and _AT_FAULT.search(own_clause[0]) else "mentioned"
