from django.db import models


class Submission(models.Model):
    """A form that was sent a moment ago, remembered so that it acts only once."""

    digest = models.CharField(primary_key=True, max_length=64)
    sent_at = models.DateTimeField(auto_now_add=True)
    led_to = models.TextField(blank=True)  # empty while it is being carried out

    def __str__(self) -> str:
        return f"Form sent at {self.sent_at}"
