"""The first account, and how whoever runs the server gets into it."""

import secrets

from django.contrib.auth.models import User

from intricacy.errors import InputError
from intricacy_web.accounts.links import sign_in_path

FIRST_ACCOUNT = "researcher"


def administrator() -> tuple[User, str | None]:
    """The first administrator, and their password if the account had to be made."""
    if user := User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first():
        return user, None
    name = FIRST_ACCOUNT
    if User.objects.filter(username=name).exists():
        name += f"-{secrets.token_hex(2)}"
    password = secrets.token_urlsafe(12)
    return User.objects.create_superuser(name, password=password), password


def account_named(name: str) -> User:
    if not (user := User.objects.filter(username=name).first()):
        names = User.objects.order_by("username").values_list("username", flat=True)
        raise InputError(f"No account is called “{name}”. There are: {', '.join(names) or 'none'}.")
    if not user.is_active:
        raise InputError(f"The account “{name}” is deactivated. Activate it under Researchers.")
    return user


def sign_in_help(url: str, user: User, new_password: str | None) -> str:
    who = f"{user}, a superuser" if user.is_superuser else user
    text = f"Sign in as {who} (this link works once): {url}{sign_in_path(user)}"
    if new_password:
        text += f"\nOr with this password, shown only now: {new_password}"
    return text
