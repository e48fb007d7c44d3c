from django.conf import settings
from django.db import models

from intricacy_web.participation.models import Visit
from intricacy_web.studies.models import Stimulus, Study


class Import(models.Model):
    """Ratings or mean scores, from one file or several, that were collected elsewhere."""

    class Kind(models.TextChoices):
        RATINGS = "ratings", "Ratings"
        SCORES = "scores", "Mean scores"

    class State(models.TextChoices):
        """Ratings are written and removed in batches, and count only while they are complete."""

        WRITING = "writing"
        COMPLETE = "complete"
        REMOVING = "removing"

    study = models.ForeignKey(Study, models.CASCADE, related_name="imports")
    kind = models.CharField(max_length=8, choices=Kind)
    state = models.CharField(max_length=8, choices=State, default=State.COMPLETE)
    # The ends of the rating scale, if the researcher stated them. Only equal scales are pooled.
    scale_low = models.FloatField(null=True)
    scale_high = models.FloatField(null=True)
    file_name = models.CharField(max_length=255)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    participants = models.PositiveIntegerField()
    images = models.PositiveIntegerField()
    values = models.PositiveIntegerField()
    # How the files were read, and what was found. Like the warnings, these may quote outside IDs.
    description = models.JSONField(default=dict)
    summary = models.JSONField(default=list)
    warnings = models.JSONField(default=list)
    visits = models.ManyToManyField(Visit, related_name="+")

    def __str__(self) -> str:
        return self.file_name

    @property
    def scale(self) -> tuple[float, float] | None:
        if self.scale_low is None or self.scale_high is None:
            return None
        return self.scale_low, self.scale_high


class ImportedScore(models.Model):
    stimulus = models.OneToOneField(Stimulus, models.PROTECT, primary_key=True)
    source = models.ForeignKey(Import, models.CASCADE, related_name="scores")
    score = models.FloatField()

    def __str__(self) -> str:
        return f"Imported score of {self.stimulus}"
