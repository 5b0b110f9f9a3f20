from django.urls import path

from monitoring.posts import views

app_name = "posts"
urlpatterns = [
    path("", views.search, name="search"),
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/review/", views.send_to_review, name="send_to_review"),
    path("<int:pk>/restrict/", views.restrict, name="restrict"),
]
