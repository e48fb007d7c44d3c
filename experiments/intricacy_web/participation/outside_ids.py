"""The IDs that a recruiting service gives its people. Letter case makes no difference to them."""

import re

from django.db.models import Q, QuerySet

from intricacy_web.participation.codes import outside_id_hash
from intricacy_web.participation.limits import MAX_OUTSIDE_ID_LENGTH
from intricacy_web.participation.models import Visit
from intricacy_web.studies.models import Study
from intricacy_web.studies.services import ID_PARAMETERS, OTHER_PLACEHOLDER

# Braces, a percent sign or brackets around it mean a placeholder that nobody filled in.
WELL_FORMED = re.compile(rf"(?![\[<].*[\]>]$)[^{{}}%\x00-\x1f\x7f]{{1,{MAX_OUTSIDE_ID_LENGTH}}}")
# As do these, the last of which are what a script makes of a missing value.
PLACEHOLDERS = [OTHER_PLACEHOLDER, *ID_PARAMETERS.values(), "XXXX", "undefined", "null"]


def is_usable(study: Study, outside_id: str) -> bool:
    placeholders = {name.casefold() for name in [*PLACEHOLDERS, study.id_parameter]}
    return bool(WELL_FORMED.fullmatch(outside_id)) and outside_id.casefold() not in placeholders


def hash_to_store(study: Study, outside_id: str) -> str:
    return outside_id_hash(study.code, outside_id.casefold())


def possible_hashes(study: Study, outside_id: str) -> set[str]:
    """Version 0.2.0 hashed an ID as it was spelt, and an erased one cannot be hashed again."""
    spellings = {outside_id, outside_id.casefold(), outside_id.upper(), outside_id.title()}
    return {outside_id_hash(study.code, spelling) for spelling in spellings}


def visits_of(study: Study, outside_id: str) -> QuerySet[Visit]:
    """Test runs aside, so that they use up no ID."""
    hashes = possible_hashes(study, outside_id)
    is_match = Q(outside_id_hash__in=hashes) | Q(outside_id__iexact=outside_id)
    return study.visits.filter(is_match, kind=Visit.Kind.PARTICIPANT)


def is_theirs(visit: Visit, outside_id: str) -> bool:
    return bool(outside_id) and (
        visit.outside_id.casefold() == outside_id.casefold()
        or visit.outside_id_hash in possible_hashes(visit.study, outside_id)
    )
