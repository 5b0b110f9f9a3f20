from django.urls import path

from monitoring.watchlists import views

app_name = "watchlists"
urlpatterns = [
    path("", views.index, name="index"),
    path("roster/", views.roster, name="roster"),
    path("roster/upload/", views.upload_roster, name="upload_roster"),
    path("roster/add/", views.add_person, name="add_person"),
    path("roster/clear/", views.clear_roster, name="clear_roster"),
    path("roster/<int:pk>/", views.change_person, name="change_person"),
]
