import pytest

from annotation import preferences
from annotation.labelling import labels
from annotation.models import Label, TrainingRun
from annotation.training import names, versions
from mlcore.classifiers import METHODS
from monitoring.jobs.models import Job
from monitoring.posts.models import Post
from tests.annotation.steps import NO, YES, planted, post, settled
from tests.browser import create_first_account
from tests.fiction import POSTS, load, run_jobs, write_jsonl

EVERYONES = ["/labels/", "/labels/find/", "/labels/all/", "/labels/progress/"]
MANAGERS = ["/labels/conflicts/", "/labels/labels.csv", "/labels/history.csv"]
ADMINS = ["/labels/settings/", "/models/", "/models/threshold/", "/models/advanced/"]


def test_each_role_opens_its_own_pages(client_of, annotator, manager, admin):
    pages = EVERYONES + MANAGERS + ADMINS
    for user, allowed in ((annotator, EVERYONES), (manager, EVERYONES + MANAGERS), (admin, pages)):
        client = client_of(user)
        assert [client.get(page).status_code for page in pages] == [200 if page in allowed else 403 for page in pages]
    assert client_of(annotator).get("/").url == "/labels/"


def test_annotators_get_no_scores_events_restricted_posts_or_others_labels(client_of, annotator, colleague):
    load(POSTS)
    labels.label(post("b2"), YES, colleague)
    labels.label(post("b1"), YES, annotator)
    Post.objects.filter(source_id="b1").update(restricted=True)
    client = client_of(annotator)
    shown = str(client.post("/labels/hand/").json()) + client.get("/labels/find/", {"like": post("a1").pk}).text
    assert "何启明" in shown and not any(word in shown for word in ("Score", "/events/", post("b1").text))
    assert "罗文斌" not in client.get("/labels/all/").text
    assert client.post(f"/labels/post/{post('b1').pk}/", {"value": NO}).status_code == 404
    assert client.post(f"/labels/conflicts/{post('b2').pk}/", {"value": NO}).status_code == 403
    preferences.change(show_scores=True)
    assert "Score" in str(client.post("/labels/hand/").json())


def test_text_stays_text_and_bad_answers_are_refused(client_of, annotator):
    load(POSTS[:1])
    Post.objects.update(text="<img src=x> 论文")
    client = client_of(annotator)
    (shown,) = client.post("/labels/hand/").json()["hand"]
    assert "&lt;img" in shown["html"]
    for bad in ({"post": shown["id"]}, {"post": shown["id"], "value": "maybe"}, {"post": "x", "value": YES}):
        assert client.post("/labels/hand/", bad).status_code == 400
    assert not Label.objects.exists()


def test_a_manager_settles_a_conflict(client_of, annotator, colleague, manager):
    load(POSTS)
    labels.label(post("c1"), YES, annotator)
    labels.label(post("c1"), NO, colleague)
    client = client_of(manager)
    assert "晚霞" in client.get("/labels/conflicts/").text
    client.post(f"/labels/conflicts/{post('c1').pk}/", {"value": NO})
    assert settled("c1") == NO and "晚霞" not in client.get("/labels/conflicts/").text


def test_one_button_retrains_and_one_click_activates_or_rolls_back(client_of, admin):
    planted(unlabelled=100)
    client = client_of(admin)
    job = client.post("/models/retrain/").url
    assert client.post("/models/retrain/").url == job
    run_jobs()
    assert "Too few labels to tell" in client.get(job, follow=True).text
    client.post(f"/models/{TrainingRun.objects.get().pk}/activate/")
    assert "Roll back to Starter model" in client.get("/models/").text
    client.post("/models/roll-back/")
    assert "Rolled back" in client.get(f"/models/{versions.active_version().pk}/").text


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_method_has_a_named_form(client_of, admin, method):
    assert names.method(method.name)[1] and all(names.setting(name)[0] != name for name in method.defaults)
    client, page = client_of(admin), f"/models/advanced/?method={method.name}"
    fields = {name: value for name, value in method.defaults.items() if value is not False}
    if method.name == "encoder":
        client.post(page, fields)
        assert not Job.objects.exists()
        client.post("/models/advanced/encoder/", {"on": ""})
    assert client.get(page).status_code == 200
    client.post(page, fields)
    assert [job.params["settings"] for job in Job.objects.all()] == [method.defaults] * method.available


def test_labelling_by_keyboard_needs_no_reply_from_the_server(portal, page, tmp_path):
    portal.run("import_posts", write_jsonl(tmp_path / "posts.jsonl", POSTS))
    portal.serve()
    create_first_account(page, portal)
    page.goto(f"{portal.url}/labels/")
    text = page.locator(".post-text")
    first = text.inner_text()
    page.context.set_offline(True)
    page.keyboard.press("2")
    assert text.inner_text() != first
    page.keyboard.press("z")
    assert text.inner_text() == first
    page.keyboard.press("1")
    page.keyboard.press("3")
    page.wait_for_selector("[data-part=offline]:visible")
    page.context.set_offline(False)
    page.wait_for_selector("[data-count=today]:text-is('2')")
    assert page.inner_text("[data-count=found]") == "1"
    page.goto(f"{portal.url}/labels/find/?q=晚霞")
    page.click("[data-mark] .irrelevant")
    page.wait_for_selector("[data-mark] .irrelevant[aria-pressed=true]")
