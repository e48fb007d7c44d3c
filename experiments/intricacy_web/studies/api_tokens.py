"""Researchers' API tokens. DRF's table holds only their hashes, and so does a backup."""

import hashlib
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from rest_framework.authentication import TokenAuthentication
from rest_framework.authtoken.models import Token


def hashed(key: str) -> str:
    """A key is 160 random bits, which need no salt, and the column has room for as many."""
    return hashlib.sha256(key.encode()).hexdigest()[:40]


@transaction.atomic
def issue_token(user: User) -> str:
    """Replace the user's token, and return its key, which cannot be had again."""
    key: str = Token.generate_key()
    revoke_token(user)
    Token.objects.create(user=user, key=hashed(key))
    return key


def revoke_token(user: User) -> None:
    Token.objects.filter(user=user).delete()


class HashedTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[Any, Any]:
        return super().authenticate_credentials(hashed(key))
