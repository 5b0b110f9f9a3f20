from django.urls import path

from monitoring.retention import views

app_name = "retention"
urlpatterns = [path("", views.index, name="index")]
