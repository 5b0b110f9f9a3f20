from django.urls import path

from monitoring.sources import views

app_name = "sources"
urlpatterns = [
    path("", views.source_list, name="list"),
    path("add/<slug:kind>/", views.add, name="add"),
    path("<int:pk>/", views.edit, name="edit"),
    path("<int:pk>/delete/", views.delete, name="delete"),
    path("<int:pk>/check/", views.check_now, name="check_now"),
]
