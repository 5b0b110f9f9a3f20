from mlcore.events import Item, Mention, Person
from monitoring.events import cards
from monitoring.events.corrections import Standing
from monitoring.events.models import Event


def test_no_keyword_is_a_name_in_another_script(db):
    mentions = [
        Mention(f"{name}举报导师造假", 738_000, Item(0, 9, persons=[Person(name, "accuser")], keywords=[name, "造假"]))
        for name in ("苏晚晴", "苏晚晴", "蘇晚晴")
    ]
    standing = Standing(Event.objects.create())
    assert cards.as_json(cards.card_of(mentions, standing), mentions, [1, 2, 3], standing)["keywords"] == ["造假"]
