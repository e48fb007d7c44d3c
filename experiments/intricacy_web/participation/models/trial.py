from typing import Self

from django.db import models
from django.db.models.functions import Abs

from intricacy_web.participation.models.visit import Visit
from intricacy_web.studies.models import Stimulus

ATTENTION_TOLERANCE = 10  # how far from the slider's end still counts as the end
MAX_FAILED_LOADS = 8  # about half a minute of a browser's retries


class TrialQuerySet(models.QuerySet["Trial"]):
    def failed_checks(self) -> Self:
        checks = self.filter(kind=Trial.Kind.ATTENTION)
        miss = Abs(models.F("rating") - models.F("expected"))
        return checks.alias(miss=miss).filter(miss__gt=ATTENTION_TOLERANCE)

    def left_out(self) -> Self:
        """Those that were skipped, because the server had lost the image."""
        return self.filter(rating=None, failed_loads__gte=MAX_FAILED_LOADS)

    def to_rate(self) -> Self:
        return self.filter(rating=None).exclude(failed_loads__gte=MAX_FAILED_LOADS)


class Trial(models.Model):
    """One showing of an image. It is planned without a rating, which is then written once."""

    class Kind(models.TextChoices):
        PRACTICE = "practice"
        MAIN = "main"
        REPEAT = "repeat"
        ATTENTION = "attention"

    visit = models.ForeignKey(Visit, models.PROTECT, related_name="trials", db_index=False)
    position = models.PositiveIntegerField()  # from 1, over all the visit's trials
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.MAIN)
    # An attention check shows an instruction instead of an image, and has an expected rating.
    stimulus = models.ForeignKey(Stimulus, models.PROTECT, null=True, related_name="trials")
    expected = models.PositiveSmallIntegerField(null=True, blank=True)

    rating = models.FloatField(null=True, blank=True)
    rated_at = models.DateTimeField(null=True, blank=True)
    response_ms = models.PositiveIntegerField(null=True, blank=True)
    shown_width = models.FloatField(null=True, blank=True)  # CSS pixels
    shown_height = models.FloatField(null=True, blank=True)
    pixel_ratio = models.FloatField(null=True, blank=True)
    lost_focus = models.BooleanField(null=True, blank=True)
    # Counted only while the person is waiting for this image, and the server has lost it.
    failed_loads = models.PositiveSmallIntegerField(null=True, blank=True)

    objects = TrialQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["visit", "position"], name="one_trial_per_position")
        ]

    def __str__(self) -> str:
        return f"Trial {self.position} of {self.visit}"
