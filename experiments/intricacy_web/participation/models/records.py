"""What is recorded of a visit besides its ratings."""

from django.conf import settings
from django.db import models

from intricacy_web.participation.models.visit import Visit
from intricacy_web.studies.models import Stimulus


class Answer(models.Model):
    """The answer to a closing question, kept with the question as it was asked."""

    visit = models.ForeignKey(Visit, models.CASCADE, related_name="answers")
    position = models.PositiveSmallIntegerField()  # from 1; the first asks for the criteria
    question = models.TextField()
    text = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["visit", "position"], name="one_answer_per_question")
        ]

    def __str__(self) -> str:
        return self.text


class Incident(models.Model):
    class Kind(models.TextChoices):
        INTERRUPTION = "interruption"
        LOAD_FAILURE = "load_failure"

    visit = models.ForeignKey(Visit, models.CASCADE, related_name="incidents")
    kind = models.CharField(max_length=12, choices=Kind)
    stimulus = models.ForeignKey(Stimulus, models.CASCADE, null=True, blank=True)
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.get_kind_display()


class Exclusion(models.Model):
    """A researcher's decision to exclude a participant from the results, or to restore them."""

    visit = models.ForeignKey(Visit, models.CASCADE, related_name="exclusions")
    excluded = models.BooleanField()
    reason = models.CharField(max_length=500)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        # Without the reason, which may quote an outside ID.
        return f"{'Excluded' if self.excluded else 'Restored'} {self.visit}"
