from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from intricacy_web.celery import wake_workers
from intricacy_web.studies.models.settings import Analysis, Protocol, Recruiting, Wording
from intricacy_web.studies.tokens import new_token


class Study(Wording, Protocol, Recruiting, Analysis):
    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    class Limit(models.TextChoices):
        QUOTA = "participant_quota", "participants wanted"
        TARGET = "target_ratings", "ratings wanted per image"

    name = models.CharField(max_length=200)
    code = models.CharField(max_length=24, unique=True, default=new_token, editable=False)
    state = models.CharField(max_length=8, choices=State, default=State.DRAFT, editable=False)
    closed_by = models.CharField(
        max_length=20,
        choices=Limit,
        blank=True,
        editable=False,
        help_text="The setting at which the study closed itself. Empty if it did not.",
    )
    test_runs_until = models.DateTimeField(null=True, editable=False)
    is_simulated = models.BooleanField(
        "simulated",
        default=False,
        help_text="For trying things out with simulated participants. It cannot be changed later.",
    )
    created_at = models.DateTimeField(auto_now_add=True)
    # Counts the changes to whatever the results are computed from. A fit records the count it saw.
    data_version = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return f"{self.name} (simulated)" if self.is_simulated else self.name

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            # A stale copy must not turn back the data version, nor may a study change its kind.
            names = options.get("update_fields")
            if names is None:
                names = [field.name for field in self._meta.concrete_fields]
            options["update_fields"] = set(names) - {"id", "data_version", "is_simulated"}
        super().save(**options)

    @property
    def participant_path(self) -> str:
        return reverse("participation:study", args=[self.code])

    @property
    def takes_test_runs(self) -> bool:
        """From anyone with the link. Only a draft does, lest a participant be taken for one."""
        until = self.test_runs_until
        return self.state == self.State.DRAFT and until is not None and timezone.now() < until

    def mark_data_changed(self) -> None:
        """Record that new results are owed. Call it in the transaction that makes the change."""
        Study.objects.filter(pk=self.pk).update(data_version=models.F("data_version") + 1)
        wake_workers()
