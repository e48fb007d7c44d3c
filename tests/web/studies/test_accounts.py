from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client

from intricacy_web.studies.api_tokens import issue_token
from intricacy_web.studies.models import Role
from tests.factories import make_researcher
from tests.web.studies.support import draft, page_of

PASSWORD = "a long way round"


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


def test_an_account_that_a_superuser_creates_can_make_a_study(admin_client, client):
    data = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}
    admin_client.post("/admin/auth/user/add/", data)
    client.post("/admin/login/", {"username": "new", "password": PASSWORD})
    assert client.post("/admin/study/new/", {"name": "Mine"}, follow=True).context["can_edit"]
    assert client.get("/admin/auth/user/").status_code == 403


def test_accounts_cannot_be_deleted_singly_or_in_bulk(admin_client, researcher):
    path = "/admin/auth/user/"
    assert admin_client.post(f"{path}{researcher.pk}/delete/", {"post": "yes"}).status_code == 403
    bulk = {"action": "delete_selected", "_selected_action": researcher.pk, "post": "yes"}
    admin_client.post(path, bulk)
    assert User.objects.filter(pk=researcher.pk).exists()


def test_superusers_cannot_lock_themselves_out(admin_client, admin_user):
    admin_client.post(f"/admin/auth/user/{admin_user.pk}/change/", {"username": "renamed"})
    assert User.objects.filter(username="renamed", is_active=True, is_superuser=True).exists()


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
        return signed_in.post("/admin/account/", {"action": action}).context["new_key"]

    def works(key):
        return Client().get("/api/studies/", HTTP_AUTHORIZATION=f"Token {key}").status_code == 200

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


def test_owners_choose_the_team_and_one_always_remains(signed_in, researcher):
    study, colleague = draft(researcher), make_researcher()
    leave = page_of(study, "delete_member", study.memberships.get().pk)

    def give(name, role):
        data = {"username": name, "role": role}
        return signed_in.post(page_of(study, "members"), data, follow=True).text

    assert "No researcher" in give("nobody", Role.VIEWER)
    give(colleague.username, Role.EDITOR)
    assert "needs an owner" in give(researcher.username, Role.EDITOR)
    assert "needs an owner" in signed_in.post(leave, follow=True).text
    give(colleague.username, Role.OWNER)
    assert signed_in.post(leave).url == "/admin/"
    assert study.memberships.get().user == colleague


def test_an_editor_neither_chooses_the_team_nor_deletes(signed_in, researcher):
    study = draft(make_researcher())
    member = study.memberships.create(user=researcher, role=Role.EDITOR)
    api = f"/api/studies/{study.pk}/"
    for path in [page_of(study, "members"), page_of(study, "delete"), f"{api}members/"]:
        assert signed_in.post(path).status_code == 403
    assert signed_in.post(page_of(study, "delete_member", member.pk)).status_code == 403
    for path in [api, f"{api}members/{member.pk}/"]:
        assert signed_in.delete(path).status_code == 403
