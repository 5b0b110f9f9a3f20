"""Who may call the API, how often and with how much."""

import time
from collections.abc import Mapping
from typing import IO, Any

import orjson
from django.core.cache import cache
from drf_spectacular.authentication import TokenScheme
from redis import RedisError
from rest_framework import authentication, exceptions, parsers, permissions, serializers, throttling
from rest_framework.request import Request

from monitoring.accounts import tokens
from monitoring.accounts.models import User

LARGEST_ID = 2**62


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := tokens.owner(key):
            return user, None
        raise exceptions.AuthenticationFailed


class DocumentedToken(TokenScheme):
    target_class = "opinion_portal.api.policy.TokenAuthentication"
    priority = 1


class HasRole(permissions.BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.user, User) and request.user.role in view.roles


class Throttle(throttling.UserRateThrottle):
    """One counter a minute for each user. DRF's own keeps a list of every request's time."""

    num_requests: int
    duration: int

    def allow_request(self, request: Request, view: Any) -> bool:
        key = f"api:{request.user.pk}:{time.time() // self.duration}"
        try:
            cache.add(key, 0, self.duration * 2)
            return cache.incr(key) <= self.num_requests
        except (RedisError, ValueError):  # posts must still get in while Redis restarts
            return True

    def wait(self) -> float:
        return self.duration - time.time() % self.duration


class Parser(parsers.JSONParser):
    """Unlike the standard library, orjson refuses deep nesting and broken characters."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            return orjson.loads(stream.read())
        except orjson.JSONDecodeError as error:
            raise exceptions.ParseError(f"The body is not valid JSON: {error}") from error


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=LARGEST_ID, **options)
