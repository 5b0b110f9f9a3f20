"""A case's id is always called `case`, by which the audit log knows whose entry it is."""

from django.urls import path

from monitoring.cases.views import files, pages, parts, people, rules

app_name = "cases"
urlpatterns = [
    path("", pages.case_list, name="list"),
    path("due/", pages.due, name="due"),
    path("new/", pages.new, name="new"),
    path("ledger/", files.ledger, name="ledger"),
    path("ledger.xlsx", files.export_ledger, name="export_ledger"),
    path("recover/", people.recover, name="recover"),
    path("rules/", rules.index, name="rules"),
    path("rules/new/", rules.edit, name="rule_set"),
    path("rules/<int:pk>/", rules.edit, name="rule_set"),
    path("calendar/<int:number>/", rules.year, name="year"),
    path("<int:case>/", pages.detail, name="detail"),
    path("<int:case>/edit/", pages.edit, name="edit"),
    path("<int:case>/history/", pages.history, name="history"),
    path("<int:case>/members/", people.members, name="members"),
    path("<int:case>/members/change/", people.change, name="change_members"),
    path("<int:case>/recuse/", people.recuse, name="recuse"),
    path("<int:case>/recusals/<int:pk>/", people.lift, name="lift"),
    path("<int:case>/seal/", people.seal, name="seal"),
    path("<int:case>/unseal/", people.unseal, name="unseal"),
    path("<int:case>/evidence/", files.index, name="evidence"),
    path("<int:case>/evidence/freeze/", files.freeze, name="freeze"),
    path("<int:case>/bundle/", files.export_bundle, name="bundle"),
    path("<int:case>/bundle/verify/", files.verify_bundle, name="verify"),
    path("<int:case>/files/", files.attach, name="attach"),
    path("<int:case>/files/<int:pk>/", files.download, name="download"),
    path("<int:case>/files/<int:pk>/remove/", files.detach, name="detach"),
    path("<int:case>/<slug:sort>/new/", parts.edit, name="part"),
    path("<int:case>/<slug:sort>/<int:pk>/", parts.edit, name="part"),
    path("<int:case>/<slug:sort>/<int:pk>/remove/", parts.remove, name="remove"),
]
