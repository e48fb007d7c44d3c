from typing import Any

from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UsernameField
from django.contrib.auth.models import User
from django.http import QueryDict

from intricacy_web.forms.shared import SharedForm


class SignInForm(AdminAuthenticationForm):
    error_messages = AdminAuthenticationForm.error_messages | {
        "invalid_login": "The user name or the password is wrong.",
        "inactive": "This account is deactivated. Whoever runs this server can activate it again.",
    }

    def get_invalid_login_error(self) -> forms.ValidationError:
        """Only someone who knows its password learns that an account is deactivated."""
        user = User.objects.filter(username=self.cleaned_data["username"], is_active=False).first()
        if user and user.check_password(self.cleaned_data["password"]):
            return forms.ValidationError(self.error_messages["inactive"], code="inactive")
        return super().get_invalid_login_error()


def password_form(
    user: User, data: QueryDict | None, asks_old: bool = False
) -> "SetPasswordForm[User]":
    form = (PasswordChangeForm if asks_old else SetPasswordForm)(user, data)
    form.fields["new_password1"].help_text = "At least 8 characters, and not a common password."
    form.fields["new_password2"].label = "New password again"
    form.fields["new_password2"].help_text = ""
    if asks_old:
        del form.fields["old_password"].widget.attrs["autofocus"]
    return form


class InvitationForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": UsernameField}
        labels = {"username": "User name", "is_superuser": "Superuser"}
        help_texts = {
            "username": "Letters, digits and @ . + - _",
            "is_active": "A deactivated account cannot sign in or use the API. Its studies stay.",
            "is_superuser": "Manages accounts, and acts as an owner of every study.",
        }

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        namesakes = User.objects.filter(username__iexact=name).exclude(pk=self.instance.pk)
        if name != self.instance.username and (other := namesakes.first()):
            raise forms.ValidationError(f"There is an account called “{other}” already.")
        return name


class ResearcherForm(SharedForm, InvitationForm):
    class Meta(InvitationForm.Meta):
        fields = ["username", "first_name", "last_name", "email", "is_active", "is_superuser"]

    def __init__(self, data: QueryDict | None, is_own: bool, **options: Any) -> None:
        super().__init__(data, **options)
        # Superusers cannot lock themselves out, so one always remains.
        self.fields["is_active"].disabled = self.fields["is_superuser"].disabled = is_own
