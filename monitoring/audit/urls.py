from django.urls import path

from monitoring.audit import views

app_name = "audit"
urlpatterns = [path("", views.index, name="index"), path("log.csv", views.export, name="export")]
