"""Settings as 0.2.0 stored them, brought through the migrations that give them their meaning."""

from importlib import import_module

import pytest
from django.apps import apps

from intricacy_web.studies import consent, wording
from intricacy_web.studies.editing import duplicate_study
from intricacy_web.studies.models import Study
from tests.factories import make_researcher

OLD_DEFAULTS = {"min_scale": 0.5, "attention_failures_allowed": 1, "estimator": "zscore"}
PROLIFIC = "https://app.prolific.com/submissions/complete?cc="
SONA = "https://uni.example/webstudy_credit.aspx?experiment_id=1&credit_token=t&survey_code="
PASSAGES = [consent.PURPOSE, consent.SCREENING, consent.ANONYMOUS, consent.RECORDED]
DRAFTED = "\n\n".join(["Our lab.", *PASSAGES])
STORED = {
    "stale": {
        "consent_text": DRAFTED.replace("used for", "kept for"),
        "language": "it",
        "screening": "off",
        "id_parameter": "id",
    },
    "rated": {"consent_text": DRAFTED, "question": "How busy?", "attention_checks": 1},
    "draft": {"question": "How busy?", "attention_checks": 1},
    "switched": {"recruiter": "prolific", "completion_code": "C1", "exit_completed": SONA + "{id}"},
    "misplaced": {"recruiter": "sona", "completion_code": SONA + "XXXX"},
}


@pytest.fixture
def studies(db):
    for name, settings in STORED.items():
        Study.objects.create(name=name, **OLD_DEFAULTS | settings)
    Study.objects.filter(name="rated").update(state="closed", recruiter="other")
    rated = Study.objects.get(name="rated")
    rated.visits.create(label="P0001", consent=rated.consents.create(text=DRAFTED))
    for migration in [
        "studies.migrations.0004_update_stored_settings",
        "participation.migrations.0004_services_of_stored_visits",
    ]:
        import_module(f"intricacy_web.{migration}").Migration.operations[0].code(apps, None)
    return {study.name: study for study in Study.objects.all()}


def test_stored_studies_follow_their_settings_and_keep_what_people_saw(studies):
    assert [each[:26] for each in wording.consent_text(studies["stale"]).split("\n\n")] == [
        "Our lab.",
        "Questo studio riguarda il ",
        "Le tue risposte sono pseud",
        "Registriamo le tue rispost",
    ]

    rated, draft = studies["rated"], studies["draft"]
    assert wording.consent_text(rated) == rated.visits.get().consent.text == DRAFTED
    assert rated.visits.get().recruiter == "other"
    assert wording.text(rated, "instructions") == wording.text(Study(), "instructions")
    assert [wording.text(each, "low_label") for each in (rated, draft)] == [
        "Very simple",
        "Not at all",
    ]
    twin = duplicate_study(rated, make_researcher(), False)
    assert "How busy?" in wording.text(twin, "instructions")
    facts = [(s.failures_allowed, s.min_scale, s.devices, s.estimator) for s in (rated, draft)]
    assert facts == [(1, 0.5, "phones", "zscore"), (0, None, "tablets", "adjusted")]

    assert studies["switched"].exit_completed == PROLIFIC + "C1"
    assert studies["misplaced"].exit_completed == SONA + "{id}"
    assert studies["misplaced"].completion_code == ""
