import re
from datetime import timedelta
from unittest import mock

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db.models import F
from django.test import Client

from intricacy_web.accounts.links import invitation_path, sign_in_path
from intricacy_web.studies.api_tokens import issue_token
from tests.factories import make_researcher

PASSWORD = "a long way round"
NEW_PASSWORD = "a shorter way round"
NEW = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
SCRYPT = "django.contrib.auth.hashers.ScryptPasswordHasher"


def works(key):
    return Client().get("/api/studies/", HTTP_AUTHORIZATION=f"Token {key}").status_code == 200


def sign_in(name, password=PASSWORD, **headers):
    return Client().post("/admin/login/", {"username": name, "password": password}, **headers)


@pytest.fixture
def throttled():
    for name in ["ada", "bo"]:
        User.objects.create_user(name, password=PASSWORD, is_staff=True)
    assert [sign_in("ada", "wrong").status_code for _ in range(5)] == [200, 200, 200, 200, 429]


@pytest.mark.usefixtures("throttled")
def test_five_wrong_passwords_shut_out_the_right_one_for_a_quarter_hour():
    assert "15 minutes" in sign_in("ada").text
    assert sign_in(" ada ").status_code == 429
    assert sign_in("ada", HTTP_X_FORWARDED_FOR="192.0.2.9").status_code == 429
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert sign_in("ada").status_code == 302


@pytest.mark.usefixtures("throttled")
def test_throttling_spares_the_rest_of_the_lab_and_the_same_person_elsewhere():
    assert sign_in("bo").status_code == 302
    assert sign_in("ada", REMOTE_ADDR="192.0.2.9").status_code == 302


@pytest.mark.usefixtures("throttled")
def test_trying_again_does_not_restart_the_wait():
    def ten_minutes_pass():
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=10))

    ten_minutes_pass()
    assert sign_in("ada").status_code == sign_in("ada", "wrong").status_code == 429
    ten_minutes_pass()
    assert sign_in("ada").status_code == 302


def by_a_superuser(admin_client, user):
    admin_client.post(f"/admin/researchers/{user.pk}/", {"action": "password"} | NEW)


def by_invitation(_, user):
    Client().post(invitation_path(user), NEW)


def after_a_sign_in_link(_, user):
    client = Client()
    client.get(sign_in_path(user))
    client.post("/admin/account/", {"action": "password"} | NEW)


def by_djangos_command(_, user):
    with mock.patch("getpass.getpass", return_value=NEW_PASSWORD):
        call_command("changepassword", user.username)


@pytest.mark.usefixtures("throttled")
@pytest.mark.parametrize(
    "reset", [by_a_superuser, by_invitation, after_a_sign_in_link, by_djangos_command]
)
def test_a_reset_lifts_the_lock_and_revokes_the_token(admin_client, reset):
    user = User.objects.get(username="ada")
    key = issue_token(user)
    reset(admin_client, user)
    assert sign_in("ada", NEW_PASSWORD).status_code == 302
    assert not works(key)


def test_signing_in_keeps_the_token_though_the_hash_is_renewed(settings):
    user = User.objects.create_user("ada", password=PASSWORD, is_staff=True)
    key, old_hash = issue_token(user), user.password
    settings.PASSWORD_HASHERS = [SCRYPT, *settings.PASSWORD_HASHERS]
    sign_in("ada")
    assert User.objects.get().password != old_hash
    assert works(key)


def test_only_the_right_password_is_told_of_a_deactivation():
    User.objects.create_user("ada", password=PASSWORD, is_staff=True, is_active=False)
    assert "This account is deactivated" in sign_in("ada").text
    assert "deactivated" not in sign_in("ada", "wrong").text


def test_only_a_superuser_manages_accounts(signed_in):
    other = make_researcher()
    for path in ["/admin/researchers/", f"/admin/researchers/{other.pk}/?link"]:
        assert signed_in.get(path).status_code == signed_in.post(path).status_code == 403


def test_a_name_in_another_letter_case_is_taken(admin_client):
    make_researcher("ada")
    assert (
        "called “ada” already" in admin_client.post("/admin/researchers/", {"username": "Ada"}).text
    )


def test_superusers_cannot_lock_themselves_out(admin_client, admin_user):
    data = {"action": "save", "username": "renamed"}
    admin_client.post(f"/admin/researchers/{admin_user.pk}/", data)
    assert User.objects.filter(username="renamed", is_active=True, is_superuser=True).exists()


def test_a_link_spares_the_old_password_only_once():
    user = User.objects.create_user("ada", password=PASSWORD, is_staff=True)
    client = Client()
    client.get(sign_in_path(user))
    assert "old_password" not in client.get("/admin/account/").text
    assert (
        "old_password"
        in client.post("/admin/account/", {"action": "password"} | NEW, follow=True).text
    )


def test_a_password_is_set_once_without_the_old_one(signed_in, researcher):
    def choose(new, **old):
        data = {"action": "password", "new_password1": new, "new_password2": new}
        signed_in.post("/admin/account/", data | old)
        researcher.refresh_from_db()
        return researcher.check_password(new)

    assert not choose("password")
    assert choose(PASSWORD)
    assert not choose("another way round")
    assert choose("another way round", old_password=PASSWORD)


def test_a_token_is_shown_once_and_works_until_replaced_or_revoked(signed_in):
    def press(action):
        shown = re.findall(r'name="token_of" value="(.+?)"', signed_in.get("/admin/account/").text)
        reply = signed_in.post(
            "/admin/account/", {"action": action, "token_of": shown}, follow=True
        )
        return reply.context["new_key"]

    first = press("new_token")
    assert works(first)
    assert first not in signed_in.get("/admin/account/").text
    second = press("new_token")
    assert (works(first), works(second)) == (False, True)
    press("revoke_token")
    assert not works(second)


def test_a_deactivated_account_loses_its_session_and_its_token(signed_in, researcher):
    key = issue_token(researcher)
    User.objects.update(is_active=False)
    assert signed_in.get("/admin/").status_code == 302
    assert signed_in.get("/api/studies/", HTTP_AUTHORIZATION=f"Token {key}").status_code == 401
