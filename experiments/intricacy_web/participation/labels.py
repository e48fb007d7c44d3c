"""What tables and pages call a participant.

People are numbered only once they are past the plates. A number of their own, or a gap where it
was, would tell when someone who was screened out had come.
"""

import secrets
from itertools import count

from django.db import IntegrityError, transaction

from intricacy_web.participation.models import Visit


def unnumbered_label() -> str:
    return f"S{secrets.token_hex(5).upper()}"


def save_with_next_number(visit: Visit) -> None:
    prefix = "Preview " if visit.kind == Visit.Kind.PREVIEW else "P"
    visits = visit.study.visits
    for number in count(visits.filter(kind=visit.kind, label__startswith=prefix).count() + 1):
        visit.label = f"{prefix}{number:04}"
        try:
            with transaction.atomic():
                visit.save(update_fields=["label"] if visit.pk else None)
            return
        except IntegrityError:
            # An import, or someone who passed at the same moment, may have the label.
            if not visits.filter(label=visit.label).exists():
                raise
