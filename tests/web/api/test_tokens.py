from django.core.management import call_command
from django.test import Client
from rest_framework.authtoken.models import Token

KEY_OF_0_1_0 = "401f7ac837da42b97f613d789819ff93537bee6a"


def works(key):
    return Client().get("/api/studies/", HTTP_AUTHORIZATION=f"Token {key}").status_code == 200


def test_what_the_database_holds_is_no_token(token):
    assert works(token)
    assert not works(Token.objects.get().key)


def test_a_token_that_was_stored_as_it_is_works_after_the_upgrade(researcher, transactional_db):
    call_command("migrate", "api", "zero", fake=True, verbosity=0)
    Token.objects.create(user=researcher, key=KEY_OF_0_1_0)

    call_command("migrate", "api", verbosity=0)

    assert works(KEY_OF_0_1_0)
    assert Token.objects.get().key != KEY_OF_0_1_0
