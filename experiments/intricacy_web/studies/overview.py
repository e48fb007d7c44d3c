"""A researcher's studies at a glance, in one query however large they are."""

from typing import Any

from django.apps import apps
from django.db.models import F, Func, IntegerField, OuterRef, QuerySet, Subquery

from intricacy_web.studies.access import Person, studies_for
from intricacy_web.studies.models import Membership, Stimulus, Study


def overview(user: Person) -> QuerySet[Study]:
    """Newest first, each with its counts and the user's `role`."""
    visits = apps.get_model("participation.Visit").objects
    roles = Membership.objects.filter(
        study=OuterRef("pk"), user__username=user.get_username()
    ).values("role")
    return (
        studies_for(user)
        .annotate(
            image_count=_count(Stimulus.objects.filter(is_practice=False)),
            participant_count=_count(visits.scorable()),
            scored_images=F("scoring__images"),
            role=Subquery(roles),
        )
        .order_by("-pk")
    )


def _count(rows: QuerySet[Any]) -> Subquery:
    # Not Count(), which would group the rows.
    total = Func(F("pk"), function="COUNT", output_field=IntegerField())
    return Subquery(rows.filter(study=OuterRef("pk")).values(total=total))
