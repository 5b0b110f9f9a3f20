"""The base of every endpoint."""

from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from rest_framework import exceptions, serializers, views, viewsets
from rest_framework.response import Response

from mlcore.store import ModelFileError
from monitoring.accounts.models import Role, User
from monitoring.core.errors import PortalError


class TooLarge(exceptions.APIException):
    status_code = 413
    default_detail = f"A request may hold at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 1024**2} MB."


class Unavailable(exceptions.APIException):
    status_code = 503


def refuse(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, PortalError):
        error = exceptions.ParseError(str(error))
    elif isinstance(error, RequestDataTooBig):
        error = TooLarge()
    elif isinstance(error, ModelFileError):
        error = Unavailable(str(error))
    return views.exception_handler(error, context)


class Endpoint(viewsets.GenericViewSet):
    """Open to its `roles`, which are those of the matching pages."""

    roles: frozenset[Role] = frozenset()
    lookup_value_regex = "[0-9]{1,18}"

    @property
    def user(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    def given(self, shape: type[serializers.Serializer], data: Any = None) -> dict[str, Any]:
        """The request's body, or `data`, checked against `shape`."""
        serializer = shape(data=self.request.data if data is None else data)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def filters(self, shape: type[serializers.Serializer]) -> dict[str, Any]:
        return self.given(shape, self.request.query_params.dict())

    @staticmethod
    def require(form: forms.BaseForm) -> None:
        if not form.is_valid():
            raise exceptions.ValidationError(form.errors)
