from django.urls import path

from monitoring.events.views import pages, review

app_name = "events"
urlpatterns = [
    path("", pages.event_list, name="list"),
    path("<int:pk>/", pages.detail, name="detail"),
    path("<int:pk>/rule/", review.rule, name="rule"),
    path("<int:pk>/note/", review.note, name="note"),
    path("decisions/<int:pk>/undo/", review.undo, name="undo"),
]
