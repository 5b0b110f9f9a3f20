"""Follow background work."""

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from monitoring.accounts.access import MANAGERS
from monitoring.jobs.models import Job, JobQuerySet
from opinion_portal.api.endpoint import Endpoint


class JobShape(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "kind", "state", "progress", "error", "created_at", "finished_at"]


class JobFilter(serializers.Serializer):
    kind = serializers.CharField(required=False)
    state = serializers.ChoiceField(Job.State.choices, required=False)


class Jobs(mixins.RetrieveModelMixin, Endpoint):
    roles = MANAGERS
    serializer_class = JobShape
    queryset = Job.objects.none()

    def get_queryset(self) -> JobQuerySet:
        return Job.objects.visible_to(self.user)

    @extend_schema(parameters=[JobFilter])
    def list(self, request: Request) -> Response:
        page = self.paginate_queryset(self.get_queryset().filter(**self.filters(JobFilter)))
        return self.get_paginated_response(JobShape(page, many=True).data)
