"""List, train and activate screening models."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import preferences
from annotation.training import runs, versions
from mlcore.classifiers import DEFAULT, METHODS
from monitoring.accounts.access import ADMINS
from monitoring.core.errors import PortalError
from monitoring.screening.models import ModelVersion
from opinion_portal.api.endpoint import Endpoint
from opinion_portal.api.jobs import JobShape


class VersionShape(serializers.Serializer):
    """A trained version has more: all that `train --json` prints."""

    version = serializers.IntegerField()
    method = serializers.CharField()
    active = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class VersionFilter(serializers.Serializer):
    method = serializers.CharField(required=False)
    active = serializers.BooleanField(required=False)


class Training(serializers.Serializer):
    method = serializers.ChoiceField(list(METHODS), default=DEFAULT)
    settings = serializers.DictField(default=dict)
    activate = serializers.ChoiceField(["if_no_worse", "always", "never"], default="if_no_worse")


class Versions(Endpoint):
    roles = ADMINS
    serializer_class = VersionShape
    queryset = ModelVersion.objects.none()

    def get_queryset(self) -> QuerySet[ModelVersion]:
        versions.active_version()
        return ModelVersion.objects.select_related("run")

    @extend_schema(parameters=[VersionFilter])
    def list(self, request: Request) -> Response:
        page = self.paginate_queryset(self.get_queryset().filter(**self.filters(VersionFilter))) or []
        return self.get_paginated_response([runs.describe(version) for version in page])

    def retrieve(self, request: Request, pk: str) -> Response:
        return Response(runs.describe(self.get_object()))

    @extend_schema(request=Training, responses={202: JobShape})
    def create(self, request: Request) -> Response:
        """Start training a new version."""
        given = self.given(Training)
        if given["method"] == "encoder" and not preferences.current()["encoder"]:
            raise PortalError(_("The encoder is not turned on."))
        return Response(JobShape(runs.start(**given, user=self.user)).data, status=202)

    @extend_schema(request=None, responses={202: JobShape})
    @action(["POST"], detail=True)
    def activate(self, request: Request, pk: str) -> Response:
        """Put a version to use. The job re-screens the stored posts."""
        return Response(JobShape(versions.activate(self.get_object(), self.user)).data, status=202)
