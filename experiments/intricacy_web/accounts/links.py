"""One-time links. One signs a person in, and one lets them choose a password."""

from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse


class LinkTokens(PasswordResetTokenGenerator):
    """A token covers the time of the last sign-in, so using it also spends it."""

    key_salt = "intricacy.sign-in"


def sign_in_path(user: User) -> str:
    return reverse("accounts:sign-in", args=[user.pk, LinkTokens().make_token(user)])


def invitation_path(user: User) -> str:
    """Opening this spends nothing, because mail programs open the links that they carry."""
    return reverse("accounts:invitation", args=[user.pk, LinkTokens().make_token(user)])


def holder_of(user_id: int, token: str) -> User | None:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    return user if LinkTokens().check_token(user, token) else None
