"""Creating, changing and duplicating a study."""

from collections.abc import Mapping
from copy import copy
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.text import Truncator

from intricacy_web.studies import consent, screens, wording
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images.editing import resizing
from intricacy_web.studies.lifecycle.guards import changing, discard_unrated_visits, redesigning
from intricacy_web.studies.lifecycle.locking import hold
from intricacy_web.studies.lifecycle.states import close_if_done
from intricacy_web.studies.models import Plate, Role, Stimulus, Study
from intricacy_web.studies.models.settings import (
    DESIGN_SETTINGS,
    IMPORT_SETTINGS,
    SETTINGS,
    Analysis,
    names_in,
)
from intricacy_web.studies.recruiting import ISSUED, complete_recruiting
from intricacy_web.studies.services import ID_PARAMETERS
from intricacy_web.studies.tokens import new_token

EDITABLE = ["name", *SETTINGS]
CHECKS = {"attention_checks", "attention_failures_allowed"}
TEST_RUN_TIME = timedelta(hours=2)


def settings_of(study: Study) -> dict[str, Any]:
    """As people read and give them."""
    values = {name: getattr(study, name) for name in SETTINGS}
    return values | {"consent_text": consent.written_out(study, study.consent_text)}


@transaction.atomic
def create_study(owner: User, **settings: Any) -> Study:
    """Raises `ValidationError` for settings that cannot work."""
    study = _with(Study(), settings)
    study.save()
    study.memberships.create(user=owner, role=Role.OWNER)
    return study


def change_settings(study: Study, settings: Mapping[str, Any]) -> None:
    """Change all of them or none. Raises `ValidationError` or `ConflictError`."""
    study.refresh_from_db()
    changed = _with(study, settings)
    changes = _differences(study, changed)
    redesigned = changes.keys() & DESIGN_SETTINGS
    if "min_scale" in changes and screens.min_scale(changed) <= screens.min_scale(study):
        redesigned.remove("min_scale")  # It only admits more people, and each one's scale is kept.
    if "max_side" in changes:
        guard = resizing(study, changes["max_side"])
    elif redesigned:
        guard = redesigning(study, spares_imports=changes.keys().isdisjoint(IMPORT_SETTINGS))
    else:
        guard = changing(study)
    with guard:
        if "recruiter" in changes:
            _check_nobody_needs_the_exits(study)
        for name, value in changes.items():
            setattr(study, name, value)
        study.save(update_fields=changes)
        # The figure of the ratings per image shows the target.
        if changes.keys() & [*names_in(Analysis), "target_ratings"]:
            study.mark_data_changed()
        if changes.keys() & ["participant_quota", "target_ratings"]:
            close_if_done(study)


@transaction.atomic
def duplicate_study(study: Study, owner: User, is_simulated: bool) -> Study:
    """A draft with the same images, plates, settings and criteria, but no data and no team."""
    hold(study)
    # A service issues these for one study: the old ones would credit people for the wrong one.
    kept = set(SETTINGS) - set(ISSUED)
    if study.failures_allowed >= study.attention_checks:  # which would only be refused
        kept.remove("attention_failures_allowed")
    if study.instructions == wording.text(Study(language=study.language), "instructions"):
        kept.remove("instructions")  # not its own words, so they follow the copy's question
    twin = create_study(
        owner,
        name=f"{Truncator(study.name).chars(190)[:190]} (copy)",
        is_simulated=is_simulated,
        **{name: getattr(study, name) for name in kept},
    )
    stimuli = list(study.stimuli.order_by("pk"))
    for stimulus in stimuli:
        stimulus.pk, stimulus.study, stimulus.token = None, twin, new_token()
    Stimulus.objects.bulk_create(stimuli)
    Plate.objects.bulk_create(
        Plate(study=twin, image=plate.image.name, answer=plate.answer)
        for plate in study.plates.order_by("pk")
    )
    if codebook := getattr(study, "codebook", None):  # of the reports app, above this one
        codebook.copy_to(twin)
    twin.mark_data_changed()
    return twin


@transaction.atomic
def end_unrated_visits(study: Study) -> None:
    """Unlock the design of a study that people have started, but that nobody has rated."""
    hold(study)
    if study.state == Study.State.OPEN:
        raise ConflictError("Pause the study first, so that nobody else starts.")
    discard_unrated_visits(study)


@transaction.atomic
def allow_test_runs(study: Study) -> None:
    """For a while, from anyone: a service's test account is not signed in here."""
    hold(study)
    if study.state != Study.State.DRAFT:
        raise ConflictError("The study has opened, so only its members can make a test run.")
    study.test_runs_until = timezone.now() + TEST_RUN_TIME
    study.save(update_fields=["test_runs_until"])


def _check_nobody_needs_the_exits(study: Study) -> None:
    under_way = study.visits.holding_a_place(study).filter(status="under_way")
    if study.recruiter in ID_PARAMETERS and under_way.filter(recruiter=study.recruiter).exists():
        raise ConflictError(
            f"People from {study.get_recruiter_display()} are under way, and need its exits. Pause "
            "the study, and change the service when they have finished."
        )


def _with(study: Study, settings: Mapping[str, Any]) -> Study:
    """A validated copy with these settings, and with what follows from them."""
    changed = copy(study)
    for name, value in settings.items():
        # Browsers send line ends as CR LF, which would make an untouched text look changed.
        setattr(changed, name, value.replace("\r\n", "\n") if isinstance(value, str) else value)
    if "consent_text" in settings:
        was_shown = Study.Screening.OFF not in (study.screening, changed.screening)
        changed.consent_text = consent.with_slots(changed.consent_text, was_shown)
    complete_recruiting(changed, study, settings.keys())
    changed.clean_fields()
    # Only when they change: ratings may have locked such a pair before it was refused.
    if changed.has_checks_nobody_can_fail and _differences(study, changed).keys() & CHECKS:
        raise ValidationError(
            {
                "attention_failures_allowed": "Nobody could fail. Allow fewer failures than there "
                f"are checks ({changed.attention_checks}), or leave this empty."
            }
        )
    return changed


def _differences(old: Study, new: Study) -> dict[str, Any]:
    values = {name: getattr(new, name) for name in EDITABLE}
    return {name: value for name, value in values.items() if value != getattr(old, name)}
