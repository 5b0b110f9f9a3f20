"""The Django project: settings, the URL table, and the commands that run the portal."""
