from django.urls import path

from monitoring.alerts.views import inbox, setup

app_name = "alerts"
urlpatterns = [
    path("", inbox.inbox, name="inbox"),
    path("<int:pk>/", inbox.detail, name="detail"),
    path("<int:pk>/acknowledge/", inbox.acknowledge, name="acknowledge"),
    path("read/", inbox.read_all, name="read_all"),
    path("log/", inbox.log, name="log"),
    path("log/retry/", inbox.retry, name="retry"),
    path("my-mail/", setup.own_mail, name="own_mail"),
    path("settings/", setup.overview, name="settings"),
    path("settings/mail/", setup.mail_server, name="mail_server"),
    path("channels/new/<slug:kind>/", setup.add_channel, name="add_channel"),
    path("channels/<int:pk>/", setup.edit_channel, name="edit_channel"),
    path("channels/<int:pk>/test/", setup.test_channel, name="test_channel"),
    path("channels/<int:pk>/delete/", setup.delete_channel, name="delete_channel"),
]
