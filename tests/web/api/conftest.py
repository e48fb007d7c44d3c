import pytest
from rest_framework.test import APIClient

from intricacy_web.studies.api_tokens import issue_token


@pytest.fixture
def token(researcher):
    return issue_token(researcher)


@pytest.fixture
def api(token):
    client = APIClient(enforce_csrf_checks=True, HTTP_AUTHORIZATION=f"Token {token}")
    client.default_format = "json"
    return client
