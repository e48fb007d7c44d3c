from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from intricacy_web.studies.models import Study
from intricacy_web.studies.services import ID_PARAMETERS
from intricacy_web.studies.tokens import new_token


class Consent(models.Model):
    """A consent text exactly as people accepted it, stored once however many did."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="consents")
    text = models.TextField()

    def __str__(self) -> str:
        return self.text[:60]


class VisitQuerySet(models.QuerySet["Visit"]):
    def counted(self) -> Self:
        """Everyone but the researchers' previews."""
        return self.exclude(kind=Visit.Kind.PREVIEW)

    def usable(self) -> Self:
        """Those whose ratings enter the scores."""
        return self.counted().filter(status=Visit.Status.FINISHED, is_excluded=False)

    def scorable(self) -> Self:
        """The usable ones that fill a place. It is known at once, without waiting for a scoring."""
        return self.usable().filter(is_scorable=True)

    def holding_a_place(self, study: Study) -> Self:
        """The scorable ones, and those who are under way and have not fallen silent."""
        since = timezone.now() - timedelta(minutes=study.reservation_minutes)
        at_it = models.Q(status=Visit.Status.UNDER_WAY, last_seen_at__gte=since)
        finished = models.Q(status=Visit.Status.FINISHED, is_scorable=True)
        return self.counted().filter(at_it | finished, is_excluded=False)


class Visit(models.Model):
    """One person's way through one study, from consent onwards."""

    class Kind(models.TextChoices):
        PARTICIPANT = "participant"
        PREVIEW = "preview"
        IMPORTED = "imported"

    class Status(models.TextChoices):
        UNDER_WAY = "under_way"
        FINISHED = "finished"
        SCREENED_OUT = "screened_out"
        FAILED_ATTENTION = "failed_attention"
        WITHDRAWN = "withdrawn"

    class Step(models.TextChoices):
        SCREENING = "screening"
        CALIBRATION = "calibration"
        INSTRUCTIONS = "instructions"
        TRIALS = "trials"
        QUESTIONS = "questions"
        END = "end"

    class Gender(models.TextChoices):
        WOMAN = "woman"
        MAN = "man"
        OTHER = "other"

    study = models.ForeignKey(Study, models.PROTECT, related_name="visits")
    token = models.CharField(max_length=24, unique=True, default=new_token, editable=False)
    # What tables and pages call this person: unique in the study, and no outside ID.
    label = models.CharField(max_length=100)
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.PARTICIPANT)
    status = models.CharField(max_length=16, choices=Status, default=Status.UNDER_WAY)
    step = models.CharField(max_length=12, choices=Step, default=Step.SCREENING)
    is_excluded = models.BooleanField(default=False)
    # False if its ratings give no z-scores, as when all are the same, so that another is needed.
    is_scorable = models.BooleanField(default=True, db_default=True)

    # The service that sent this participant or test run. The study's may change.
    recruiter = models.CharField(
        max_length=10, choices=Study.Recruiter, blank=True, default="", db_default=""
    )
    previewer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )

    secret_hash = models.CharField(max_length=64, blank=True, db_index=True)
    outside_id = models.CharField(max_length=200, blank=True)
    outside_id_hash = models.CharField(max_length=64, blank=True)
    age = models.PositiveSmallIntegerField(null=True, blank=True)
    gender = models.CharField(max_length=8, choices=Gender, blank=True)

    consent = models.ForeignKey(Consent, models.PROTECT, null=True, blank=True)
    consented_at = models.DateTimeField(null=True, blank=True)
    last_seen_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True)

    dark_bands = models.PositiveSmallIntegerField(null=True, blank=True)
    light_bands = models.PositiveSmallIntegerField(null=True, blank=True)
    display_scale = models.FloatField(null=True, blank=True)

    objects = VisitQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "label"], name="one_visit_per_label"),
            models.UniqueConstraint(
                fields=["study", "outside_id_hash"],
                condition=~models.Q(outside_id_hash=""),
                name="one_visit_per_outside_id",
            ),
        ]

    def __str__(self) -> str:
        return self.label

    @property
    def service(self) -> str:
        """Whose rules and exits apply. Only Prolific's and SONA's people are tied to theirs."""
        return self.recruiter if self.recruiter in ID_PARAMETERS else self.study.recruiter

    @property
    def is_test_run(self) -> bool:
        """A preview that came through the public link, and leaves by the real exits."""
        return self.kind == self.Kind.PREVIEW and bool(self.recruiter)
