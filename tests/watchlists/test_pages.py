from io import BytesIO

import openpyxl
from django.core.files.uploadedfile import SimpleUploadedFile

from monitoring.watchlists.models import Watched
from tests.fiction import POSTS, load, run_jobs


def upload(client, name, content, **more):
    return client.post("/watchlist/roster/upload/", {"file": SimpleUploadedFile(name, content), **more}, follow=True)


def roster():
    return sorted(Watched.objects.values_list("name", "unit", "common"))


def test_about_us_becomes_the_dashboards_first_view(manager, client_of):
    client = client_of(manager)
    load(POSTS)
    assert "Name your institution" in client.get("/dashboard/").text
    client.post("/watchlist/", {"institutions": "东岭大学\r\n"})
    run_jobs()
    for page in ("/dashboard/", "/events/?about_us=on", "/watchlist/"):
        text = client.get(page).text
        assert "何启明" in text and "罗文斌" not in text
    assert "罗文斌" in client.get("/dashboard/?scope=all").text


def test_a_refused_watchlist_keeps_what_was_typed(manager, client_of):
    page = client_of(manager).post("/watchlist/", {"institutions": "东岭大学", "keywords": "假"}).text
    assert "cannot be watched" in page and "东岭大学" in page
    assert not Watched.objects.exists()


def test_a_personnel_sheet_gives_names_and_units_only(manager, client_of):
    book, file, client = openpyxl.Workbook(), BytesIO(), client_of(manager)
    rows = [
        ["东岭大学教职工名册"],
        ["工号", "姓 名", "所在学院"],
        [1, "沈　清", "法学院"],
        [2, "周文澜(小)", ""],
        [3, "王某", ""],
    ]
    for row in rows:
        book.active.append(row)
    book.save(file)
    assert "starting with 5" in upload(client, "名册.xlsx", file.getvalue()).text
    assert roster() == [("周文澜", "", False), ("沈清", "法学院", False)]

    client.post(f"/watchlist/roster/{Watched.objects.get(name='沈清').pk}/", {"common": "on"})
    upload(client, "new.csv", "姓名,部门\n沈清,图书馆\n贺知远,物理学院\n".encode("gb18030"), replace="on")
    assert roster() == [("沈清", "图书馆", True), ("贺知远", "物理学院", False)]
    upload(client, "wrong.csv", b"a,b\n1,2\n", replace="on")
    assert len(roster()) == 2


def test_annotators_cannot_see_the_watchlist(annotator, client_of):
    assert client_of(annotator).get("/watchlist/roster/").status_code == 403
