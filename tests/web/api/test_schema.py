"""The schema is valid, and requests generated from it get the answers that it promises."""

import os
import re
from contextlib import closing

import pytest
import schemathesis
from django.contrib.auth.models import User
from django.contrib.staticfiles import finders
from django.core import signals
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from intricacy_web.studies.api_tokens import issue_token
from intricacy_web.studies.editing import duplicate_study
from tests.web.studies.guarded import KEY, SAMPLES, guarded_study

EXAMPLES = int(os.environ.get("INTRICACY_API_EXAMPLES", 8))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def test_the_schema_is_valid_and_has_no_warnings(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")
    assert "/api/studies/{study_id}/images/" in (tmp_path / "schema.yml").read_text("utf-8")


def test_the_docs_load_nothing_from_elsewhere(signed_in):
    page = signed_in.get("/api/docs/").text
    assets = re.findall(r'<(?:script|link)[^>]* (?:src|href)="([^"]+)"', page)
    assert len(assets) >= 3
    assert all(finders.find(asset.removeprefix("/static/")) for asset in assets)
    assert '"validatorUrl": null' in page


@pytest.fixture
def application():
    """As Django's test client does, keep the connection that holds this test's transaction."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    django = get_wsgi_application()

    def closing_each_response(environ, start_response):
        with closing(django(environ, start_response)) as response:
            return list(response)

    yield closing_each_response
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def test_generated_requests(application, subtests):
    """Reading goes to a fitted study. Writing goes to it, and to an unlocked copy as well."""
    fitted, owner = guarded_study(fitted=True), User.objects.get(pk=KEY)
    copy = duplicate_study(fitted, owner, is_simulated=True)
    in_copy = {
        "study_id": copy.pk,
        "stimulus_id": copy.stimuli.first().pk,
        "plate_id": copy.plates.get().pk,
    }
    headers = {"Authorization": f"Token {issue_token(owner)}"}
    schema = schemathesis.openapi.from_wsgi("/api/schema/", application, headers=headers)
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 25
    for operation in operations:
        targets = [SAMPLES] if operation.method == "get" else [SAMPLES, SAMPLES | in_copy]
        with subtests.test(operation.label):
            for target in targets:
                keys = {
                    name: target.get(name, KEY) for name in re.findall(r"{(\w+)}", operation.path)
                }
                fuzz(operation, keys, headers)


def fuzz(operation, keys, headers):
    cases = operation.as_strategy(path_parameters=keys)
    if operation.body or operation.query:
        cases |= operation.as_strategy(GenerationMode.NEGATIVE, path_parameters=keys)

    @settings(
        max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    @given(cases)
    def answers_as_promised(case):
        with transaction.atomic():
            response = case.call_and_validate(headers=headers, checks=CHECKS)
            assert response.status_code != 401
            transaction.set_rollback(True)

    answers_as_promised()
