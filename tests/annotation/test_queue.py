from collections import Counter

import pytest
from django.utils import timezone

from annotation import preferences
from annotation.labelling import progress, queue, ranking, seeds
from annotation.models import Handout, Via
from monitoring.posts.models import Post
from tests.annotation.steps import NO, UNSURE, YES, post, store
from tests.fiction import CASE, POSTS, load
from tests.mlcore.classifiers.planted import headlines


def held(user):
    return [handout.post for handout in queue.hand(user)]


def test_the_queue_starts_with_likely_posts_and_mixes_in_others(annotator):
    load(POSTS)
    store(headlines(200, False, 1))
    assert held(annotator)[0].flagged
    mix = Counter(Handout.objects.values_list("via", flat=True))
    assert mix[Via.LIKELY] > mix[Via.UNCERTAIN] > 0 and mix[Via.RANDOM] > 0


def test_a_post_is_one_annotators_until_the_claim_lapses(annotator, colleague):
    load(POSTS)
    first = held(annotator)
    ranking.rerank()
    assert held(annotator) == first and held(colleague) and not set(first) & set(held(colleague))
    for each in held(colleague):
        queue.answer(each, NO, colleague)
    Handout.objects.filter(user=annotator).update(until=timezone.now())
    assert held(colleague) == first and held(annotator) == []


@pytest.mark.parametrize("value", [YES, UNSURE])
def test_copies_and_restricted_posts_are_never_offered(annotator, value):
    load([*POSTS, *({"text": CASE[0]["text"] + "！" * n, "id": f"copy{n}"} for n in (1, 2))])
    Post.objects.filter(source_id="b1").update(restricted=True)
    texts = []
    while hand := held(annotator):
        texts.append(hand[0].text)
        queue.answer(hand[0], value, annotator)
    assert sum(CASE[0]["text"] in text for text in texts) == 1 and post("b1").text not in texts and len(texts) == 7


def test_labels_reorder_the_queue(annotator):
    store(headlines(300, False, 1))
    held(annotator)
    for each in Post.objects.filter(text__contains="台风")[:6]:
        queue.answer(each, YES, annotator)
    for each in Post.objects.filter(text__contains="球")[:6]:
        queue.answer(each, NO, annotator)
    ranking.rerank_if_due()
    first = Handout.objects.filter(user=None, via=Via.LIKELY).order_by("pk")[:8]
    assert sum("台风" in handout.post.text for handout in first) >= 6


def test_a_share_goes_to_a_second_annotator(annotator, colleague):
    load(CASE[:1])
    preferences.change(second_share=100)
    queue.answer(held(annotator)[0], YES, annotator)
    assert held(annotator) == [] and held(colleague) == [post("a1")]
    assert queue.answer(post("a1"), NO, colleague).via == Via.SECOND
    assert progress.agreement().share == 0 and progress.counts()["conflicts"] == 1 and not Handout.objects.exists()


def test_an_answer_taken_back_returns_to_the_same_hand(annotator, colleague):
    load(CASE[:1])
    queue.take_back(queue.answer(held(annotator)[0], YES, annotator), annotator)
    assert held(colleague) == [] and held(annotator) == [post("a1")]


def test_pasting_labels_a_stored_post_or_stores_a_new_one(annotator):
    load(POSTS)
    assert seeds.paste(f" {CASE[0]['text']}\n", YES, annotator).post == post("a1")
    pasted = seeds.paste("武大的樱花又开了", NO, annotator).post
    assert Post.objects.count() == len(POSTS) + 1
    assert seeds.like(pasted.text, Post.objects.exclude(pk=pasted.pk))[0] == post("c2")
