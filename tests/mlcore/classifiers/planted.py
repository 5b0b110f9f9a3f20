"""Made-up headlines in which a few words mark the positives."""

import random

SIGNAL = ["论文", "造假", "撤稿", "抄袭", "教授", "举报"]
THEMES = [
    ["天气", "降温", "暴雨", "台风", "预报", "高温", "大雪", "空气"],
    ["比赛", "冠军", "球队", "决赛", "进球", "教练", "主场", "球迷"],
    ["电影", "票房", "导演", "演员", "上映", "观众", "剧情", "海报"],
    ["手机", "电池", "屏幕", "价格", "芯片", "销量", "相机", "新款"],
]
COMMON = ["今天", "消息", "网友", "最新", "现场", "引发", "视频", "城市"]


def headlines(count, positive, seed):
    rng = random.Random(seed)
    rows = []
    for _ in range(count):
        words = rng.sample(SIGNAL if positive else rng.choice(THEMES), 4) + rng.sample(COMMON, 2)
        rng.shuffle(words)
        rows.append("，".join(words))
    return rows


def training_set(negatives=0, unlabelled=300):
    """Thirty positives; one unlabelled text in fifty is a hidden positive."""
    hidden = unlabelled // 50
    texts = headlines(30, True, 1) + headlines(negatives, False, 2)
    texts += headlines(hidden, True, 3) + headlines(unlabelled - hidden, False, 4)
    return texts, [1] * 30 + [0] * negatives + [-1] * unlabelled


POSITIVES, NEGATIVES = headlines(20, True, 5), headlines(80, False, 6)


def tiny_bert(folder):
    """A BERT with random weights, saved as a downloaded one would be."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    characters = sorted(set("".join(POSITIVES + NEGATIVES)))
    vocab = {token: n for n, token in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters])}
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocab), hidden_size=32, num_hidden_layers=2, num_attention_heads=2, intermediate_size=32
    )
    BertModel(config).save_pretrained(folder)
    BertTokenizer(vocab=vocab).save_pretrained(folder)
    return str(folder)
