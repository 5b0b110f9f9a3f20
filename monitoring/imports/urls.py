from django.urls import path

from monitoring.imports import views

app_name = "imports"
urlpatterns = [
    path("", views.index, name="index"),
    path("upload/", views.upload, name="upload"),
    path("paste/", views.paste, name="paste"),
    path("demo/", views.load_demo, name="load_demo"),
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/preview/", views.preview, name="preview"),
    path("<int:pk>/rejected.csv", views.rejected, name="rejected"),
    path("<int:pk>/undo/", views.undo, name="undo"),
]
