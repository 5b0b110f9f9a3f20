"""API tokens."""

import hashlib
import secrets

from django.db.models import QuerySet
from django.utils import timezone

from monitoring.accounts.models import Token, User


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def issue(user: User, name: str) -> str:
    """Returns the key, which cannot be shown again."""
    key = secrets.token_hex(20)
    Token.objects.create(user=user, name=name, digest=_digest(key))
    return key


def owner(key: str) -> User | None:
    return User.objects.filter(is_active=True, tokens__digest=_digest(key), tokens__revoked_at=None).first()


def in_force(user: User) -> QuerySet[Token]:
    """The tokens that this user may see and revoke: an admin, everyone's."""
    tokens = Token.objects.filter(revoked_at=None)
    return tokens if user.is_admin else tokens.filter(user=user)


def revoke(token: Token) -> None:
    Token.objects.filter(pk=token.pk).update(revoked_at=timezone.now())
