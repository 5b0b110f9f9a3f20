from django.urls import path

from monitoring.upkeep import views

app_name = "upkeep"
urlpatterns = [
    path("", views.backups, name="backups"),
    path("now/", views.back_up_now, name="back_up_now"),
]
