from django.db import models


class KeyFingerprint(models.Model):
    """A single row, by which the database knows its participant key without holding it."""

    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.digest


class HealthCheck(models.Model):
    """A single row, which the health check writes to see that a rating could be."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"The database took a write at {self.at}"


class AbsentErasure(models.Model):
    """An erased visit that a restore has dropped. A later restore may bring it back."""

    token = models.CharField(max_length=24, unique=True)
    status = models.CharField(max_length=16)
    ended_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.token}: {self.status}"
