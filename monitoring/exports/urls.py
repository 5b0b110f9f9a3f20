from django.urls import re_path

from monitoring.exports import views

_FORMAT = r"\.(?P<extension>csv|xlsx|jsonl)$"

app_name = "exports"
urlpatterns = [
    re_path(rf"^posts{_FORMAT}", views.search_results, name="posts"),
    re_path(rf"^event-(?P<pk>[0-9]{{1,18}}){_FORMAT}", views.event_posts, name="event"),
]
