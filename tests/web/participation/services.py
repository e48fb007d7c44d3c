"""Studies that recruit through a service, set up as a researcher would."""

from intricacy_web.studies.editing import change_settings
from intricacy_web.studies.models import Study
from tests.factories import make_study

PROLIFIC = "https://app.prolific.com/submissions/complete?cc="
SONA = (
    "https://uni.sona-systems.com/webstudy_credit.aspx?experiment_id=1&credit_token=t&survey_code="
)
PASTED = {
    "prolific": {
        "completion_code": "DONE",
        "exit_screened_out": "OUT",
        "exit_failed_attention": "FAILED",
    },
    "sona": {"exit_completed": SONA + "XXXX"},
    "other": {"id_parameter": "id", "completion_code": "DONE"},
    "none": {},
}


def study_on(service, owner=None, state="open", **settings):
    study = make_study(owner, images=3, state="draft", consent_text="Ours.")
    change_settings(study, {"recruiter": service} | PASTED[service] | settings)
    Study.objects.filter(pk=study.pk).update(state=state)
    study.refresh_from_db()
    return study


def fail_checks(person, count):
    for check in person.visit.trials.filter(kind="attention")[:count]:
        person.rate(check.position, 50)
    return person


def config_for(client, study, outside_id):
    query = {study.id_parameter: outside_id} if study.id_parameter else {}
    return client.get(study.participant_path, query).context["config"]
