"""How far a case has gone, by one text.

A finding and a clearance are statements about a person, so they need a clause that asserts them: not a question, a
rumour, a demand or a condition, and for a clearance not the accused's own word.
"""

import re

from mlcore.events.lexicon import WRONG, words
from mlcore.events.linear import Features, Softmax, worded

_CLAUSE = re.compile(r"[^,。!?;\n]+[,。!?;\n]?")
_CLEARED = re.compile(
    words(
        f"""(?:未|没有?)(?:发现|认定|查实)~{{0,24}}(?:{WRONG}|问题|购买|违反)
        (?:不构成|不存在|未构成|不属于|不涉及|并无|未见)~{{0,12}}{WRONG}
        (?:举报|指控|反映|质疑|抄袭|造假|不端)~{{0,10}}(?:不属实|不能?成立|不实|失实) 未造假 没有?(?:造假|抄袭)
        经查均?不属实 系谣言 驳回~{{0,12}}(?:举报|指控|投诉) 洗清~{{0,2}}嫌疑 不攻自破 维持~{{0,6}}论文结论
        (?:认定|经查|调查显示|核实)~{{0,16}}(?:符合(?!认定)|合规|独立完成|已获~{{0,4}}批准|授权转载|遭人冒名)
        排除~{{0,8}}(?:嫌疑|造假|抄袭) 清白 系诬告 查无实据 无罪 平反 获~{{0,2}}澄清
        (?:未|不属于?|不认定为|并非|不算)(?:剽窃|抄袭|编造|造假|学术不端)
        (?:论文|复核|数据|署名)~{{0,2}}(?:没有?|无)(?:任何)?(?:问题|不当) (?:调查|核查)称不实
        (?:成果|数据|学历|病例|论文均)均?(?:真实(?!性)|属实)
        cleared exonerat no_(?:evidence_of_)?(?:research_)?misconduct"""
    )
)
_AUTHORITY = re.compile(
    words(
        """通报 调查 改判 获~{0,2}澄清 平反 查无实据 被证 经~{0,6}(?:查|鉴定|审议|评议) 核查 复核 认定 委员会
        道德委 专家组 工作组 联合调查 法院 判决 鉴定 结论 官方 校方 院方 学校 基金委 科技部 教育部 卫健委 期刊
        编辑部 (?:大学|学院|医院|研究[院所]|◎)(?:表示|称|:|回应|确认|发布|宣布|公布|澄清) investigat committee panel
        university
        查清 查完 核实 审查 复查 最终报告 获无罪 洗清 不构成(?:学术|科研)不端 一案 cleared exonerat"""
    )
)
_SPEAKER = words("本人 作者 当事人 团队 课题组 教授 导师 院士 院长 律师 医生 一作 博士 (?<!举报)(?<!质疑)(?<![为、])○")
_SAYS = r"(?![调核]查|[举质][报疑])[^,。!?;:\n被遭论获]{0,4}" + words("回应 表示 称 声明 发文 发声 说 强调 澄清 :")
_OWN_WORD = re.compile(
    words(
        f"""否认 自称 坚称 辩称 辩解 自证 自查 喊冤 {_SPEAKER}{_SAYS}
        我(?![校院所委刊])们?~{{0,4}}(?:没|不|从未|绝) denie[sd] deny"""
    )
)
_FINDING = re.compile(
    words(
        f"""(?<!不)属实 查实 坐实 (?:证实|认定|构成|确认|查出|确系|确有|经查)~{{0,24}}{WRONG} 撤销 撤稿(?!观察)
        [被遭已]撤
        (?<!主动)撤回 解聘 开除 免职 免去 辞退 除名 处分 处罚 [被受]处理 被罚 被通报 通报批评 记过 降级 撤职
        取消~{{0,16}}(?:资格|学位|称号|奖) 资格被取消 追回 收回 终止~{{0,8}}(?:合同|聘) 解除~{{0,8}}(?:合同|聘)
        留校察看 调离 停招 停刊 责令 (?:处理|查处)(?:结果|决定) 通报~{{0,20}}(?:处理|案件|[起份例批])
        通报[^,。!?;\n嫌被疑]{{0,20}}{WRONG}(?!事件|问题|一事) 被判 判[赔处] 获刑 禁止~{{0,8}}申[报请] 黑名单
        retract(?:s|ed) found_guilty fired revoke[sd] sentenced stripped"""
    )
)
_NOTICE = re.compile("通报")
_INQUIRY = re.compile(
    words(
        """(?:成立|组成|组建|派出?)~{0,8}(?:调查|工作|专家|核查)(?:小?组|专班)
        (?:启动|开展|展开|着手|介入|正在?|接受|已|将|联合|立案|进行|重启)~{0,4}(?:调查|核查|核实|复核|审查) 介入
        立案 受理 进驻 被查 被调查 调查中 彻查 核查 停职 暂停 (?:◎|校方|学校|官方|期刊)调查 investigat probe
        inquiry"""
    )
)
_RESPONSE = re.compile(
    words(
        """回应 回复 回信 答复 否认 道歉 致歉 声明 发声 承认 澄清 辩称 坚称 辟谣 驳斥 反驳 已关注 respond
        denie[sd] apologi admit"""
    )
)
_HEARSAY = re.compile(words("网传 传闻 据传 据说 听说 传言 疑似 疑被 疑遭 或[将被已遭面] 可能 恐将 rumou?r reportedly"))
_OPINION = re.compile(words("(?:我|个人|本人|笔者)(?:觉得|认为|相信|感觉) 依我看 在我看来"))
_BYSTANDER = re.compile("我(?:觉得|认为|相信|感觉)(?!我)")
_SILENCE = re.compile(words("(?:未|没有?|不予|拒绝)(?:作出|对此|予以)?(?:回应|回复|答复|置评) 一声不吭"))
_REFUTED = re.compile(words("(?:调查|核查)称不实 系谣言 经查均?不属实"))  # the rumour is named only to be denied
_UNREAL = re.compile(
    words(
        """是否 会不会 该不该 能否 能不能 要不要 有没有 应该 应当 理应 要求 呼吁 建议 希望 请求 申请撤 如果 一旦
        一经 若 假如 [如倘]~{0,4}属实 (?<![已被])将 未(?=回[应复]|答复) 没有(?=回[应复]) 尚未 仍未 还[没未] 至今[没未]
        并未 未被 没有?被 未[予作受] 拒绝
        拒不 推脱 等待 有待 面临 必须 为何不 为什么不 怎么不 (?<![被遭])举报~{0,16}[后反却][被遭]
        举报人~{0,3}[被遭] 因举报 曾因 曾被 停止(?=撤) 这是继 离撤稿 should could may_ might calls?_for"""
    )
)
_DOUBTED = re.compile(r"真的[吗么假]|是真是假|是否属实|属实吗|真实性如何")
_ASKS = re.compile(r"[吗么]\W?$")
# A question for an opinion ("如何看待……被撤稿?") takes its subject as fact; any other does not.
_ASKS_AN_OPINION = re.compile(r"如何|怎[么样]|哪些|什么|为何|为啥")


_RULINGS = ("cleared", "finding")
_LIKELY = 0.35
_UNBACKED = 0.5
_SURE = 0.7
_READ = 3000


def stage_of(skeleton: str, model: Softmax) -> str:
    """The model's choice among the stages that the text allows. In `skeleton`, persons are `○`, institutions `◎`."""
    cues = stage_cues(skeleton)
    chances = model.chances(stage_features(skeleton, cues))
    if "denial" in cues and cues.isdisjoint((*_RULINGS, "inquiry")):
        return "response"
    if "cleared" in cues:
        if "finding" not in cues:
            return "cleared"
        chances["cleared"] += chances["allegation"] + chances["inquiry"]
    headline, _, body = skeleton[:_READ].partition("\n")
    if body and "finding" in cues and "cleared" not in cues and "finding" in stage_cues(headline):
        return "finding"  # the body also tells of the replies and inquiries that led to it
    if "notice" in cues and "finding" not in cues:
        chances["response"] += chances["finding"] / 2
    for stage in ("response", "inquiry"):
        backed = stage in cues or "notice" in cues or (stage == "response" and "own word" in cues)
        if not backed and (chances[stage] < _UNBACKED or "silence" in cues):
            del chances[stage]
    for ruling in _RULINGS:
        if chances[ruling] < (_LIKELY if ruling in cues else _SURE) or not _allows(ruling, cues):
            del chances[ruling]
    return max(chances, key=chances.__getitem__)


def _allows(ruling: str, cues: set[str]) -> bool:
    if ruling in cues:
        return True
    if cues & {"doubt", "unasserted"} or (ruling == "finding" and "notice" in cues):
        return False
    return "cleared" not in cues if ruling == "finding" else "authority" in cues and not cues & {"denial", "own word"}


def stage_features(skeleton: str, cues: set[str]) -> Features:
    furthest = next((stage for stage in (*_RULINGS, "inquiry", "notice", "response") if stage in cues), "none")
    return worded(skeleton, [f"furthest {furthest}", *sorted(cues)])


def stage_cues(skeleton: str) -> set[str]:
    """The stages that some clause asserts, and what stands against a ruling."""
    skeleton = skeleton[:_READ]
    cues = {"authority"} if _AUTHORITY.search(skeleton) else set()
    cues |= {"silence"} if _SILENCE.search(skeleton) else set()
    own_word = hearsay = opinion = same_sentence = False
    doubted = bool(_DOUBTED.search(skeleton))
    for clause in _CLAUSE.findall(skeleton):
        refuted = _REFUTED.search(clause)
        hearsay = not refuted and (hearsay or bool(_HEARSAY.search(clause) or _OPINION.search(clause)))
        own_word = own_word and (same_sentence or not _AUTHORITY.search(clause))
        own_word = own_word or bool(_OWN_WORD.search(clause) and not _BYSTANDER.search(clause))
        opinion = opinion or bool(_ASKS_AN_OPINION.search(clause))
        sure = not (hearsay or doubted or _ASKS.search(clause) or (clause.endswith("?") and not opinion))
        cleared = _CLEARED.search(clause)
        if cleared and own_word:
            cues.add("denial")
        elif ruling := cleared or _FINDING.search(clause):
            asserted = sure and _asserts(clause, ruling) and (not cleared or "authority" in cues)
            cues.add("unasserted" if not asserted else "cleared" if cleared else "finding")
        for cue, pattern in (("inquiry", _INQUIRY), ("response", _RESPONSE), ("notice", _NOTICE)):
            if (match := pattern.search(clause)) and not hearsay and _asserts(clause.replace("将", "已"), match):
                cues.add("response" if own_word else cue)
        cues.update(cue for cue, holds in (("doubt", not sure), ("own word", own_word)) if holds)
        same_sentence = clause.endswith(",")
        if not same_sentence:
            hearsay = opinion = False
    return cues


def _asserts(clause: str, cue: re.Match[str]) -> bool:
    return not _UNREAL.search(clause, 0, cue.end())
