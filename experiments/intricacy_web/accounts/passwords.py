"""What follows from a new password, on whichever page or by whichever command it was set."""

from axes.utils import reset
from django.contrib.auth.models import User

from intricacy_web.studies.api_tokens import revoke_token


class AfterNewPassword:
    """It refuses nothing. It is a validator because Django tells those of each saved password."""

    def validate(self, password: str, user: User | None = None) -> None:
        pass

    def get_help_text(self) -> str:
        return ""

    def password_changed(self, password: str, user: User) -> None:
        revoke_token(user)  # Whoever knew the old password could have made it.
        reset(username=user.username)
