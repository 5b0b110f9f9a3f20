from django.urls import include, path
from django.views.i18n import set_language

from monitoring.accounts.access import public
from opinion_portal import views

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.healthz, name="healthz"),
    path("language/", public(set_language), name="set_language"),
    path("api/v1/", include("opinion_portal.api.urls")),
    path("api/v1/docs/", views.api_docs, name="api_docs"),
    path("", include("monitoring.accounts.urls")),
    path("dashboard/", include("monitoring.dashboard.urls")),
    path("events/", include("monitoring.events.urls")),
    path("institutions/", include("monitoring.institutions.urls")),
    path("alerts/", include("monitoring.alerts.urls")),
    path("watchlist/", include("monitoring.watchlists.urls")),
    path("reports/", include("monitoring.reports.urls")),
    path("posts/", include("monitoring.posts.urls")),
    path("imports/", include("monitoring.imports.urls")),
    path("sources/", include("monitoring.sources.urls")),
    path("export/", include("monitoring.exports.urls")),
    path("", include("annotation.urls")),
    path("backups/", include("monitoring.upkeep.urls")),
    path("cases/", include("monitoring.cases.urls")),
    path("audit/", include("monitoring.audit.urls")),
    path("retention/", include("monitoring.retention.urls")),
    path("jobs/", include("monitoring.jobs.urls")),
]
