"""Creating, changing and duplicating a study."""

from collections.abc import Mapping
from copy import copy
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import Truncator

from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images.editing import resizing
from intricacy_web.studies.lifecycle.guards import changing, discard_unrated_visits, redesigning
from intricacy_web.studies.lifecycle.locking import (
    hold,
)
from intricacy_web.studies.lifecycle.states import close_if_done
from intricacy_web.studies.models import Plate, Role, Stimulus, Study
from intricacy_web.studies.models.settings import (
    DESIGN_SETTINGS,
    IMPORT_SETTINGS,
    SETTINGS,
    Analysis,
    names_in,
)
from intricacy_web.studies.recruiting import EXITS, ID_PARAMETERS, complete_recruiting
from intricacy_web.studies.tokens import new_token

EDITABLE = ["name", *SETTINGS]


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
    changes = _differences(study, _with(study, settings))
    if "max_side" in changes:
        guard = resizing(study, changes["max_side"])
    elif changes.keys() & DESIGN_SETTINGS:
        guard = redesigning(study, spares_imports=changes.keys().isdisjoint(IMPORT_SETTINGS))
    else:
        guard = changing(study)
    with guard:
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
    kept = set(SETTINGS) - {"completion_code", *EXITS}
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


def _with(study: Study, settings: Mapping[str, Any]) -> Study:
    """A validated copy with these settings, and with what follows from them."""
    changed = copy(study)
    for name, value in settings.items():
        # Browsers send line ends as CR LF, which would make an untouched text look changed.
        setattr(changed, name, value.replace("\r\n", "\n") if isinstance(value, str) else value)
    left_service = changed.recruiter != study.recruiter
    if left_service and changed.id_parameter == ID_PARAMETERS.get(study.recruiter):
        changed.id_parameter = ""
    complete_recruiting(changed)
    changed.clean_fields()
    return changed


def _differences(old: Study, new: Study) -> dict[str, Any]:
    values = {name: getattr(new, name) for name in EDITABLE}
    return {name: value for name, value in values.items() if value != getattr(old, name)}
