from django.urls import path

from monitoring.reports import views

app_name = "reports"
urlpatterns = [
    path("", views.report_list, name="list"),
    path("new/", views.make_for_period, name="make"),
    path("event/<int:pk>/", views.make_for_event, name="special"),
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/word/", views.word_file, name="word"),
    path("<int:pk>/with-names/", views.with_names, name="with_names"),
    path("<int:pk>/delete/", views.delete, name="delete"),
]
