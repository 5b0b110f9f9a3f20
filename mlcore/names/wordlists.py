"""Closed classes of words that the rules rest on (model-written). All are in folded form."""


def any_of(words: str) -> str:
    """A regular expression for any of the spaced `words`, longest first."""
    return "(?:" + "|".join(sorted(words.split(), key=len, reverse=True)) + ")"


SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏"
    "付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔向常汤康易乔赖文施洪辛柯庄温樊兰殷安齐颜倪牛章鲁葛伍翟申尚俞聂焦"
    "柳邢岳沙梅盛童祝纪舒屈项祁阮毕庞涂谷季耿关苗成詹欧靳喻管游裴单宁霍凌包柴蒲鲍华冉左甘符饶曲傅芮卫路蓝褚吉卓古穆姬司窦费卜岑隋滕桂晏"
    "佟苟朴解阎萧瞿缪娄闵车匡宫席仲虞刁邬臧栾戚储荣郎景薄蔺冷丛米仇卞"
)
RARE_SURNAMES = "闻郜蒯郗郦逄鄢仉亓乜冼戈巩芈桑蔚闾佘邝阚蹇湛訾璩麦狄晁敖嵇逯雒綦宓谌奚鞠裘寇"
# Surnames that are far more often everyday words. They count only before a given name that the tagger has found.
EVERYDAY_SURNAMES = "宗谈乐宿房时花燕党全明应来元简查"
DOUBLE_SURNAMES = "欧阳 司马 上官 诸葛 司徒 皇甫 夏侯 慕容 令狐 东方 尉迟 公孙 端木 宇文 南宫 仲孙 长孙 闻人"
# Surnames that are as often a preposition, verb or adverb before 某: 于某日, 向某期刊, 曾某次.
DOUBTFUL_SURNAMES = "于向任曾常成方万何高文安管解单关包路车付易华石金白古米"
TITLES = """
    教授 副教授 院士 博士 博士后 硕士 研究员 副研究员 老师 讲师 导师 博导 院长 副院长 校长 副校长 所长 主任 书记 医生
    医师 先生 女士 同学 同志 团队 课题组 实验室 等人
"""
PROVINCES = """
    北京 天津 上海 重庆 河北 山西 辽宁 吉林 黑龙江 江苏 浙江 安徽 福建 江西 山东 河南 湖北 湖南 广东 海南 四川 贵州
    云南 陕西 甘肃 青海 台湾 内蒙古 广西 西藏 宁夏 新疆 香港 澳门
"""
CITIES = """
    石家庄 太原 沈阳 大连 长春 哈尔滨 南京 苏州 无锡 常州 徐州 南通 杭州 宁波 温州 绍兴 合肥 福州 厦门 泉州 南昌 赣州
    济南 青岛 烟台 潍坊 临沂 济宁 郑州 洛阳 新乡 武汉 宜昌 长沙 衡阳 广州 深圳 珠海 佛山 东莞 海口 成都 绵阳 贵阳 遵义
    昆明 西安 兰州 西宁 南宁 桂林 银川 唐山 保定 沧州 邯郸 呼和浩特 乌鲁木齐
"""
REGION = any_of(PROVINCES + CITIES)
COUNTRIES = """
    美国 英国 法国 德国 日本 韩国 俄罗斯 加拿大 澳大利亚 澳洲 新西兰 意大利 西班牙 葡萄牙 荷兰 比利时 瑞士 瑞典 挪威
    丹麦 芬兰 奥地利 波兰 爱尔兰 以色列 伊朗 印度 巴基斯坦 新加坡 马来西亚 泰国 越南 菲律宾 印尼 沙特 土耳其 埃及 南非
    巴西 墨西哥 乌克兰 欧洲
"""
FIELDS = """
    理工 科技 师范 医科 工业 农业 财经 工程 交通 中医药 外国语 职业技术 文理 艺术 工商 警察 航空 海洋 民族 应用技术
"""
DISCIPLINES = """
    材料 化学 化工 物理 数学 生命 生物 医学 基础 临床 药学 护理 口腔 公共 计算机 软件 信息 电子 电气 机械 土木 建筑
    环境 能源 动力 自动化 人工智能 经济 管理 经管 工商 金融 会计 商学 法学 文学 人文 历史 哲学 新闻 传播 外国语 外语
    艺术 美术 音乐 设计 体育 教育 心理 社会 马克思 政治 农学 动物 动科 植物 园艺 食品 资源 地理 地球 理学 工学 工程
    交通 水利 航空 光电 通信 统计 研究生 继续 国际
"""
# Short names that are also everyday words, places or parts of other names. They count only where the context says so.
_EVERYDAY = """
    重大 天大 上交 上大 地大 山大 海大 法大 中大 东大 西大 大工 华工 安大 福大 贵大 宁大 青大 河大 黑大 哥大 昌大 人大
    科大 台大 上外 上音 上戏 北理 北化 北科 北交 北林 北体 北服 北语 中传 中财 成电 西交 国美 南林 南审 华理 河海 南航
    协和 牛津 剑桥 普林斯顿 智源 国自然
"""
EVERYDAY = frozenset(_EVERYDAY.split())
# What follows a university's name, and hardly ever follows the everyday word that is spelled the same.
CAMPUS_WORDS = """
    教授 副教授 博士 硕士 博导 研究生 本科 学生 学子 女生 男生 校友 校长 副校长 校方 校区 校园 教师 老师 讲师 导师
    毕业生 回应 一教授 一副教授 一博士 一硕士 一学生 一教师 一研究生 附属 课题组 官网 研究员 院士 新生 招生 录取
"""
LEGISLATURE = "代表 常委 会议 主任 副主任 立法 审议"  # After these, 人大 is a people's congress.
MEDIA = """
    微博 新浪微博 知乎 微信 抖音 快手 小红书 b站 哔哩哔哩 豆瓣 贴吧 推特 脸书 知网 中国知网 万方 维普 小木虫 丁香园
    科学网 知识分子 央视 央广 中央电视台 新华社 中新社 路透社 美联社 法新社 韩联社 共同社 彭博社 塔斯社 澎湃 财新 界面
    红星 南都 南方周末 半月谈 自然 科学 细胞 柳叶刀 撤稿观察 今日头条 第一财经 中国之声 新浪 搜狐 网易 凤凰
"""
LATIN_NOT_NAMES = """
    nature science cell lancet journal letters review reviews reports research communications advances proceedings
    medicine medical clinical molecular cancer biology chemistry physics materials advanced frontiers scientific plos
    university college institute school hospital academy center centre foundation department society national
    international american european chinese china press news times post daily watch retraction retracted pubpeer
    pubmed arxiv biorxiv github google microsoft meta openai deepmind elsevier springer wiley hindawi twitter facebook
    youtube reddit chatgpt photoshop western blot figure fig table note editor editorial expression concern open
    access inature web online the a an of in on at for and or to is was has with by from after over how why what who
    says said new top former data paper papers study fraud fake plagiarism misconduct alzheimer parkinson nobel prize
    license licence attribution permission oral poster comment comments abstract al cvpr iccv icml iclr neurips aaai
    lab group professor prof dr president scientist researcher accused resigns retracts sues denies admits loses
"""
GIVEN_NAMES = """
    adam alan albert alex alexander alice amy andrea andrew angela ann anna anne anthony antonio barbara ben benjamin
    brian bruce carl carlo carlos carol catherine charles chris christian christine christopher claire claudia dan
    daniel david dennis diana donald douglas edward elena elisabeth elizabeth emily emma eric eva francesco frank fred
    gary george greg gregory hans harold harry helen henry hiroshi ian ivan jack jacob james jan jane jason jean jeff
    jeffrey jennifer jeremy jessica jim joan joe johannes john jonathan jorge jose joseph joshua juan julia julie
    karen karl kate katherine keith kenneth kevin larry laura lawrence linda lisa louis luca luis marc marco margaret
    maria marie mario mark martin mary matt matthew michael michel michelle mike mohammad mohammed nancy nicholas nick
    nicole oliver paolo patricia patrick paul peter philip pierre rachel rafael raj ralph raymond rebecca richard
    robert roger ronald ryan sam samuel sandra sara sarah scott sean simon sophie stefan stephen steve steven susan
    takashi thomas tim timothy tom victor vincent walter william wolfgang
"""
PINYIN_SURNAMES = """
    wang li zhang liu chen yang huang zhao wu zhou xu zhu hu guo lin gao luo zheng liang xie tang deng feng cao peng
    zeng xiao tian dong yuan cai jiang yu cheng wei lu yao shen zhong cui liao jin jia xia zou xiong meng qin qiu hou
    yin xue yan duan shao qian kim lee choi
"""
