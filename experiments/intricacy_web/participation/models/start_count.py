from django.db import models


class StartCount(models.Model):
    """How many visits to one study an address has started lately. It names no visit."""

    source = models.CharField(max_length=64, primary_key=True)  # a keyed hash of the two
    starts = models.PositiveIntegerField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.starts} starts"
