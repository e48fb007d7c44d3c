from django.db import models

from intricacy_web.participation.models import Visit
from intricacy_web.studies.models import Study


class KeptFile(models.Model):
    """A result as an earlier release made it, since a researcher may have reported it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="kept_files")
    name = models.CharField(max_length=40)
    release = models.CharField(max_length=40)  # of Intricacy
    made_at = models.DateTimeField()
    # Those whose ratings could be worked out from it. A withdrawal by any of them deletes it.
    visits = models.ManyToManyField(Visit, related_name="kept_files")
    content = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "name", "made_at"], name="kept_once")
        ]

    def __str__(self) -> str:
        return f"{self.name} of Intricacy {self.release}"
