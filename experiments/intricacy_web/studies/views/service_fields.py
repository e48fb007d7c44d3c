"""What the settings page asks for with Prolific and SONA: only what the service gives out."""

from django import forms
from django.utils.text import capfirst

from intricacy_web.studies.models import Study
from intricacy_web.studies.recruiting import carried_over
from intricacy_web.studies.services import ID_PARAMETERS, prolific_code

ASKED: dict[str, dict[str, tuple[str, str]]] = {
    Study.Recruiter.PROLIFIC: {
        "completion_code": (
            "Completion code",
            "Here and below, paste either the code or the address that Prolific shows with it.",
        ),
        "exit_screened_out": (
            "Code for being screened out",
            "Needed with colour-vision screening. Turn on custom screening in Prolific, which "
            "pays these people a fixed amount.",
        ),
        "exit_failed_attention": (
            "Code for failed attention checks",
            "Needed with two or more checks. Someone who fails only one gets the completion code.",
        ),
        "exit_no_consent": (
            "Code for no consent (optional)",
            "With or without it, whoever declines or withdraws is asked to return the submission.",
        ),
        "exit_unsuitable_device": (
            "Code for an unsuitable device (optional)",
            "With or without it, they are asked to return the submission.",
        ),
    },
    Study.Recruiter.SONA: {
        "exit_completed": (
            "Completion URL",
            "SONA shows it on your study's page, once the study URL there holds %SURVEY_CODE%. "
            "People are sent on to it, which grants their credit.",
        ),
        "exit_screened_out": (
            "Address after being screened out (optional)",
            "Empty: they get credit too.",
        ),
        "exit_failed_attention": (
            "Address after failing attention checks (optional)",
            "Empty: they get credit too.",
        ),
    },
}


def service_fields(study: Study, service: str) -> dict[str, forms.Field]:
    """By setting. One that is not asked for is there too if it holds something of its own."""
    values = carried_over(study, service)
    if values["id_parameter"] == ID_PARAMETERS[service]:
        values["id_parameter"] = ""
    if code := prolific_code(values["exit_completed"]):
        values |= {"completion_code": code, "exit_completed": ""}
    fields: dict[str, forms.Field] = {}
    for name in dict.fromkeys([*ASKED[service], *filter(values.get, values)]):
        standard = capfirst(Study._meta.get_field(name).verbose_name)  # type: ignore[union-attr]
        label, help_text = ASKED[service].get(name, (standard, ""))
        initial = prolific_code(values[name]) or values[name]
        fields[name] = forms.CharField(
            label=label, help_text=help_text, initial=initial, required=False
        )
    return fields
