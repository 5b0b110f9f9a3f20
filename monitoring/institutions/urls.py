from django.urls import path

from monitoring.institutions import admin_views, views

app_name = "institutions"
urlpatterns = [
    path("", views.index, name="list"),
    path("page/", views.detail, name="detail"),
    path("edit/", admin_views.edit, name="edit"),
    path("changes/", admin_views.changes, name="changes"),
    path("change/", admin_views.change, name="change"),
    path("registers/", admin_views.registers, name="registers"),
    path("words/", admin_views.words, name="words"),
]
