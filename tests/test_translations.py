import re
from collections import defaultdict

from tests import translations


def test_every_message_has_chinese():
    assert translations.missing() == {}


def test_no_translation_is_unused_or_given_twice():
    files = defaultdict(list)
    for name, message in translations.translated():
        files[message.id].append(name)
    assert {message: names for message, names in files.items() if len(names) > 1} == {}
    assert set(files) - set(translations.used()) == set()


def test_translations_use_only_their_messages_placeholders():
    def placeholders(text):
        return set(re.findall(r"%\(\w+\)", str(text)))

    assert [m.id for _name, m in translations.translated() if placeholders(m.string) - placeholders(m.id)] == []
