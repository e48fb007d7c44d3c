from django.core.validators import RegexValidator
from django.db import models

from intricacy_web.studies.models.study import Study
from intricacy_web.studies.tokens import new_token


class Stimulus(models.Model):
    """An image to rate. `image` holds the very pixels that are shown and measured."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="stimuli")
    name = models.CharField(max_length=255)
    is_practice = models.BooleanField(default=False)
    group = models.CharField(
        max_length=255,
        blank=True,
        default="",
        help_text="Shared by images that belong together, such as versions of one photograph. "
        "Cross-validation keeps a group whole. Empty if the image stands alone.",
    )
    token = models.CharField(max_length=24, unique=True, default=new_token, editable=False)
    original = models.FileField(upload_to="originals")
    image = models.FileField(upload_to="stimuli")
    thumbnail = models.FileField(upload_to="thumbnails")
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    fingerprint = models.CharField(max_length=64)
    # The fields of the `Reading` with which `image` was made from `original`.
    reading = models.JSONField(default=dict, blank=True)
    note = models.CharField(
        max_length=100, blank=True, default="", help_text="Which of several frames was used."
    )

    class Meta:
        verbose_name_plural = "stimuli"
        constraints = [
            models.UniqueConstraint(fields=["study", "name"], name="one_stimulus_per_name"),
            # This also keeps a practice image out of the set that is rated.
            models.UniqueConstraint(fields=["study", "fingerprint"], name="no_duplicate_pixels"),
        ]
        indexes = [models.Index(fields=["study", "is_practice", "id"], name="stimuli_in_order")]

    def __str__(self) -> str:
        return self.name


class Plate(models.Model):
    """A colour-vision plate that the researcher supplied, in place of the generated ones."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="plates")
    image = models.FileField(upload_to="plates")
    answer = models.CharField(
        "number that it shows",
        max_length=10,
        blank=True,
        validators=[RegexValidator(r"^[0-9]+$", "Enter digits only.")],
        help_text="To normal colour vision. Empty if it shows no number.",
    )

    def __str__(self) -> str:
        return f"Plate showing {self.answer or 'nothing'}"


class PendingFiles(models.Model):
    """Files that are being stored, and may have no rows yet. See `images/lots.py`."""

    tokens = models.JSONField()
    touched_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "pending files"

    def __str__(self) -> str:
        return f"Files of {len(self.tokens)} images"
