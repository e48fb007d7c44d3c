import re

import pytest
from django.test import Client

from intricacy.errors import InputError
from intricacy_web.accounts.links import sign_in_path
from intricacy_web.operations.accounts import account_named, sign_in_help
from tests.factories import make_researcher


def signs_in(path):
    client = Client()
    client.get(path)
    return client.get("/admin/", follow=True).context["user"].is_authenticated


def test_the_link_works_once(researcher):
    path = sign_in_path(researcher)
    assert signs_in(path)
    assert not signs_in(path)


def test_a_token_is_good_for_its_own_account_only(researcher):
    other = make_researcher()
    assert not signs_in(sign_in_path(researcher).replace(f"/{researcher.pk}/", f"/{other.pk}/", 1))


def test_a_link_for_a_name_is_that_persons_and_says_so(admin_user, client):
    user = make_researcher("ada")
    text = sign_in_help("", account_named("ada"), None)
    assert text.startswith("Sign in as ada (")
    assert client.get(re.search(r"/sign-in/.+", text)[0], follow=True).context["user"] == user
    assert "as admin, a superuser" in sign_in_help("", admin_user, None)
    with pytest.raises(InputError, match=r"No account is called “bo”\. There are: ada, admin"):
        account_named("bo")
