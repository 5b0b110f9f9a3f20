from django.urls import URLPattern, path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.authentication import SessionAuthentication
from rest_framework.permissions import IsAuthenticated
from rest_framework.routers import SimpleRouter

from monitoring.accounts.access import public
from opinion_portal.api import cases, events, jobs, labels, posts, versions
from opinion_portal.api.policy import TokenAuthentication

router = SimpleRouter()
router.register("analyze", posts.Analyze, basename="analyze")
router.register("posts", posts.Posts, basename="posts")
router.register("events", events.Events, basename="events")
router.register("cases", cases.Cases, basename="cases")
router.register("labels", labels.Labels, basename="labels")
router.register("models", versions.Versions, basename="models")
router.register("jobs", jobs.Jobs, basename="jobs")

schema = SpectacularJSONAPIView.as_view(
    authentication_classes=[TokenAuthentication, SessionAuthentication], permission_classes=[IsAuthenticated]
)

app_name = "api"
# `public` only lifts the need for a session: each endpoint checks its caller's token and role.
urlpatterns = [
    URLPattern(route.pattern, public(route.callback), name=route.name)
    for route in [path("schema/", schema, name="schema"), *router.urls]
    if isinstance(route, URLPattern)
]
